"""Listing the thesaurus, and changing single entries."""

from collections.abc import Sequence

from sqlalchemy import Connection, delete, func, select

from store.database import upsert
from store.tables.index import thesaurus
from store.thesaurus import Entry, _key


def starting_with(connection: Connection, start: str, limit: int) -> list[Entry]:
    query = select(thesaurus).where(thesaurus.c.term.startswith(start, autoescape=True))
    rows = connection.execute(query.order_by(thesaurus.c.term, thesaurus.c.position).limit(limit))
    return [Entry(tuple(row.term.split()), row.related, row.relation) for row in rows]


def add(connection: Connection, entries: Sequence[Entry]) -> None:
    """They go before the entries that are there, and in place of any for the same pair of terms."""
    first = (connection.scalar(select(func.min(thesaurus.c.position))) or 0) - len(entries)
    statement = upsert(connection, thesaurus)
    statement = statement.on_conflict_do_update(
        index_elements=thesaurus.primary_key,
        set_={"relation": statement.excluded.relation, "position": statement.excluded.position},
    )
    rows = {
        (words, related): {
            "key": _key(words),
            "term": " ".join(words),
            "related": related,
            "relation": relation,
            "position": at,
        }
        for at, (words, related, relation) in enumerate(entries, first)
    }
    connection.execute(statement, list(rows.values()))


def remove(connection: Connection, words: tuple[str, ...], related: str) -> bool:
    pair = thesaurus.c.key == _key(words), thesaurus.c.term == " ".join(words), thesaurus.c.related == related
    return connection.execute(delete(thesaurus).where(*pair)).rowcount > 0
