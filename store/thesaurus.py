"""The thesaurus: for a word or phrase, the terms to search for beside it."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Literal, NamedTuple

from sqlalchemy import Connection, delete, select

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
        rows = [
            {
                "key": _key(words),
                "term": " ".join(words),
                "related": related,
                "relation": relation,
                "position": position,
            }
            for position, (words, related, relation) in batch
        ]
        connection.execute(statement, rows)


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


def _key(words: tuple[str, ...]) -> int:
    """Stemmed, so that "cars" finds the entries of "car"."""
    return key_of(" ".join(stem(list(words), "en")))
