"""Hashing all the words of many texts at once. A Python object for each word would cost five times as much."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Hashes = NDArray[np.uint64]
Indexes = NDArray[np.intp]

_SPACE, _ZERO = b" 0"
_DIGITS = bytes.maketrans(b"123456789", b"000000000")
_FIRST_BYTES = np.array([2 ** (8 * length) - 1 for length in range(9)], np.uint64)


@dataclass(frozen=True, slots=True)
class Words:
    """The space-separated words of some texts, in order."""

    data: bytes
    starts: Indexes
    ends: Indexes
    hashes: Hashes
    firsts: Indexes  # the number of each text's first word, and then the number of words

    def spell(self, numbers: Indexes) -> list[bytes]:
        data = self.data
        return [
            data[start:end]
            for start, end in zip(self.starts[numbers].tolist(), self.ends[numbers].tolist(), strict=True)
        ]


def hash_words(texts: Sequence[str], *, blur_numbers: bool = False) -> Words:
    """A word is known by its length and its first, middle and last eight bytes.

    Course 537 and course 101 have one form: with `blur_numbers`, every number counts as 0.
    """
    encoded = [text.encode(errors="replace") for text in texts]
    data = b" ".join([b"", *encoded, b" " * 8])
    places = np.cumsum([0, *map(len, encoded)]) + np.arange(len(encoded) + 1)  # of the space before each text
    if blur_numbers:
        letters = np.frombuffer(data.translate(_DIGITS), np.uint8)
        repeated = np.concatenate([[False], (letters[1:] == _ZERO) & (letters[:-1] == _ZERO)])
        data, places = letters[~repeated].tobytes(), places - np.searchsorted(np.flatnonzero(repeated), places)
    is_space = np.frombuffer(data, np.uint8) == _SPACE
    edges = np.flatnonzero(is_space[1:] != is_space[:-1]) + 1
    starts, ends = edges[::2].copy(), edges[1::2]
    lengths = ends - starts
    eights = np.ndarray(len(data) - 7, "<u8", data, strides=1)  # the eight bytes from each place on
    hashes = mix(eights[starts] & _FIRST_BYTES.take(lengths, mode="clip"))
    long = np.flatnonzero(lengths > 8)
    for window in (starts[long] + (lengths[long] - 8) // 2, ends[long] - 8):
        hashes[long] = mix(hashes[long] + eights[window] + lengths[long].astype(np.uint64))
    return Words(data, starts, ends, hashes, np.searchsorted(starts, places))


def mix(values: Hashes) -> Hashes:
    """Make the high bits depend on all the bits."""
    values = values * np.uint64(0x9E3779B97F4A7C15)
    values ^= values >> np.uint64(32)
    values *= np.uint64(0xBF58476D1CE4E5B9)
    return values


def run_starts(ordered: Hashes | NDArray[np.uint32]) -> Indexes:
    """Where each run of equal values begins, and where the last one ends."""
    edges = np.ones(len(ordered) + 1, bool)
    edges[1:-1] = ordered[1:] != ordered[:-1]
    return np.flatnonzero(edges)
