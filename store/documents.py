"""Reading pages for the index."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from sqlalchemy import Connection, and_, func, select

from preprocessor.page import Zone
from store.database import batches
from store.packing import unpack_tokens
from store.pages import SERVED
from store.tables.categories import page_categories
from store.tables.index import citations
from store.tables.pages import contents, pages

# The pages that have a document of their own.
INDEXED = and_(SERVED, pages.c.copy_of.is_(None))

_READ_AT_ONCE = 200


@dataclass(frozen=True, slots=True)
class StoredPage:
    id: int
    url: str
    title: str
    site: str
    type: str
    language: str
    published: date | None
    added_at: float
    private: bool
    tokens: dict[Zone, str]
    models: set[int]  # its own and its copies', published or not
    borrowed_words: set[str]  # from its copies, and from the links that lead to it


class Shown(NamedTuple):
    """The page whose document stands for another page, or for itself."""

    id: int
    words: int


def shown_as(connection: Connection, page_ids: Collection[int]) -> dict[int, Shown]:
    """For each of these pages that still exists, its original if it is a copy."""
    query = select(pages.c.id, func.coalesce(pages.c.copy_of, pages.c.id), pages.c.words)
    return {
        page_id: Shown(shown_id, words)
        for batch in batches(page_ids)
        for page_id, shown_id, words in connection.execute(query.where(pages.c.id.in_(batch)))
    }


def load(connection: Connection, page_ids: Collection[int]) -> Iterator[StoredPage]:
    """Those of these pages that belong in the index."""
    columns = pages.c["id", "url", "title", "site", "type", "language", "published", "added_at", "private"]
    query = (
        select(*columns, contents.c.tokens, citations.c.new_words).join(contents).outerjoin(citations).where(INDEXED)
    )
    for batch in batches(sorted(page_ids), _READ_AT_ONCE):
        copies = _copies(connection, batch)
        models = _models(connection, [*batch, *(copy for found in copies.values() for copy in found)])
        for row in connection.execute(query.where(pages.c.id.in_(batch)).order_by(pages.c.id)).all():
            own_copies = copies.get(row.id, [])
            yield StoredPage(
                **{column.name: value for column, value in zip(columns, row, strict=False)},
                tokens=unpack_tokens(row.tokens),
                models=models[row.id].union(*(models[copy] for copy in own_copies)),
                borrowed_words=_words(connection, own_copies).union((row.new_words or "").split()),
            )


def _copies(connection: Connection, page_ids: list[int]) -> dict[int, list[int]]:
    query = select(pages.c.copy_of, pages.c.id).where(pages.c.copy_of.in_(page_ids), SERVED)
    found = defaultdict(list)
    for original_id, copy_id in connection.execute(query):
        found[original_id].append(copy_id)
    return found


def _models(connection: Connection, page_ids: list[int]) -> dict[int, set[int]]:
    found = defaultdict(set)
    query = select(*page_categories.c["page_id", "model_id"])
    for batch in batches(page_ids):
        for page_id, model_id in connection.execute(query.where(page_categories.c.page_id.in_(batch))):
            found[page_id].add(model_id)
    return found


def _words(connection: Connection, page_ids: list[int]) -> set[str]:
    words: set[str] = set()
    for batch in batches(page_ids, _READ_AT_ONCE):
        for blob in connection.scalars(select(contents.c.tokens).where(contents.c.page_id.in_(batch))):
            tokens = unpack_tokens(blob)
            words.update(f"{tokens['title']} {tokens['body']} {tokens['rest']} {tokens['url']}".split())
    return words
