"""Reading Whoosh's segments as arrays, and choosing which of them to merge."""

import os
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from whoosh.columns import NumericColumn

from indexer.engine import TEXT_FIELDS
from indexer.whoosh_codec import (
    MAX_SEGMENT_DOCUMENTS,
    PLACE,
    POSITION_BITS,
    TERM_INFO,
    Entry,
    Occurrences,
    Places,
    read_entries,
    read_places,
)

COLUMN = NumericColumn("q")
COLUMNS = ("recency", *(f"{field}_length" for field in TEXT_FIELDS))

# A page is rewritten once for each size class at most, and a merge holds at most MAX_MERGE_TERMS in memory.
SIZE_CLASSES = (20_000, 200_000, 1_000_000)
MERGE_AT = 6
MAX_MERGE_TERMS = 3_000_000

_NO_PLACES = np.empty(0, PLACE)


class SegmentFiles:
    """The part of a segment that never changes. The files stay readable after a merge has deleted them."""

    def __init__(self, storage: Any, segment: Any) -> None:
        self.size: int = segment.doc_count_all()
        self._terms = segment.codec().terms_reader(storage, segment)
        self._dictionary = self._terms._tindex
        # Whoosh would seek and then read, which is slower, and which threads cannot share.
        descriptor = self._dictionary.dbfile.fileno()
        self._dictionary.dbfile.get = lambda position, length: os.pread(descriptor, length, position)
        per_document = segment.codec().per_document_reader(storage, segment)
        self.columns = {name: np.fromiter(per_document.column_reader(name, COLUMN), np.int64) for name in COLUMNS}
        per_document.close()
        self._bounds = np.arange(self.size + 1, dtype=PLACE) << POSITION_BITS

    def __del__(self) -> None:
        if hasattr(self, "_terms"):
            self._terms.close()

    def entry(self, field: str, term: str) -> Entry:
        record = self._dictionary.get(self._terms._keycoder(field, term.encode()))
        return TERM_INFO.unpack(record) if record else (0, 0, 0)

    def starting_with(self, field: str, prefix: str) -> dict[str, Entry]:
        key, dictionary = self._terms._keycoder(field, prefix.encode()), self._dictionary
        start, end = (dictionary.closest_key_pos(bound) or dictionary.endofdata for bound in (key, key + b"\xff"))
        return read_entries(dictionary.dbfile.get(start, end - start))

    def places(self, field: str, term: str) -> Places:
        _, offset, length = self.entry(field, term)
        return read_places(self._terms._postfile, offset, length) if length else _NO_PLACES

    def occurrences(self, field: str, prefix: str = "") -> Occurrences:
        """All that a field holds under a prefix, in one read: neighbouring terms have neighbouring postings."""
        found = self.starting_with(field, prefix)
        _, offsets, lengths = np.array(list(found.values()), np.int64).reshape(-1, 3).T
        places = read_places(self._terms._postfile, offsets[0], lengths.sum()) if found else _NO_PLACES
        numbers = np.arange(len(found), dtype=np.uint32).repeat(lengths // PLACE.itemsize)
        return Occurrences(list(found), numbers, places)

    def per_document(self, places: Places) -> NDArray[np.intp]:
        """How many of these sorted places each document has."""
        if len(places) < 4 * self.size:
            return np.bincount(places >> POSITION_BITS, minlength=self.size)
        edges = places.searchsorted(self._bounds)
        return edges[1:] - edges[:-1]

    @cached_property
    def values(self) -> dict[str, tuple[list[str], NDArray[np.uint32]]]:
        """For each counted field, its values and which of them each document has."""
        fields = {field: self.occurrences(field) for field in ("group", "site")}
        return {field: (found.terms, found.numbers[found.places.argsort()]) for field, found in fields.items()}


def live_documents(segment: Any) -> NDArray[np.bool_]:
    live = np.ones(segment.doc_count_all(), bool)
    live[list(segment.deleted_docs())] = False
    return live


class Extent(NamedTuple):
    documents: int  # those that are not deleted
    deleted: int
    terms: int


def choose_merge(segments: Sequence[Extent]) -> list[int]:
    """The positions of the segments to write as one: many of one size class, or else those that are mostly deleted."""
    classes: list[list[int]] = [[] for _ in SIZE_CLASSES]
    for position, segment in enumerate(segments):
        size_class = bisect_right(SIZE_CLASSES, segment.terms)
        if size_class < len(classes) and segment.documents <= MAX_SEGMENT_DOCUMENTS // 2:
            classes[size_class].append(position)
    crowded = next((positions for positions in classes if len(positions) >= MERGE_AT), [])
    hollow = [position for position, segment in enumerate(segments) if segment.deleted > segment.documents]
    return list(_fitting(segments, crowded or hollow))


def _fitting(segments: Sequence[Extent], positions: list[int]) -> Iterator[int]:
    documents = terms = 0
    for position in positions:
        documents += segments[position].documents
        if documents > MAX_SEGMENT_DOCUMENTS or (terms and terms + segments[position].terms > MAX_MERGE_TERMS):
            return
        terms += segments[position].terms
        yield position
