"""Pages as hashed features. Needs numpy only, since every crawled page passes through here.

There are two views of a page. Its *form* is which words and marks occur in which zone, and tells a course page from a
home page. Its *topic* is how often each stem occurs, and tells birds from music.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from classifier.evidence import MAX_BODY, Readable, form_texts, topic_text
from classifier.hashing import KEY_BITS, Hashes, Indexes, Words, hash_stems, hash_words, mix, run_starts
from preprocessor.urls import site_of

Keys = NDArray[np.uint32]  # the zone's number, then a hash
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]


class _Zone(NamedTuple):
    name: str
    weight: float
    padding: int  # added to the zone's size before normalising, so that a lone word does not count for a whole zone
    source: str = ""  # the text that it is cut from, if not its own
    length: int = MAX_BODY  # in words
    pairs: bool = False


_ZONES = (
    _Zone("body", 1.7, 70),
    _Zone("first words", 1.1, 8, "body", 20),
    _Zone("opening", 1.0, 20, "body", 60),
    _Zone("early words", 0.9, 40, "body", 150),
    _Zone("phrase", 1.1, 50, "body", 150, pairs=True),
    _Zone("title", 1.0, 2),
    _Zone("headings", 0.7, 5),
    _Zone("meta", 0.5, 10),
    _Zone("schema", 0.7, 2),
    _Zone("rest", 0.5, 30),
    _Zone("anchors", 0.8, 15),
    _Zone("url", 1.0, 2),
    _Zone("file name", 0.7, 1),
    _Zone("url shape", 1.0, 3),
)
# Keys sort by zone, so each of these begins a range that runs to the next.
FIRST_ADDRESS_KEY = [zone.name for zone in _ZONES].index("anchors") << KEY_BITS  # relative links need an address too
FIRST_TOPIC_KEY = len(_ZONES) << KEY_BITS
_TOPIC_PADDING = 50
_SOURCES = list(dict.fromkeys(zone.source or zone.name for zone in _ZONES))


@dataclass(frozen=True, slots=True)
class Features:
    """A sparse matrix by columns: a column for each key, a row for each page."""

    sites: list[str]  # of each page
    keys: Keys  # sorted
    starts: Indexes  # where each key's entries begin, and where the last ends
    rows: NDArray[np.int32]
    values: NDArray[np.float32]

    def stem_counts(self) -> Indexes:
        """How many distinct stems each page has."""
        first = self.starts[np.searchsorted(self.keys, FIRST_TOPIC_KEY)]
        return np.bincount(self.rows[first:], minlength=len(self.sites))


class _Occurrences(NamedTuple):
    zone: int
    hashes: Hashes  # of KEY_BITS
    rows: Indexes
    words: Words
    numbers: Indexes  # in `words`

    def keys(self) -> Hashes:
        return self.hashes | np.uint64(self.zone << KEY_BITS)


def extract(pages: Sequence[Readable]) -> Features:
    # One sort of key and row together orders the entries, and brings the repeats of a word side by side.
    cells = np.concatenate([found.keys() << np.uint64(32) | found.rows.view(np.uint64) for found in _scan(pages)])
    cells.sort()
    firsts = run_starts(cells)
    counts, cells = np.diff(firsts), cells[firsts[:-1]]
    keys, rows = (cells >> 32).astype(np.uint32), cells.astype(np.int32)

    values = np.ones(len(cells), np.float32)
    topic = np.searchsorted(keys, FIRST_TOPIC_KEY)
    values[topic:] += 0.7 * np.log(counts[topic:], dtype=np.float32)
    parts = (keys >> KEY_BITS).astype(np.intp) * len(pages) + rows
    weights = np.repeat([*(zone.weight for zone in _ZONES), 1], len(pages))
    padding = np.repeat([*(zone.padding for zone in _ZONES), _TOPIC_PADDING], len(pages))
    values *= (weights / np.sqrt(np.bincount(parts, values**2, len(weights)) + padding)).astype(np.float32)[parts]
    starts = run_starts(keys)
    return Features([site_of(page.url) for page in pages], keys[starts[:-1]], starts, rows, values)


def names_of(pages: Sequence[Readable]) -> dict[int, str]:
    """What each of the pages' keys stands for. A stem goes by its shortest word."""
    names: dict[int, str] = {}
    for found in _scan(pages):
        spelled = [word.decode() for word in found.words.spell(found.numbers)]
        if found.zone < len(_ZONES):
            zone = _ZONES[found.zone]
            if zone.pairs:
                spelled = [
                    f"{a.decode()} {b}" for a, b in zip(found.words.spell(found.numbers - 1), spelled, strict=True)
                ]
            spelled = [f"{zone.name}: {text.replace('0', '#')}" for text in spelled]
        names |= sorted(zip(found.keys().tolist(), spelled, strict=True), key=lambda named: -len(named[1]))
    return names


def in_zones(keys: Keys, *names: str) -> Mask:
    return np.isin(keys >> KEY_BITS, [number for number, zone in enumerate(_ZONES) if zone.name in names])


def stem_keys(words: Sequence[str], language: str) -> Hashes:
    return hash_stems(hash_words(words), language) | np.uint64(FIRST_TOPIC_KEY)


def rule_values(stem_counts: Indexes) -> Floats:
    """What a matching rule counts for in each page: long pages match more rules by chance."""
    return np.asarray((stem_counts + _TOPIC_PADDING) ** -0.5)


def _scan(pages: Sequence[Readable]) -> Iterator[_Occurrences]:
    texts = [form_texts(page) for page in pages]
    words = hash_words([page[source] for source in _SOURCES for page in texts], blur_numbers=True)
    for number, zone in enumerate(_ZONES):
        firsts = words.firsts[_SOURCES.index(zone.source or zone.name) * len(pages) :][: len(pages) + 1]
        sizes = (np.diff(firsts).clip(max=zone.length) - zone.pairs).clip(0)
        rows = np.repeat(np.arange(len(pages)), sizes)
        taken = np.arange(len(rows)) + (firsts[:-1] + zone.pairs + sizes - np.cumsum(sizes))[rows]
        hashes = mix(words.hashes[taken - 1]) + words.hashes[taken] if zone.pairs else words.hashes[taken]
        yield _Occurrences(number, hashes >> np.uint64(64 - KEY_BITS), rows, words, taken)
    for language in {page.language for page in pages}:
        rows = np.flatnonzero([page.language == language for page in pages])
        yield _stems(hash_words([topic_text(pages[row]) for row in rows.tolist()]), rows, language)


def _stems(words: Words, rows: Indexes, language: str) -> _Occurrences:
    numbers = np.arange(len(words.hashes))
    return _Occurrences(
        len(_ZONES), hash_stems(words, language), np.repeat(rows, np.diff(words.firsts)), words, numbers
    )
