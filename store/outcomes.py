"""Reading the frontier to say what happened."""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import Connection, exists, func, or_, select, update

from store.database import batches
from store.frontier import IN_STORE, State
from store.packing import key_of
from store.tables.crawls import crawl_sites, frontier


class Outcome(NamedTuple):
    url: str
    site: str
    state: State
    detail: str | None
    rank: float
    reasons: bytes | None
    depth: int
    job_id: int
    crawl_id: int
    parent: str | None
    trouble: str | None  # the site's


_parent = frontier.alias("parent")
_OUTCOMES = select(
    *frontier.c["url", "site", "state", "detail", "rank", "reasons", "depth", "job_id", "crawl_id"],
    _parent.c.url,
    crawl_sites.c.trouble,
).select_from(
    frontier.outerjoin(
        _parent, (_parent.c.key == frontier.c.parent_key) & (_parent.c.crawl_id == frontier.c.crawl_id)
    ).outerjoin(crawl_sites, (crawl_sites.c.crawl_id == frontier.c.crawl_id) & (crawl_sites.c.site == frontier.c.site))
)


def of_url(connection: Connection, url: str) -> list[Outcome]:
    """In every crawl that has seen the address, the latest first."""
    query = _OUTCOMES.where(frontier.c.key == key_of(url)).order_by(frontier.c.job_id.desc())
    return [Outcome._make(row) for row in connection.execute(query)]


def in_crawl(connection: Connection, crawl_id: int, urls: Collection[str]) -> dict[str, Outcome]:
    query = _OUTCOMES.where(frontier.c.crawl_id == crawl_id)
    return {
        row[0]: Outcome._make(row)
        for batch in batches(map(key_of, urls))
        for row in connection.execute(query.where(frontier.c.key.in_(batch)))
    }


def counts(connection: Connection, crawl_id: int, job_id: int) -> dict[State, int]:
    """What the job settled, and all that the crawl has yet to fetch."""
    row = frontier.c
    ours = or_(row.job_id == job_id, row.state.in_(("queued", "leased", "too_deep")))
    query = select(row.state, func.count()).where(row.crawl_id == crawl_id, ours).group_by(row.state)
    return dict(connection.execute(query).all())


def busiest_sites(connection: Connection, crawl_id: int, limit: int) -> dict[str, int]:
    row = crawl_sites.c
    query = select(row.site, row.fetched).where(row.crawl_id == crawl_id, row.fetched > 0)
    return dict(connection.execute(query.order_by(-row.fetched, row.site).limit(limit)).all())


def capped_sites(connection: Connection, crawl_id: int) -> int:
    """How many sites have addresses left but no turn."""
    row = crawl_sites.c
    query = select(func.count()).where(row.crawl_id == crawl_id, row.head.is_not(None), row.turn.is_(None))
    return connection.execute(query).scalar_one()


def barren_sites(connection: Connection, crawl_id: int, limit: int) -> list[Outcome]:
    """For each site that was tried and gave no readable page, its first address that tells why."""
    row, site = frontier.c, crawl_sites.c
    same_site = row.crawl_id == crawl_id, row.site == site.site
    readable = [state for state in IN_STORE if state != "needs_javascript"]
    telling = ("needs_javascript", "noindex", "gone", "http_error", "failed", "refused", "robots", "private")
    reasons = or_(row.state.in_(telling), (row.state == "queued") & site.trouble.is_not(None))
    first = select(func.min(row.id)).where(*same_site, reasons, ~row.listing).scalar_subquery()
    barren = select(first).where(site.crawl_id == crawl_id, ~exists().where(*same_site, row.state.in_(readable)))
    ids = connection.scalars(barren.where(first.is_not(None)).order_by(first).limit(limit)).all()
    return [Outcome._make(found) for found in connection.execute(_OUTCOMES.where(row.id.in_(ids)).order_by(row.id))]


def mark_forgotten(connection: Connection, urls: Collection[str]) -> None:
    """So that the crawls which stored these pages fetch them again once they are let back in."""
    chosen = frontier.c.key.in_([key_of(url) for url in urls]), frontier.c.state.in_(IN_STORE)
    connection.execute(update(frontier).where(*chosen).values(state="forgotten"))
