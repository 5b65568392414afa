"""Reading the link graph, and keeping what it says about each page."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, func, select

from store import outbox
from store.database import upsert
from store.documents import INDEXED
from store.pages import SERVED
from store.tables.index import citations
from store.tables.pages import contents, pages


class Node(NamedTuple):
    id: int
    url: str
    copy_of: int | None
    private: bool
    title: str
    language: str


class Citation(NamedTuple):
    page_id: int
    authority: float
    anchors: str
    new_words: str


def coverage(connection: Connection) -> tuple[int, int]:
    """How many pages are in the index, and how many of them the last analysis saw."""
    query = select(func.count(), func.count(citations.c.page_id)).select_from(pages.outerjoin(citations)).where(INDEXED)
    total, analysed = connection.execute(query).one()
    return total, analysed


def nodes(connection: Connection) -> Iterator[Node]:
    query = select(*pages.c[Node._fields]).where(SERVED).order_by(pages.c.id)
    return (Node._make(row) for row in connection.execute(query.execution_options(yield_per=1000)))


def packed_links(connection: Connection) -> Iterator[tuple[int, bytes]]:
    query = select(pages.c.id, contents.c.links).join(contents).where(INDEXED).order_by(pages.c.id)
    return ((row.id, row.links) for row in connection.execute(query.execution_options(yield_per=100)))


def get(connection: Connection, page_ids: Sequence[int]) -> dict[int, Citation]:
    rows = connection.execute(select(citations).where(citations.c.page_id.in_(page_ids)))
    return {row.page_id: Citation._make(row) for row in rows}


def save(connection: Connection, changed: Sequence[Citation]) -> None:
    """Only a page whose new words changed is indexed again; the ranker reads the rest from here."""
    ids = [citation.page_id for citation in changed]
    held = set(connection.scalars(select(pages.c.id).where(pages.c.id.in_(ids)).with_for_update(key_share=True)))
    rows = [citation for citation in changed if citation.page_id in held]
    before = {page_id: citation.new_words for page_id, citation in get(connection, ids).items()}
    if rows:
        statement = upsert(connection, citations)
        values = {name: statement.excluded[name] for name in Citation._fields[1:]}
        statement = statement.on_conflict_do_update(index_elements=["page_id"], set_=values)
        connection.execute(statement, [citation._asdict() for citation in rows])
    outbox.add(connection, [each.page_id for each in rows if each.new_words != before.get(each.page_id, "")])
