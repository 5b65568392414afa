"""What an engine has to do. tests/indexer/test_engines.py holds every engine to it."""

import pkgutil
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, Protocol, get_args

from indexer.query import Bonus, Boost, Field, Query, SetField, TextField
from indexer.settings import IndexSettings

# Named, not imported, so that a process loads only the engine that it uses.
ADAPTERS = {
    "whoosh": "indexer.whoosh_engine:WhooshEngine",
    "tantivy": "indexer.tantivy_engine:TantivyEngine",
    "opensearch": "indexer.opensearch_engine:OpenSearchEngine",
}

TEXT_FIELDS: tuple[TextField, ...] = get_args(TextField)
FIELDS: tuple[Field, ...] = (*TEXT_FIELDS, "words", "marks")
MAX_FIELD_TERMS = 1_000_000
COUNTED_SITES = 20
REMEMBERED_FREQUENCIES = 20_000  # by a frozen snapshot
K1, B = 1.2, 0.75  # BM25's constants, which Tantivy fixes
ID_BITS = 40


@dataclass(frozen=True, slots=True)
class Document:
    id: int
    day: int  # a date's ordinal
    site: str
    group: str  # all else that is counted, as one value (see indexer.marks)
    terms: dict[Field, list[str]]  # every field; no term is empty or holds white space

    @property
    def recency(self) -> int:
        """The day and the id as one number, which orders by both."""
        return self.day << ID_BITS | self.id


@dataclass(frozen=True, slots=True)
class Search:
    match: Query
    scoring: Sequence[Boost | Bonus] = ()  # summed; it has no say in what matches
    limit: int = 0
    order: Literal["score", "recency", "id"] = "score"  # the highest first; of equal scores, the lowest id
    counted: bool = False


@dataclass(frozen=True, slots=True)
class Found:
    hits: list[tuple[int, float]]  # id and score; the score is 0 in another order
    groups: dict[str, int] = field(default_factory=dict)  # if counted: every group
    sites: dict[str, int] = field(default_factory=dict)  # if counted: at least the COUNTED_SITES largest


class Snapshot(Protocol):
    """The index as of one commit. Safe to share between threads.

    `size`, `frequencies` and `vocabulary` are statistics: they may still count deleted documents.
    """

    size: int
    frozen: bool  # if not, later commits show too

    def search(self, search: Search) -> Found: ...

    def counts(self, matches: Sequence[Query]) -> list[int]:
        """How many documents each matches."""

    def frequencies(self, field: Field, terms: Sequence[str]) -> list[int]:
        """How many documents hold each term."""

    def vocabulary(self, field: SetField, prefix: str) -> dict[str, int]:
        """The terms that start so, and their frequencies. Of very many `words`, the rarest may be missing."""


class Engine(Protocol):
    """One index. The caller lets one writer in at a time."""

    def create(self) -> None:
        """Start empty. It is called again if a process dies before the first write is noted."""

    def write(self, removed: Collection[int], added: Iterable[Document], version: int = 0) -> None:
        """Remove, then add, and commit. A write that fails may be done in part, but leaves each document whole.

        An engine that several machines write must not let a lower `version` undo a higher one.
        """

    def snapshot(self) -> Snapshot: ...

    def is_sound(self) -> bool:
        """False if the index is lost or does not match its checksums. Raises if it cannot tell."""


def open_engine(name: str, folder: Path, settings: IndexSettings) -> Engine:
    """The folder's name is unique to the index, so an engine that keeps no files can use it as the index's name."""
    engine: Engine = pkgutil.resolve_name(ADAPTERS[name])(folder, settings)
    return engine
