"""What search reads about the pages that it found. The statements are built once, since every search runs them."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import date
from typing import NamedTuple

from sqlalchemy import BindParameter, Connection, bindparam, func, or_, select, union_all

from preprocessor.page import Zone
from store.packing import unpack_tokens
from store.pages import SERVED
from store.tables.categories import models, page_categories
from store.tables.index import citations
from store.tables.pages import contents, pages

_IDS: BindParameter[int] = bindparam("ids", expanding=True)
_MODELS = page_categories.c.model_id.in_(bindparam("models", expanding=True))
# The index may lag behind the store, so the store has the last word on what is shown.
_ALLOWED = or_(~pages.c.private, bindparam("operator", type_=pages.c.private.type))


class Card(NamedTuple):
    id: int
    url: str
    title: str
    site: str
    type: str
    language: str
    published: date | None
    added_at: float
    packed_text: bytes
    copies: int


_COPY = pages.alias()
_COPY_COUNT = select(func.count()).where(_COPY.c.copy_of == pages.c.id).scalar_subquery()
_CARDS = (
    select(*pages.c[Card._fields[:-2]], contents.c.text, _COPY_COUNT)
    .join_from(pages, contents)
    .where(pages.c.id.in_(_IDS), SERVED, _ALLOWED)
)


def cards(connection: Connection, ids: Sequence[int], operator: bool) -> dict[int, Card]:
    return {row[0]: Card._make(row) for row in connection.execute(_CARDS, {"ids": ids, "operator": operator}).all()}


def copies_of(connection: Connection, page_id: int) -> list[str]:
    """A page and its copies are all private or all public."""
    return sorted(connection.scalars(select(pages.c.url).where(pages.c.copy_of == page_id, SERVED)))


_CITATIONS = select(*citations.c["page_id", "authority", "anchors"]).where(citations.c.page_id.in_(_IDS))


def citations_of(connection: Connection, ids: Sequence[int]) -> Sequence[tuple[int, float, str]]:
    """The id, authority and anchor texts of those pages that others link to."""
    return connection.execute(_CITATIONS, {"ids": ids}).all()


_SCORES = union_all(
    select(*page_categories.c["page_id", "model_id", "score"]).where(page_categories.c.page_id.in_(_IDS)),
    select(pages.c.copy_of, *page_categories.c["model_id", "score"])
    .join_from(pages, page_categories)
    .where(pages.c.copy_of.in_(_IDS)),
)


def model_scores(connection: Connection, ids: Sequence[int]) -> dict[int, dict[int, float]]:
    """For each page, the best score that each model gives to it or to a copy of it."""
    found: dict[int, dict[int, float]] = defaultdict(dict)
    for page_id, model_id, score in connection.execute(_SCORES, {"ids": ids}).all():
        found[page_id][model_id] = max(score, found[page_id].get(model_id, score))
    return found


def surest(connection: Connection, model_ids: Collection[int], operator: bool, limit: int) -> list[tuple[int, float]]:
    """The pages of these models' categories, the surest first."""
    shown, score = func.coalesce(pages.c.copy_of, pages.c.id), func.max(page_categories.c.score)
    query = select(shown, score).join_from(page_categories, pages).where(_MODELS, SERVED, _ALLOWED)
    query = query.group_by(shown).order_by(score.desc(), shown).limit(limit)
    return [(row[0], row[1]) for row in connection.execute(query, {"models": list(model_ids), "operator": operator})]


def tokens_of(connection: Connection, ids: Sequence[int]) -> dict[int, tuple[dict[Zone, str], str]]:
    """Each page's tokens and language."""
    query = select(pages.c.id, contents.c.tokens, pages.c.language).join(contents).where(pages.c.id.in_(ids))
    return {page_id: (unpack_tokens(blob), language) for page_id, blob, language in connection.execute(query)}


_ASSOCIATIONS = select(models.c.report["associations"]).where(models.c.id.in_(_IDS)).order_by(models.c.id)


def associations(connection: Connection, model_ids: Collection[int]) -> list[tuple[list[str], list[str]]]:
    """The mined rules of these models: in their categories, pages with the first terms have the second too."""
    reports = connection.scalars(_ASSOCIATIONS, {"ids": list(model_ids)}).all()
    return [(rule["terms"], rule["implies"]) for rules in reports for rule in rules or ()]
