"""The thesaurus: for a word or phrase, the terms to search for beside it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Literal, NamedTuple

from sqlalchemy import Connection, delete, func, select

from preprocessor.terms import stem
from store.database import batches, upsert
from store.lookups import NUMBERS, Lookup
from store.packing import key_of
from store.tables.index import thesaurus

Relation = Literal["synonym", "broader", "narrower"]

_LOOK_UP = Lookup(select(thesaurus).where(thesaurus.c.key.in_(NUMBERS)))


class Entry(NamedTuple):
    words: tuple[str, ...]
    related: str  # tokens, joined by spaces
    relation: Relation


def replace(connection: Connection, entries: Iterable[Entry]) -> None:
    """Of two entries for one pair of terms, the first stays."""
    connection.execute(delete(thesaurus))
    statement = upsert(connection, thesaurus).on_conflict_do_nothing()
    for batch in batches(enumerate(entries), 10_000):
        connection.execute(statement, [_row(entry, position) for position, entry in batch])


def add(connection: Connection, entries: Sequence[Entry]) -> None:
    """They go before the entries that are there, and in place of any for the same pair of terms."""
    first = (connection.scalar(select(func.min(thesaurus.c.position))) or 0) - len(entries)
    statement = upsert(connection, thesaurus)
    statement = statement.on_conflict_do_update(
        index_elements=thesaurus.primary_key,
        set_={"relation": statement.excluded.relation, "position": statement.excluded.position},
    )
    rows = {(entry.words, entry.related): _row(entry, position) for position, entry in enumerate(entries, first)}
    connection.execute(statement, list(rows.values()))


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
    for row in sorted(_LOOK_UP(connection, phrase_of), key=lambda row: row.position):
        words = phrase_of[row.key]
        by_term[words].setdefault(row.term, []).append(Entry(words, row.related, row.relation))
    # "university" and "universe" share a stem: the term that is spelled most like the phrase is meant.
    return {words: terms[_nearest(" ".join(words), terms)] for words, terms in by_term.items()}


def _nearest(phrase: str, terms: Iterable[str]) -> str:
    return max(terms, key=lambda term: (sum(a == b for a, b in zip(phrase, term, strict=False)), -len(term)))


def _row(entry: Entry, position: int) -> dict[str, object]:
    words, related, relation = entry
    return {"key": _key(words), "term": " ".join(words), "related": related, "relation": relation, "position": position}


def _key(words: tuple[str, ...]) -> int:
    """Stemmed, so that "cars" finds the entries of "car"."""
    return key_of(" ".join(stem(list(words), "en")))
