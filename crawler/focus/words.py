"""Words as small numbers, so that pages and links can be weighed with arrays."""

from preprocessor.terms import stem

_DIGITS = str.maketrans("123456789", "000000000")


class Vocabulary(dict[str, int]):
    """Token to number. Tokens with one stem share it, and so do course 537 and course 101."""

    def __init__(self, language: str) -> None:
        super().__init__()
        self._language = language
        self._stems: dict[str, int] = {}

    def __missing__(self, token: str) -> int:
        [root] = stem([token.translate(_DIGITS)], self._language)
        number = self[token] = self._stems.setdefault(root, len(self._stems))
        return number

    def numbers(self, tokens: list[str]) -> set[int]:
        return set(map(self.__getitem__, tokens))

    @property
    def size(self) -> int:
        return len(self._stems)
