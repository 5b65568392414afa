"""Answering the query tree from Whoosh's segments. A query's value is an array with one element for each document."""

from collections.abc import Sequence
from functools import cached_property, lru_cache, partial, reduce

import numpy as np
from numpy.typing import NDArray

from indexer.engine import ID_BITS, K1, REMEMBERED_FREQUENCIES, TEXT_FIELDS, B, Found, Search
from indexer.query import And, Bonus, Boost, Days, Field, Ids, Not, Or, Phrase, Prefix, Query, Term
from indexer.whoosh_codec import POSITION_BITS, Places
from indexer.whoosh_segments import SegmentFiles

Mask = NDArray[np.bool_]
Counts = NDArray[np.intp]


class WhooshSnapshot:
    frozen = True

    def __init__(self, segments: list[SegmentFiles], live: list[Mask]) -> None:
        self.segments = segments
        self.live = np.concatenate([np.empty(0, bool), *live])
        self.size = len(self.live)
        self.recency = self._column("recency")
        self.ids = self.recency & (1 << ID_BITS) - 1
        self._frequency = lru_cache(REMEMBERED_FREQUENCIES)(partial(_frequency, segments))

    @cached_property
    def damping(self) -> dict[Field, NDArray[np.float64]]:
        """BM25's length term, for each field and document."""
        lengths = {field: self._column(f"{field}_length") for field in TEXT_FIELDS}
        return {field: K1 * (1 - B + B * length / (length.mean() or 1)) for field, length in lengths.items()}

    def search(self, search: Search) -> Found:
        if not self.size:
            return Found([])
        evaluation = _Evaluation(self)
        matching = evaluation.mask(search.match) & self.live
        documents = np.flatnonzero(matching)
        hits = []
        if search.limit and len(documents):
            ids = self.ids[documents]
            if search.order == "score":
                scores = evaluation.scores(search.scoring)[documents]
                best = np.lexsort((ids, -scores))[: search.limit]
            else:
                scores = np.zeros(len(ids))
                best = (-(ids if search.order == "id" else self.recency[documents])).argsort()[: search.limit]
            hits = list(zip(ids[best].tolist(), scores[best].tolist(), strict=True))
        if not search.counted:
            return Found(hits)
        return Found(hits, self._count("group", documents), self._count("site", documents))

    def counts(self, matches: Sequence[Query]) -> list[int]:
        evaluation = _Evaluation(self)
        return [int(np.count_nonzero(evaluation.mask(match) & self.live)) if self.size else 0 for match in matches]

    def frequencies(self, field: Field, terms: Sequence[str]) -> list[int]:
        return [self._frequency(field, term) for term in terms]

    def vocabulary(self, field: Field, prefix: str) -> dict[str, int]:
        found: dict[str, int] = {}
        for segment in self.segments:
            for term, (frequency, _, _) in segment.starting_with(field, prefix).items():
                found[term] = found.get(term, 0) + frequency
        return found

    def _column(self, name: str) -> NDArray[np.int64]:
        return np.concatenate([np.empty(0, np.int64), *(segment.columns[name] for segment in self.segments)])

    @cached_property
    def _values(self) -> dict[str, tuple[list[str], Counts]]:
        joined = {}
        for field in ("group", "site"):
            number_of: dict[str, int] = {}
            parts = [
                np.array([number_of.setdefault(value, len(number_of)) for value in values])[numbers]
                for values, numbers in (segment.values[field] for segment in self.segments)
            ]
            joined[field] = list(number_of), np.concatenate(parts)
        return joined

    def _count(self, field: str, documents: Counts) -> dict[str, int]:
        values, numbers = self._values[field]
        counts = np.bincount(numbers[documents])
        return {values[number]: int(counts[number]) for number in np.flatnonzero(counts)}


class _Evaluation:
    """One search. Matching and scoring ask for the same terms, so each is read once."""

    def __init__(self, snapshot: WhooshSnapshot) -> None:
        self._snapshot = snapshot
        self._places: dict[tuple[Field, str], list[Places]] = {}
        self._counts: dict[Term | Phrase, Counts] = {}

    def mask(self, query: Query) -> Mask:
        snapshot = self._snapshot
        match query:
            case Term() | Phrase():
                return self._occurrences(query) > 0
            case And(parts):
                return reduce(np.logical_and, map(self.mask, parts), np.ones(snapshot.size, bool))
            case Or(parts):
                return reduce(np.logical_or, map(self.mask, parts), np.zeros(snapshot.size, bool))
            case Not(part):
                return ~self.mask(part)
            case Prefix(field, text):
                holders = [
                    np.bincount(segment.occurrences(field, text).places >> POSITION_BITS, minlength=segment.size)
                    for segment in snapshot.segments
                ]
                return np.concatenate(holders) > 0
            case Days(first, last):
                days = snapshot.recency >> ID_BITS
                return (first <= days) & (days <= last)
            case Ids(ids):
                return np.isin(snapshot.ids, ids)

    def scores(self, scoring: Sequence[Boost | Bonus]) -> NDArray[np.float64]:
        total = np.zeros(self._snapshot.size)
        for clause in scoring:
            if isinstance(clause, Bonus):
                total += clause.weight * self.mask(clause.query)
            else:
                counts = self._occurrences(clause.query)
                total += clause.weight * counts / (counts + self._snapshot.damping[clause.query.field])
        return total

    def _occurrences(self, query: Term | Phrase) -> Counts:
        if query not in self._counts:
            terms = query.terms if isinstance(query, Phrase) else (query.text,)
            by_segment = zip(self._snapshot.segments, *(self._read(query.field, term) for term in terms), strict=True)
            counts = [segment.per_document(_phrase_starts(places)) for segment, *places in by_segment]
            self._counts[query] = np.concatenate(counts)
        return self._counts[query]

    def _read(self, field: Field, term: str) -> list[Places]:
        if (field, term) not in self._places:
            self._places[field, term] = [segment.places(field, term) for segment in self._snapshot.segments]
        return self._places[field, term]


def _frequency(segments: list[SegmentFiles], field: Field, term: str) -> int:
    return sum(segment.entry(field, term)[0] for segment in segments)


def _phrase_starts(terms: list[Places]) -> Places:
    """The places at which these terms follow one another. The rarest term proposes them."""
    if len(terms) == 1:
        return terms[0]
    rarest, *others = sorted(range(len(terms)), key=lambda offset: len(terms[offset]))
    starts = terms[rarest][terms[rarest] >= rarest] - np.uint32(rarest)
    for offset in others:
        if len(starts):
            wanted = starts + np.uint32(offset)
            starts = starts[terms[offset].take(terms[offset].searchsorted(wanted), mode="clip") == wanted]
    return starts
