"""Hashing all the words of many texts at once. A Python object for each word would cost five times as much."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from preprocessor.terms import stem

Hashes = NDArray[np.uint64]
Indexes = NDArray[np.intp]

KEY_BITS = 28
_SLOT_BITS = 18
_HASHED_BYTES = 24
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


def hash_stems(words: Words, language: str) -> Hashes:
    """A hash of KEY_BITS for each word's stem. Only the words that are not remembered become Python objects."""
    memory = _remembered_stems(language)
    slots = (words.hashes >> np.uint64(64 - _SLOT_BITS)).view(np.intp)
    checks = (words.hashes | np.uint64(1)) << np.uint64(KEY_BITS)
    stems = memory[slots] ^ checks
    # The longest words may share their hash, and a stem must not depend on what was read before.
    new = np.flatnonzero((stems >> np.uint64(KEY_BITS) > 0) | (words.ends - words.starts > _HASHED_BYTES))
    _, firsts, places = np.unique(words.hashes[new], return_index=True, return_inverse=True)
    spelled = b" ".join(words.spell(new[firsts])).decode().split(" ")
    found = np.fromiter(map(crc32, map(str.encode, stem(spelled, language))), np.uint64) % 2**KEY_BITS
    stems[new] = found[places]
    memory[slots[new]] = checks[new] | stems[new]
    return stems


@lru_cache(8)
def _remembered_stems(language: str) -> Hashes:
    """In each slot, the low bits of a word's hash and then its stem's: one number, so that threads can share it."""
    return np.zeros(2**_SLOT_BITS, np.uint64)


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
