"""What a focused crawl reads and writes beyond any other crawl."""

from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, bindparam, exists, select, update

from store import pages as page_rows
from store.database import batches, upsert
from store.frontier import FETCHED, IN_STORE, REVISIT
from store.packing import key_of
from store.tables.categories import categories, models, page_categories
from store.tables.crawls import conditions, frontier
from store.tables.pages import pages

_STORED = frontier.join(pages, pages.c.key == frontier.c.key)


def learned_models(connection: Connection, category_ids: Collection[int]) -> set[int]:
    query = select(models.c.id).join(categories, categories.c.model_id == models.c.id)
    return set(connection.scalars(query.where(categories.c.id.in_(category_ids), models.c.arrays.is_not(None))))


def rerank(connection: Connection, crawl_id: int, changes: Sequence[dict[str, Any]]) -> None:
    """Each change names its row as `url_key`. Seeds, retries, refreshes and suspected traps keep their places."""
    row = frontier.c
    ordinary = row.state == "queued", row.depth > 0, row.attempts == 0, row.rank < REVISIT
    if changes:
        # Adding nothing to the crawl's column keeps SQLite from preferring the index by state, which is far slower.
        statement = update(frontier).where(row.key == bindparam("url_key"), row.crawl_id + 0 == crawl_id, *ordinary)
        connection.execute(statement, changes)


def settled_among(connection: Connection, crawl_id: int, urls: Collection[str]) -> list[tuple[str, int]]:
    """Those of these addresses that the crawl has dealt with, each with its depth."""
    query = select(frontier.c.url, frontier.c.depth, frontier.c.state, frontier.c.crawl_id)
    return [
        (row.url, row.depth)
        for batch in batches(map(key_of, urls))
        for row in connection.execute(query.where(frontier.c.key.in_(batch)))
        if row.crawl_id == crawl_id and row.state not in ("queued", "leased", "too_deep")
    ]


def latest_pages(
    connection: Connection, crawl_id: int, after: int, but_for_lease: int | None, limit: int
) -> dict[int, int]:
    """The depths of the crawl's newest pages by id, newest first."""
    row = frontier.c
    ours = select(row.depth).where(row.key == pages.c.key, row.crawl_id == crawl_id, row.state.in_(IN_STORE))
    depth = ours.where(row.lease_id.is_distinct_from(but_for_lease or 0)).scalar_subquery()
    query = select(pages.c.id, depth).where(pages.c.id > after, depth.is_not(None))
    return dict(connection.execute(query.order_by(pages.c.id.desc()).limit(limit)).all())


def harvest(connection: Connection, crawl_id: int, job_id: int, category_ids: Collection[int]) -> list[bool]:
    """For each page that the job fetched, in order, whether it is now in one of the categories."""
    row = frontier.c
    query = select(_is_member(categories.c.id.in_(category_ids))).select_from(_STORED)
    fetched = row.crawl_id == crawl_id, row.state.in_(FETCHED), row.job_id == job_id
    return list(connection.scalars(query.where(*fetched).order_by(pages.c.fetched_at, pages.c.id)))


def add_conditions(connection: Connection, page_ids: Collection[int], category_ids: Collection[int]) -> None:
    """Let these pages be searchable while they are in one of these categories, as well as any named before."""
    existing = connection.scalars(select(categories.c.id).where(categories.c.id.in_(category_ids))).all()
    if rows := [{"page_id": page_id, "category_id": each} for page_id in page_ids for each in existing]:
        connection.execute(upsert(connection, conditions).on_conflict_do_nothing(), rows)


def apply_conditions(connection: Connection, page_ids: Collection[int] | None = None, limit: int = 1000) -> bool:
    """Show or hide such pages, these or any, by their categories now. True if there may be more to do."""
    named = exists().where(conditions.c.page_id == pages.c.id, conditions.c.category_id == categories.c.id)
    matches = _is_member(named.correlate(pages, categories))
    among = pages.c.id.in_(select(conditions.c.page_id) if page_ids is None else page_ids)
    shown = connection.scalars(select(pages.c.id).where(among, pages.c.role == "hidden", matches).limit(limit)).all()
    hidden = connection.scalars(
        select(pages.c.id).where(among, pages.c.role == "matching", ~matches).limit(limit)
    ).all()
    page_rows.set_role(connection, shown, "matching", was=["hidden"])
    page_rows.set_role(connection, hidden, "hidden", was=["matching"])
    return limit in (len(shown), len(hidden))


def _is_member(category: ColumnElement[bool]) -> ColumnElement[bool]:
    published = page_categories.c.model_id == categories.c.model_id
    return exists().where(page_categories.c.page_id == pages.c.id, published, category).correlate(pages)
