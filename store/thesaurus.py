"""The thesaurus: for a word or phrase, the terms to search for beside it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from typing import Literal, NamedTuple

from sqlalchemy import Connection, delete, func, insert, select

from preprocessor.terms import stem
from store.database import batches, upsert
from store.lookups import NUMBERS, Lookup
from store.packing import key_of
from store.tables.index import thesaurus

Relation = Literal["synonym", "broader", "narrower"]

_LOOK_UP = Lookup(
    select(*thesaurus.c["position", "key", "term", "related", "relation"]).where(thesaurus.c.key.in_(NUMBERS))
)


class Entry(NamedTuple):
    words: tuple[str, ...]
    related: str  # tokens, joined by spaces
    relation: Relation


class Row(NamedTuple):
    """The table's columns, in their order."""

    key: int
    term: str
    related: str
    relation: Relation
    position: int


def rows_of(entries: Iterable[Entry]) -> list[Row]:
    """In the table's own order, which is the fastest to insert. Of two for one pair of terms, the first stays."""
    key = cache(_key)
    rows: dict[tuple[tuple[str, ...], str], Row] = {}
    for position, (words, related, relation) in enumerate(entries):
        rows.setdefault((words, related), Row(key(words), " ".join(words), related, relation, position))
    return sorted(rows.values())


def replace(connection: Connection, rows: Iterable[Row]) -> None:
    connection.execute(delete(thesaurus))
    # Straight to the driver: on WordNet, SQLAlchemy's work on each row would hold other writers up for seconds.
    statement = insert(thesaurus).compile(connection)
    for batch in batches(rows, 10_000):
        connection.exec_driver_sql(str(statement), batch if statement.positional else [row._asdict() for row in batch])


def add(connection: Connection, rows: Sequence[Row]) -> None:
    """They go before the rows that are there, and in place of any for the same pair of terms."""
    first = connection.scalar(select(func.min(thesaurus.c.position))) or 0
    shift = first - 1 - max(row.position for row in rows)
    statement = upsert(connection, thesaurus)
    statement = statement.on_conflict_do_update(
        index_elements=thesaurus.primary_key,
        set_={"relation": statement.excluded.relation, "position": statement.excluded.position},
    )
    connection.execute(statement, [row._asdict() | {"position": row.position + shift} for row in rows])


def remove(connection: Connection, words: tuple[str, ...], related: str) -> bool:
    pair = thesaurus.c.key == _key(words), thesaurus.c.term == " ".join(words), thesaurus.c.related == related
    return connection.execute(delete(thesaurus).where(*pair)).rowcount > 0


def starting_with(connection: Connection, start: str, limit: int) -> list[Entry]:
    query = select(thesaurus).where(thesaurus.c.term.startswith(start, autoescape=True))
    rows = connection.execute(query.order_by(thesaurus.c.term, thesaurus.c.position).limit(limit))
    return [Entry(tuple(row.term.split()), row.related, row.relation) for row in rows]


def look_up(connection: Connection, phrases: Collection[tuple[str, ...]]) -> dict[tuple[str, ...], list[Entry]]:
    """The entries of each phrase that has any, the likeliest first."""
    phrase_of = {_key(words): words for words in phrases}
    by_term: dict[tuple[str, ...], dict[str, list[Entry]]] = defaultdict(dict)
    for _, key, term, related, relation in sorted(_LOOK_UP(connection, phrase_of)):
        words = phrase_of[key]
        by_term[words].setdefault(term, []).append(Entry(words, related, relation))
    # "university" and "universe" share a stem: the term that is spelled most like the phrase is meant.
    return {words: terms[_nearest(" ".join(words), terms)] for words, terms in by_term.items()}


def _nearest(phrase: str, terms: Iterable[str]) -> str:
    return max(terms, key=lambda term: (sum(a == b for a, b in zip(phrase, term, strict=False)), -len(term)))


def _key(words: tuple[str, ...]) -> int:
    """Stemmed, so that "cars" finds the entries of "car"."""
    return key_of(" ".join(stem(list(words), "en")))
