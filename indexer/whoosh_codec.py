"""A Whoosh codec whose posting lists are arrays, so that NumPy writes, merges and reads them whole.

Whoosh's own codec handles each posting in Python, which costs more than crawling the page did. Here a term's postings
are its *places*: one sorted 32-bit number for each occurrence, made of the document's number and the position in it.
The term dictionary, columns, deletions and commits are Whoosh's, and its own searcher can read the index.
"""

import os
import pickle
import struct
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from whoosh.codec.whoosh3 import W3Codec, W3FieldWriter
from whoosh.matching import ListMatcher
from whoosh.system import pack_ushort
from whoosh.util.numlists import delta_encode

Places = NDArray[np.uint32]
Entry = tuple[int, int, int]  # see TERM_INFO

POSITION_BITS = 20
POSITION_MASK = (1 << POSITION_BITS) - 1
MAX_SEGMENT_DOCUMENTS = (1 << 32 - POSITION_BITS) - 1
PLACE = np.dtype("<u4")

# Whoosh's record for a term, with only what is used: its document frequency, and its postings' offset and length.
TERM_INFO = struct.Struct("!5xI14xqi")
_LENGTHS = struct.Struct("!II")  # of a key and its record


class Occurrences(NamedTuple):
    """One field of some documents: the term `terms[numbers[i]]` stands at `places[i]`."""

    terms: list[str]
    numbers: NDArray[np.uint32]
    places: Places


def occurrences_in(texts: Sequence[list[str]]) -> Occurrences:
    lengths = np.array([len(text) for text in texts])
    number_of: dict[str, int] = defaultdict(count().__next__)
    numbers = np.fromiter(map(number_of.__getitem__, chain.from_iterable(texts)), np.uint32, lengths.sum())
    shifts = (np.arange(len(texts)) << POSITION_BITS) - (lengths.cumsum() - lengths)
    return Occurrences(list(number_of), numbers, (np.arange(len(numbers)) + shifts.repeat(lengths)).astype(PLACE))


def keep_documents(occurrences: Occurrences, kept: NDArray[np.bool_]) -> Occurrences:
    """Drop the other documents, and close the gaps in the numbering."""
    if kept.all():
        return occurrences
    documents = occurrences.places >> POSITION_BITS
    chosen = kept[documents]
    shifts = ((~kept).cumsum() << POSITION_BITS).astype(PLACE)
    return Occurrences(occurrences.terms, occurrences.numbers[chosen], (occurrences.places - shifts[documents])[chosen])


def read_places(postings_file: Any, offset: int, length: int) -> Places:
    return np.frombuffer(os.pread(postings_file.fileno(), length, offset), PLACE, length // PLACE.itemsize)


def read_entries(data: bytes) -> dict[str, Entry]:
    """A stretch of one field in the term dictionary, as `ArrayFieldWriter` wrote it."""
    entries = {}
    position = 0
    while position < len(data):
        key_start = position + _LENGTHS.size
        key_end = key_start + _LENGTHS.unpack_from(data, position)[0]
        entries[data[key_start + 2 : key_end].decode()] = TERM_INFO.unpack_from(data, key_end)  # two bytes: the field
        position = key_end + TERM_INFO.size
    return entries


class ArrayFieldWriter(W3FieldWriter):  # type: ignore[misc]
    def add_field(self, name: str, field: Any, parts: Iterable[tuple[Occurrences, int]]) -> None:
        """Write a whole field from parts, each with the number that its first document gets."""
        parts = list(parts)
        terms = sorted(set().union(*(part.terms for part, _ in parts)))
        rank_of = {term: rank for rank, term in enumerate(terms)}
        keys = np.concatenate([_sort_keys(part, first, rank_of) for part, first in parts])
        keys.sort()
        starts = keys.searchsorted(np.arange(len(terms) + 1, dtype=np.uint64) << 32)
        offsets = (self._postfile.tell() + starts * PLACE.itemsize).tolist()
        self._postfile.write(keys.astype(PLACE).tobytes())
        keys >>= POSITION_BITS  # now equal for one term in one document
        firsts = np.flatnonzero(np.concatenate(([len(keys) > 0], keys[1:] != keys[:-1])))
        frequencies = np.diff(firsts.searchsorted(starts)).tolist()

        self.start_field(name, field)
        prefix = pack_ushort(self._fieldid)
        self._add_terms(
            (prefix + term.encode(), TERM_INFO.pack(frequency, start, end - start))
            for term, frequency, start, end in zip(terms, frequencies, offsets, offsets[1:], strict=False)
            if frequency
        )
        self.finish_field()

    def _add_terms(self, entries: Iterable[tuple[bytes, bytes]]) -> None:
        """What the dictionary's `add` does for each sorted key, in one write."""
        dictionary = self._tindex
        first = dictionary.tell()
        data = bytearray()
        for key, record in entries:
            position, hashed = first + len(data), dictionary.hashfn(key)
            dictionary.index.append(position)
            dictionary.buckets[hashed & 255].append((hashed, position))
            data += _LENGTHS.pack(len(key), len(record)) + key + record
        dictionary.dbfile.write(data)


def _sort_keys(part: Occurrences, first_document: int, rank_of: dict[str, int]) -> NDArray[np.uint64]:
    ranks = np.fromiter(map(rank_of.__getitem__, part.terms), np.uint64, len(part.terms))
    keys = ((ranks << 32) + (first_document << POSITION_BITS))[part.numbers]
    keys += part.places
    return keys


class ArrayCodec(W3Codec):  # type: ignore[misc]
    def field_writer(self, storage: Any, segment: Any) -> ArrayFieldWriter:
        return ArrayFieldWriter(self, storage, segment)

    def postings_reader(self, dbfile: Any, terminfo: Any, format_: Any, term: Any = None, scorer: Any = None) -> Any:
        """The postings as Whoosh's own queries want them."""
        offset, (length,) = terminfo.extent()
        places = read_places(dbfile, offset, length)
        documents, starts, counts = np.unique(places >> POSITION_BITS, return_index=True, return_counts=True)
        values = [
            len(positions).to_bytes(4) + pickle.dumps(list(delta_encode(positions.tolist())))
            for positions in np.split(places & POSITION_MASK, starts[1:])
        ]
        return ListMatcher(documents.tolist(), counts.tolist(), values, format_, scorer, term=term, terminfo=terminfo)
