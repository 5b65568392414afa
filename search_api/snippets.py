"""The passage of a page that best shows the query, and where the query's words stand in it.

Tokenising ten long pages would cost more than the search did. So the passage is found by looking for the start of each
word in a folded copy of the text, and only that passage is read exactly.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from os.path import commonprefix
from typing import NamedTuple

from preprocessor.terms import fold, is_unspaced, stem, token_at, token_spans

LENGTH = 240
LEAD = 60  # characters shown before the first word that matches
ELLIPSIS = "…"

_SENTENCE_ENDS = (".", "!", "?", "。", ELLIPSIS)
_STRETCH = 3000
_REACH = (LENGTH - LEAD) // 2 - 10  # how far the other words may stand from the rarest
_TRIED = 8  # places in one stretch
# Reading ends at a passage with this many of the words, or at this depth if any word was seen.
_ENOUGH_WORDS = 4
_ENOUGH_READ = 100_000

# Anything but ASCII, punctuation, arrows and box drawings, all of which only stand between words.
_FOREIGN = re.compile("[^\0-\xa9«¶»\u2000-\u200b\u2010-\u2064\u2190-\u23ff\u2500-\u2775]")
_LINE_BREAK = re.compile(r"[\t-\r]")


class _Needle:
    """Finds the forms of one word."""

    def __init__(self, start: str, term: str | None, language: str) -> None:
        """Every form begins with `start`. With no `term` for its stem to equal, that is enough."""
        self.start = start
        self.unspaced = is_unspaced(start)
        self._term = term
        self._language = language
        self._verdicts: dict[str, bool] = {}

    def fits(self, token: str) -> bool:
        if token not in self._verdicts:
            self._verdicts[token] = token.startswith(self.start) and self._term in (
                None,
                *stem([token], self._language),
            )
        return self._verdicts[token]

    def spans(self, folded: str, start: int = 0, end: int | None = None) -> Iterator[tuple[int, int]]:
        size = len(self.start)
        at = folded.find(self.start, start, end)
        while at >= 0:
            if self.unspaced:
                yield at, at + size
            elif (token := token_at(folded, at)) and self.fits(token):
                yield at, at + len(token)
            at = folded.find(self.start, at + size, end)


class _Passage(NamedTuple):
    words: int
    first: int  # where its first word starts


class Highlighter:
    def __init__(self, words: Iterable[str], prefixes: Iterable[str] = ()) -> None:
        """The words are tokens, or runs of tokens in a script without spaces."""
        self._words = list(dict.fromkeys(words))
        self._prefixes = list(prefixes)
        self._needles: dict[str, list[_Needle]] = {}
        self._ascii = "".join(self._words + self._prefixes).isascii()

    def snippet(self, text: str, language: str) -> tuple[str, list[tuple[int, int]]]:
        needles = self._needles_in(language)
        if text.isascii() or (self._ascii and language in ("en", "")):
            snippet, highlights = _cut(text, _best_passage(text, needles, _fold_ascii), needles)
            if highlights or text.isascii():
                return snippet, highlights
        return _cut(text, _best_passage(text[:_ENOUGH_READ], needles, fold), needles)

    def _needles_in(self, language: str) -> list[_Needle]:
        if language not in self._needles:
            words = dict(zip(stem(self._words, language), self._words, strict=True))
            needles = [_needle(word, term, language) for term, word in words.items()]
            self._needles[language] = needles + [_Needle(prefix, None, language) for prefix in self._prefixes]
        return self._needles[language]


def _needle(word: str, term: str, language: str) -> _Needle:
    if is_unspaced(word):
        return _Needle(word, None, language)
    start = commonprefix([word, term])  # noqa: RUF071 (by character is what is wanted)
    # A stem's last vowel may differ from the word's: "studi" for "study", "hope" for "hoping".
    return _Needle(start[:-1] if len(start) > 2 and start[-1] in "ei" else start or word, term, language)


def _fold_ascii(text: str) -> str:
    """Many times quicker than `fold`, but blind to words with accents."""
    return text.encode("ascii", "replace").decode().lower()


def _best_passage(text: str, needles: list[_Needle], folding: Callable[[str], str]) -> _Passage:
    """The earliest of the passages with most different words."""
    best = _Passage(0, 0)
    enough = min(len(needles), _ENOUGH_WORDS)
    for offset in range(0, len(text), _STRETCH):
        if best.words >= enough or (best.words and offset > _ENOUGH_READ):
            break
        stretch = text[offset : offset + _STRETCH + LENGTH]
        folded = folding(stretch)
        present = [needle for needle in needles if needle.start in folded]
        for passage in _passages(folded, present) if len(present) > best.words else ():
            if passage.words > best.words:
                # Folding can change a text's length a little; the lead before the first word absorbs that.
                best = _Passage(passage.words, offset + passage.first * len(stretch) // len(folded))
            if best.words == len(present):
                break
    return best


def _passages(folded: str, needles: list[_Needle]) -> Iterator[_Passage]:
    """Those around the rarest word that is really there."""
    rarest, *others = sorted(needles, key=lambda needle: folded.count(needle.start)) if needles[1:] else needles
    at = None
    for at, _ in islice(rarest.spans(folded), _TRIED):
        near = [
            span[0] for other in others if (span := next(other.spans(folded, max(at - _REACH, 0), at + _REACH), ()))
        ]
        yield _Passage(1 + len(near), min([at, *near]))
    if at is None and others:
        yield from _passages(folded, others)


def _cut(text: str, passage: _Passage, needles: list[_Needle]) -> tuple[str, list[tuple[int, int]]]:
    start, end = _bounds(text, passage.first)
    shown = _LINE_BREAK.sub(" ", text[start:end])
    before = ELLIPSIS * (start > 0 and text[start - 1] != "\n")
    highlights = [(first + len(before), last + len(before)) for first, last in _highlights(shown, needles)]
    after = ELLIPSIS * (end < len(text) and not shown.rstrip().endswith(_SENTENCE_ENDS))
    return before + shown + after, highlights


def _bounds(text: str, first: int) -> tuple[int, int]:
    """Start at a line or a sentence if one is near, and cut no word unless it is very long."""
    start = max(first - LEAD, 0)
    if start:
        breaks = (at + len(sign) for sign in ("\n", ". ", " ") if (at := text.find(sign, start, first)) >= 0)
        start = next(breaks, start)
    end = start + LENGTH
    if end >= len(text):
        return start, len(text)
    space = text.rfind(" ", end - LEAD // 2, end + 1)
    return start, space if space > 0 else end


def _highlights(text: str, needles: list[_Needle]) -> list[tuple[int, int]]:
    if text.isascii() or not _FOREIGN.search(text):
        folded = text.lower()
        spans = [span for needle in needles for span in needle.spans(folded)]
    else:
        spans = [(start, end) for start, end, token in token_spans(text) if any(each.fits(token) for each in needles)]
        spans += [span for needle in needles if needle.unspaced for span in needle.spans(text)]
    joined: list[tuple[int, int]] = []
    for start, end in sorted(spans):
        if joined and start <= joined[-1][1]:
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    return joined
