"""A snapshot of the index, with the facts about it that every query needs."""

import heapq
import math
from collections.abc import Sequence

from indexer import marks
from indexer.engine import Snapshot
from indexer.query import EVERYTHING, Not, Query

_REMEMBERED_TERMS = 50_000


class View:
    def __init__(self, snapshot: Snapshot) -> None:
        self.search = snapshot.search
        self.counts = snapshot.counts
        self.frequencies = snapshot.frequencies
        self.vocabulary = snapshot.vocabulary
        self.size = snapshot.size
        prefix = marks.mark("lang", "").text
        self.languages = sorted(term.removeprefix(prefix) for term in snapshot.vocabulary("marks", prefix)) or [""]
        self._idfs: dict[str, float] = {}
        self._may_have_private = not snapshot.frozen or any(snapshot.frequencies("marks", [marks.PRIVATE.text]))

    def visible(self, operator: bool) -> Query:
        """The documents that this caller may find."""
        return Not(marks.PRIVATE) if self._may_have_private and not operator else EVERYTHING

    def count(self, match: Query) -> int:
        return self.counts([match])[0]

    def completions(self, prefix: str, limit: int) -> list[str]:
        """The commonest words that start so. Some may be only in pages that are private or deleted."""
        words = self.vocabulary("words", prefix)
        return heapq.nsmallest(limit, words, key=lambda word: (-words[word], word))

    def idfs(self, stems: Sequence[str]) -> list[float]:
        known = self._idfs
        if missing := [term for term in stems if term not in known]:
            if len(known) > _REMEMBERED_TERMS:
                known = self._idfs = {}
                missing = list(stems)
            known.update(zip(missing, (idf(n, self.size) for n in self.frequencies("body", missing)), strict=True))
        return [known[term] for term in stems]


def idf(frequency: int, size: int) -> float:
    """BM25's inverse document frequency, in the form that is never negative."""
    return math.log(1 + (size - frequency + 0.5) / (frequency + 0.5))
