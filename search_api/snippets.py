"""The passage of a page that best shows the query, and where the query's words stand in it."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice
from os.path import commonprefix
from typing import NamedTuple

from preprocessor.terms import fold, is_unspaced, stem, token_at, token_spans

LENGTH = 240
LEAD = 60  # characters shown before the first word that matches
ELLIPSIS = "…"

# A page is read a stretch at a time, and no further than the first passage that has all the words.
_STRETCH = 4000
_MAX_READ = 500_000
_MAX_MATCHES = 12  # of one word in one stretch
_FOREIGN_LETTERS = re.compile("[\xb5\xc0-\u1fff\ufb00-\uffef]")
# These fold to two letters or to none, so a stretch that has one is read token by token.
_UNEVEN_LETTERS = re.compile("[ßæœÆŒ\u0300-\u036f\u0591-\u05bd\u064b-\u065f\ufb00-\ufb06]")


class Span(NamedTuple):
    start: int
    end: int
    word: int


class _Needle(NamedTuple):
    start: str  # what every form of the word starts with
    stem: str | None  # None when any word that starts so will do


class Highlighter:
    def __init__(self, words: Iterable[str], prefixes: Iterable[str] = ()) -> None:
        """The words are tokens, or runs of tokens in a script without spaces."""
        self._words = list(dict.fromkeys(words))
        self._prefixes = [_Needle(prefix, None) for prefix in prefixes]
        self._needles: dict[str, list[_Needle]] = {}

    def snippet(self, text: str, language: str) -> tuple[str, list[tuple[int, int]]]:
        if language not in self._needles:
            stems = dict(zip(stem(self._words, language), self._words, strict=True))
            self._needles[language] = [_needle(word, term) for term, word in stems.items()] + self._prefixes
        needles = self._needles[language]
        best: list[Span] = []
        for offset in range(0, min(len(text), _MAX_READ) if needles else 0, _STRETCH):
            passage = _best_passage(_spans(text, offset, offset + _STRETCH + LENGTH, needles, language))
            if _merit(passage) > _merit(best):
                best = passage
                if _merit(best)[0] == len(needles):
                    break
        start, end = _bounds(text, best)
        shown = _spans(text, start, end, needles, language) if best else []
        before, after = ELLIPSIS * (start > 0 and text[start - 1] != "\n"), ELLIPSIS * (end < len(text))
        shift = len(before) - start
        highlights = _joined([(span.start + shift, span.end + shift) for span in shown if span.end <= end])
        return before + text[start:end].translate(_ONE_LINE) + after, highlights


_ONE_LINE = str.maketrans("\n\r\t\f\v", "     ")


def _needle(word: str, term: str) -> _Needle:
    if is_unspaced(word[0]):
        return _Needle(word, None)
    start = commonprefix([word, term])  # noqa: RUF071 (by character is what is wanted)
    # A stem's last vowel may differ from the word's: "studi" for "study", "hope" for "hoping".
    return _Needle(start[:-1] if len(start) > 2 and start[-1] in "ei" else start or word, term)


def _spans(text: str, start: int, end: int, needles: list[_Needle], language: str) -> list[Span]:
    stretch = text[start:end]
    uneven = not stretch.isascii() and _UNEVEN_LETTERS.search(stretch)
    tokens = list(token_spans(stretch)) if uneven else []
    shadow = _shadow(stretch)
    spans: list[Span] = []
    for number, needle in enumerate(needles):
        if is_unspaced(needle.start[0]):
            found = (Span(start + at, start + at + len(needle.start), number) for at in _places(shadow, needle.start))
        else:
            near = (at for at, _, token in tokens if token.startswith(needle.start))
            candidates = (
                (at, *token_at(text, start + at)) for at in (near if uneven else _places(shadow, needle.start))
            )
            found = (
                Span(start + at, finish, number)
                for at, token, finish in candidates
                if token and (needle.stem is None or stem([token], language)[0] == needle.stem)
            )
        spans += islice(found, _MAX_MATCHES)
    return sorted(spans)


def _places(text: str, part: str) -> Iterator[int]:
    at = text.find(part)
    while at >= 0:
        yield at
        at = text.find(part, at + len(part))


def _shadow(text: str) -> str:
    """The text folded letter by letter, so that each letter keeps its place."""
    return (text if text.isascii() else _FOREIGN_LETTERS.sub(lambda match: _fold_letter(match[0]), text)).lower()


@lru_cache(maxsize=8192)
def _fold_letter(letter: str) -> str:
    folded = fold(letter)
    return folded if len(folded) == 1 else letter


def _best_passage(spans: list[Span]) -> list[Span]:
    passages = []
    last = 0
    for first, span in enumerate(spans):
        while last < len(spans) and spans[last].end - span.start <= LENGTH - LEAD:
            last += 1
        passages.append(spans[first:last])
    return max(passages, key=_merit, default=[])


def _merit(passage: list[Span]) -> tuple[int, int]:
    """Different words first, then repeats up to a point."""
    return len({span.word for span in passage}), min(len(passage), 4)


def _bounds(text: str, passage: list[Span]) -> tuple[int, int]:
    """Start at a line or a sentence if one is near, and never cut a word."""
    first, last = (passage[0].start, passage[-1].end) if passage else (0, 0)
    start = max(first - LEAD, 0)
    if start:
        breaks = (at + len(sign) for sign in ("\n", ". ", " ") if (at := text.find(sign, start, first)) >= 0)
        start = next(breaks, start)
    end = start + LENGTH
    if end >= len(text):
        return start, len(text)
    space = text.rfind(" ", max(last, end - LEAD), end + 1)
    return start, space if space > 0 else end


def _joined(highlights: list[tuple[int, int]]) -> list[tuple[int, int]]:
    joined: list[tuple[int, int]] = []
    for start, end in highlights:
        if joined and start <= joined[-1][1]:
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    return joined
