"""Apriori (Agrawal and Srikant, 1994): frequent term sets, level by level, and the rules between their terms.

Each term's pages are a row of bits, so counting a candidate is an AND and a population count.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from classifier.hashing import Indexes

Bits = NDArray[np.uint64]

_CHUNK_WORDS = 2**17  # of bits in hand at once: small enough for the processor's cache


@dataclass(frozen=True, slots=True)
class Level:
    """The frequent sets of one length, in lexicographic order."""

    sets: Indexes  # a row of ascending column numbers for each
    counts: Indexes  # how many pages have all its terms


class Association(NamedTuple):
    terms: tuple[int, ...]
    implies: tuple[int, ...]
    support: float
    confidence: float


def frequent_sets(present: csr_array, minsup: float, max_length: int, max_sets: int = 1_000_000) -> list[Level]:
    """The sets of columns that are all non-zero in a share `minsup` or more of the rows, for each length from one.

    Boilerplate makes the number of sets explode. When a level would pass `max_sets`, the support needed is raised until
    it fits, and stays raised for the longer sets.
    """
    needed = max(1, int(np.ceil(minsup * present.shape[0] - 1e-9)))
    counts = np.bincount(present.indices[present.data != 0], minlength=present.shape[1])
    needed = _needed_to_fit(counts, needed, max_sets)
    terms = np.flatnonzero(counts >= needed)
    bits = to_bits(present[:, terms])
    sets, counts = np.arange(len(terms))[:, None], counts[terms]
    subsets = np.zeros_like(sets)  # for each set and each of its terms: where the set without it is, a level down
    levels = []
    while len(sets):
        levels.append(Level(terms[sets], counts))
        if len(levels) == max_length:
            break
        subsets, counts, needed = _next_level(sets, subsets, counts, bits, needed, max_sets)
        sets = np.column_stack([sets[subsets[:, -1]], sets[subsets[:, -2], -1]])
    return levels


def _next_level(
    sets: Indexes, subsets: Indexes, supports: Indexes, bits: Bits, needed: int, limit: int
) -> tuple[Indexes, Indexes, int]:
    """The paper's apriori-gen and its counting pass. A new set is given by its subsets."""
    prefixes, lasts = subsets[:, -1], sets[:, -1].copy()
    codes = prefixes * len(bits) + lasts  # ascending, so a set can be looked up
    found = [np.zeros((0, sets.shape[1] + 2), np.intp)]
    waiting, held = np.arange(len(sets)), 0
    while len(waiting):
        for first, second, later in _joins(waiting, prefixes[waiting], max(1, _CHUNK_WORDS // bits.shape[1])):
            waiting = later
            # Prune: all the other subsets must be frequent too.
            places: list[Indexes] = []
            for dropped in range(sets.shape[1] - 1):
                wanted = subsets[first, dropped] * len(bits) + lasts[second]
                place = np.searchsorted(codes, wanted).clip(max=len(codes) - 1)
                known = np.flatnonzero((codes[place] == wanted) & (supports[place] >= needed))
                first, second, places = first[known], second[known], [each[known] for each in (*places, place)]
            shared = pages_with(bits, sets[first])
            shared &= bits.take(lasts[second], axis=0)
            counts = count_bits(shared)
            frequent = np.flatnonzero(counts >= needed)
            found.append(np.column_stack([each[frequent] for each in (*places, second, first, counts)]))
            held += len(frequent)
            if held > 1.5 * limit:
                break
        table = np.concatenate(found)
        needed = _needed_to_fit(table[:, -1], needed, limit)
        found = [table[table[:, -1] >= needed]]
        # A set that falls short of the raised support need not be joined.
        waiting, held = waiting[supports[waiting] >= needed], len(found[0])
    return found[0][:, :-1], found[0][:, -1], needed


def _joins(sets: Indexes, prefixes: Indexes, step: int) -> Iterator[tuple[Indexes, Indexes, Indexes]]:
    """Each set with the later ones of its prefix: about `step` pairs at a time, and the sets that are left."""
    partners = np.searchsorted(prefixes, prefixes, "right") - np.arange(len(prefixes)) - 1
    totals = np.cumsum(partners)
    edges = np.unique([0, *np.searchsorted(totals, np.arange(step, totals[-1], step)), len(prefixes)])
    for start, end in pairwise(edges):
        own = partners[start:end]
        first = np.repeat(np.arange(start, end), own)
        second = first + 1 + np.arange(len(first)) - np.repeat(np.cumsum(own) - own, own)
        yield sets[first], sets[second], sets[end:]


def _needed_to_fit(counts: Indexes, needed: int, limit: int) -> int:
    return max(needed, int(np.partition(counts, -limit - 1)[-limit - 1]) + 1) if len(counts) > limit else needed


def to_bits(present: csr_array) -> Bits:
    """For each column, a bit for each row."""
    pages, terms = present.shape
    words = max(1, -(-pages // 64))
    rows = np.repeat(np.arange(pages), np.diff(present.indptr))
    bits = np.zeros(terms * words, np.uint64)
    marks = (present.data != 0).astype(np.uint64) << (rows & 63).astype(np.uint64)
    np.add.at(bits, present.indices.astype(np.intp) * words + (rows >> 6), marks)
    return bits.reshape(terms, words)


def pages_with(bits: Bits, sets: Indexes) -> Bits:
    shared = bits.take(sets[:, 0], axis=0)
    for terms in sets.T[1:]:
        shared &= bits.take(terms, axis=0)
    return shared


def count_bits(bits: Bits) -> Indexes:
    counts: Indexes = np.einsum("ij->i", np.bitwise_count(bits), dtype=np.intp)
    return counts


def associations(levels: list[Level], pages: int, minconf: float) -> Iterator[Association]:
    """Every rule X -> Y between the terms of a frequent set whose confidence reaches `minconf`."""
    counts = {
        tuple(terms): count
        for level in levels
        for terms, count in zip(level.sets.tolist(), level.counts.tolist(), strict=True)
    }
    for whole, count in counts.items():
        for size in range(1, len(whole)):
            for terms in combinations(whole, size):
                if (confidence := count / counts[terms]) >= minconf:
                    implies = tuple(term for term in whole if term not in terms)
                    yield Association(terms, implies, count / pages, confidence)
