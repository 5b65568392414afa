"""What search reads about the pages that it found."""

import heapq
from collections.abc import Collection, Sequence
from datetime import date
from typing import NamedTuple

from sqlalchemy import Connection, func, select, true, union_all

from preprocessor.page import Zone
from store.documents import INDEXED
from store.lookups import NUMBERS, Lookup
from store.packing import unpack_tokens
from store.pages import SERVED
from store.tables.categories import categories, models, page_categories
from store.tables.index import citations
from store.tables.pages import contents, pages

_COPY = pages.alias()
_CARDS = Lookup(
    select(
        *pages.c["private", "id", "url", "title", "site", "type", "language", "added_at"],
        contents.c.text,
        select(func.count()).where(_COPY.c.copy_of == pages.c.id).scalar_subquery(),
        pages.c.published,
    )
    .join_from(pages, contents)
    .where(pages.c.id.in_(NUMBERS), INDEXED)
)
_CITATIONS = Lookup(select(*citations.c["page_id", "authority", "anchors"]).where(citations.c.page_id.in_(NUMBERS)))
_SCORES = Lookup(
    union_all(
        select(*page_categories.c["page_id", "model_id", "score"]).where(page_categories.c.page_id.in_(NUMBERS)),
        select(pages.c.copy_of, *page_categories.c["model_id", "score"])
        .join_from(pages, page_categories)
        .where(pages.c.copy_of.in_(NUMBERS)),
    )
)
_TOKENS = Lookup(select(pages.c.id, contents.c.tokens, pages.c.language).join(contents).where(pages.c.id.in_(NUMBERS)))
_PUBLISHED = Lookup(select(*categories.c["name", "model_id"]).order_by(categories.c.id))


class Card(NamedTuple):
    id: int
    url: str
    title: str
    site: str
    type: str
    language: str
    added_at: float
    packed_text: bytes
    copies: int
    published: date | None


def cards(connection: Connection, ids: Sequence[int], operator: bool) -> dict[int, Card]:
    """The index may lag behind the store, so the store has the last word on which pages are shown."""
    return {
        values[0]: Card._make([*values, published and date.fromisoformat(str(published))])
        for private, *values, published in _CARDS(connection, ids)
        if operator or not private
    }


def copies_of(connection: Connection, page_id: int) -> list[str]:
    """A page and its copies are all private or all public."""
    return sorted(connection.scalars(select(pages.c.url).where(pages.c.copy_of == page_id, SERVED)))


def citations_of(connection: Connection, ids: Sequence[int]) -> Sequence[tuple[int, float, str]]:
    """The id, authority and anchor texts of each page whose links were analysed."""
    return _CITATIONS(connection, ids)


def model_scores(connection: Connection, ids: Sequence[int]) -> dict[int, dict[int, float]]:
    """For each page, the best score that each model gives to it or to a copy of it."""
    found: dict[int, dict[int, float]] = {page_id: {} for page_id in ids}
    for page_id, model_id, score in _SCORES(connection, ids):
        found[page_id][model_id] = max(score, found[page_id].get(model_id, score))
    return found


def surest(connection: Connection, model_ids: Collection[int], operator: bool, limit: int) -> list[tuple[int, float]]:
    """The pages of these models' categories: the surest first, and of equal ones the newest."""
    score, page_id = page_categories.c["score", "page_id"]
    query = select(score, page_id, func.coalesce(pages.c.copy_of, pages.c.id)).join_from(page_categories, pages)
    query = query.where(SERVED, true() if operator else ~pages.c.private).order_by(score.desc(), page_id.desc())
    depth = 2 * limit
    while True:  # a page comes once for each of its copies and models, so the first rows may not be enough
        of_models = (query.where(page_categories.c.model_id == model_id).limit(depth) for model_id in model_ids)
        rows = heapq.nlargest(depth, (tuple(row) for each in of_models for row in connection.execute(each)))
        best: dict[int, float] = {}
        for value, _, shown in rows:
            best.setdefault(shown, value)
        if len(best) >= limit or len(rows) < depth:
            return list(best.items())[:limit]
        depth *= 4


def tokens_of(connection: Connection, ids: Sequence[int]) -> dict[int, tuple[dict[Zone, str], str]]:
    """Each page's tokens and language."""
    return {page_id: (unpack_tokens(blob), language) for page_id, blob, language in _TOKENS(connection, ids)}


def published_models(connection: Connection) -> Sequence[tuple[str, int | None]]:
    """Each category's name and model. While these stay the same, so does all that follows from them."""
    return _PUBLISHED(connection)


def associations(connection: Connection, model_id: int) -> list[tuple[list[str], list[str]]]:
    """A model's mined rules: in its category, pages with the first terms have the second too."""
    rules = connection.scalar(select(models.c.report["associations"]).where(models.c.id == model_id))
    return [(rule["terms"], rule["implies"]) for rule in rules or ()]
