"""Choosing the rules from term sets to a class, and finding the pages that they match."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array, csr_array, hstack

from classifier.apriori import Bits, Level, count_bits, frequent_sets, pages_with, to_bits
from classifier.hashing import Indexes

_JOINED_TERMS = 150  # only a class's most telling terms are joined into longer sets
_MINED_SETS = 10_000  # of each length
_CHUNK = 1000


@dataclass(frozen=True, slots=True)
class Thresholds:
    minsup: float
    minconf: float
    max_length: int
    max_rules: int  # of each length above one


class Rules(NamedTuple):
    """Term sets that point to one class."""

    sets: Indexes  # a row of column numbers for each; a short set repeats its last term to fill the row
    support: NDArray[np.float64]  # the share of the class's pages that have the set
    confidence: NDArray[np.float64]  # as if the class were as large as all the other pages together


def choose_rules(present: csr_array, bits: Bits, inside: NDArray[np.bool_], limits: Thresholds) -> Rules:
    """The rules of the class of the `inside` rows. `bits` is `to_bits(present)`."""
    outside = ~inside
    own, others = present[inside], to_bits(csr_array(outside[:, None]))
    size, other_size = own.shape[0], int(outside.sum())

    def confidence_of(sets: Indexes, counts: Indexes) -> NDArray[np.float64]:
        against = [count_bits(pages_with(bits, part) & others) for part in _chunks(sets)]
        # Each count is given a page of doubt, or a set seen once would be certain.
        elsewhere = (np.concatenate(against) + 0.5) / (other_size + 1) + 0.02 / size
        return np.asarray(counts / size / (counts / size + elsewhere))

    (singles,) = frequent_sets(own, limits.minsup, 1) or [Level(np.zeros((0, 1), np.intp), np.zeros(0, np.intp))]
    alone = confidence_of(singles.sets, singles.counts)
    kept = alone >= limits.minconf
    found = [(singles.sets[kept], singles.counts[kept], alone[kept])]

    joined = np.sort(_best(singles.counts, alone, _JOINED_TERMS))
    terms = singles.sets[joined, 0]
    repeated = max(limits.minsup, 2 / size)  # any two words of one page make a set
    for level in frequent_sets(own[:, terms], repeated, limits.max_length, _MINED_SETS)[1:]:
        sets = terms[level.sets]
        confidence = confidence_of(sets, level.counts)
        # A longer rule is worth having only where it halves the doubt of its best term.
        doubt = 1 - alone[joined][level.sets].max(axis=1)
        better = np.flatnonzero((confidence >= limits.minconf) & (1 - confidence <= doubt / 2))
        better = better[_best(level.counts[better], confidence[better], limits.max_rules)]
        found.append((sets[better], level.counts[better], confidence[better]))
    all_sets, counts, confidences = zip(*found, strict=True)
    filled = [np.pad(sets, ((0, 0), (0, limits.max_length - sets.shape[1])), "edge") for sets in all_sets]
    return Rules(np.concatenate(filled), np.concatenate(counts) / size, np.concatenate(confidences))


def matches(bits: Bits, sets: Indexes, pages: int) -> csr_array:
    """A row for each page and a column for each set: 1 where the page has all the set's terms."""
    blocks = []
    for part in _chunks(sets):
        shared = pages_with(bits, part)
        owners, words = np.nonzero(shared)
        marks = np.flatnonzero(np.unpackbits(shared[owners, words].view(np.uint8), bitorder="little").view(bool))
        rows = (words[marks >> 6] * 64 + (marks & 63)).astype(np.int32)
        starts = np.concatenate([[0], np.cumsum(count_bits(shared))]).astype(np.int32)
        blocks.append(csc_array((np.ones(len(rows)), rows, starts), (pages, len(part))))
    return hstack(blocks, format="csc").tocsr()


def rule_scales(sets: Indexes, confidence: NDArray[np.float64]) -> NDArray[np.float64]:
    """How much each rule counts before its weight is learned. Long sets overlap their terms, so they count less."""
    odds = np.maximum(np.log(confidence / (1 - confidence)), 0.01)
    return np.asarray(odds * np.where(sets[:, 0] == sets[:, -1], 1, 0.3))


def _best(counts: Indexes, confidence: NDArray[np.float64], limit: int) -> Indexes:
    """Those that carry most evidence: frequent, and far from even odds."""
    return np.argsort(-counts * np.log(confidence / (1 - confidence)), kind="stable")[:limit]


def _chunks(sets: Indexes) -> list[Indexes]:
    return np.array_split(sets, len(sets) // _CHUNK + 1)
