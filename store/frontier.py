"""The frontier: each address that a crawl has seen is queued, leased to a process, or settled."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from sqlalchemy import ColumnElement, Connection, and_, bindparam, case, func, or_, select, update

from store.database import upsert
from store.packing import key_of
from store.tables.crawls import crawls, frontier
from store.tables.jobs import leases

State = Literal[
    "queued",
    "leased",
    # Fetched with success:
    "stored",
    "unchanged",
    "needs_javascript",
    "noindex",
    # Dealt with, at no cost to the budget:
    "held",
    "listing",
    "no_sitemap",
    "redirected",
    # Asked for in vain:
    "gone",
    "http_error",
    "failed",
    "refused",
    # Not asked for:
    "robots",
    "private",
    "forgotten",
    "nofollow",
    "out_of_scope",
    "excluded",
    "too_deep",
    "not_a_page",
]
FETCHED: tuple[State, ...] = ("stored", "unchanged", "needs_javascript", "noindex")
IN_STORE: tuple[State, ...] = ("stored", "unchanged", "needs_javascript", "held")
# Another link to the same address may overturn these.
_PROVISIONAL: tuple[State, ...] = ("nofollow", "out_of_scope", "too_deep")

# Ranks lie in bands: new addresses, then in a refresh the pages to revisit and what earlier jobs left, then traps.
REVISIT = 5e8
_LEFT_OVER = 7.5e8
SUSPECT = 1e9


@dataclass(frozen=True, slots=True)
class Entry:
    id: int
    key: int
    url: str
    site: str
    rank: float
    depth: int
    hops: int
    listing: bool
    attempts: int


_ENTRY = frontier.c[tuple(Entry.__annotations__)]


def open_crawl(connection: Connection, identity: str) -> int:
    row = {"key": key_of(identity), "moved_seeds": []}
    connection.execute(upsert(connection, crawls).on_conflict_do_nothing(), row)
    return int(connection.execute(select(crawls.c.id).where(crawls.c.key == row["key"])).scalar_one())


def lock_crawl(connection: Connection, crawl_id: int) -> list[str]:
    """Keep the crawl's other processes out until the transaction ends. Returns its moved seeds."""
    query = select(crawls.c.moved_seeds).where(crawls.c.id == crawl_id).with_for_update()
    return list(connection.execute(query).scalar_one())


def set_moved_seeds(connection: Connection, crawl_id: int, urls: list[str]) -> None:
    connection.execute(update(crawls).where(crawls.c.id == crawl_id).values(moved_seeds=urls))


def add(connection: Connection, rows: Sequence[dict[str, Any]], exact_depths: bool = False) -> None:
    """Add addresses, each once. A known one that is not yet fetched gains from a shorter or a followable way to it.

    With `exact_depths`, a stored page that turns out nearer is queued again, to pass that on to its links.
    """
    if not rows:
        return
    statement = upsert(connection, frontier)
    old, new = frontier.c, statement.excluded

    def was(*states: State) -> ColumnElement[bool]:
        return or_(*(old.state == state for state in states))

    shorter = and_(was("queued", *(IN_STORE if exact_depths else ())), new.depth < old.depth, ~new.listing)
    is_page_after_all = and_(old.listing, ~new.listing, was("queued", "leased", "no_sitemap"))
    changes: dict[str, Any] = {name: new[name] for name in ("depth", "hops", "listing", "parent_key", "job_id")}
    changes["state"] = case((was("leased"), old.state), else_=new.state)
    changes["rank"] = case((and_(was("queued"), old.rank < new.rank), old.rank), else_=new.rank)
    gains = and_(new.state == "queued", or_(was(*_PROVISIONAL), shorter, is_page_after_all))
    statement = statement.on_conflict_do_update(index_elements=["key", "crawl_id"], set_=changes, where=gains)
    connection.execute(statement, rows)


def peek(connection: Connection, crawl_id: int, site: str, limit: int, below: float) -> list[Entry]:
    """The site's next addresses whose rank is below the given one."""
    query = select(*_ENTRY).where(
        frontier.c.crawl_id == crawl_id, frontier.c.state == "queued", frontier.c.site == site, frontier.c.rank < below
    )
    return [Entry(*row) for row in connection.execute(query.order_by(frontier.c.rank, frontier.c.id).limit(limit))]


def lease(connection: Connection, entries: Collection[Entry], lease_id: int, job_id: int) -> None:
    chosen = frontier.c.id.in_([entry.id for entry in entries])
    connection.execute(update(frontier).where(chosen).values(state="leased", lease_id=lease_id, job_id=job_id))


def settle(connection: Connection, changes: Sequence[dict[str, Any]]) -> None:
    """Each change names its row as `entry_id`."""
    if changes:
        connection.execute(update(frontier).where(frontier.c.id == bindparam("entry_id")), changes)
    # A link may have shown meanwhile that what was taken for a sitemap is a page.
    if doubtful := [change["entry_id"] for change in changes if change["state"] == "no_sitemap"]:
        pages = update(frontier).where(frontier.c.id.in_(doubtful), ~frontier.c.listing)
        connection.execute(pages.values(state="queued", detail=None))


def reclaim(connection: Connection, crawl_id: int, lease_id: int | None = None) -> set[str]:
    """Queue again what dead processes had leased, and what this lease had. Returns the sites concerned."""
    orphaned = or_(frontier.c.lease_id.not_in(select(leases.c.id)), frontier.c.lease_id == (lease_id or 0))
    statement = update(frontier).where(frontier.c.crawl_id == crawl_id, frontier.c.state == "leased", orphaned)
    return set(connection.scalars(statement.values(state="queued").returning(frontier.c.site)))


def leased(connection: Connection, crawl_id: int) -> dict[str, tuple[int, float]]:
    """For each site with addresses under way, how many, and their lowest rank."""
    query = select(frontier.c.site, func.count(), func.min(frontier.c.rank)).group_by(frontier.c.site)
    rows = connection.execute(query.where(frontier.c.crawl_id == crawl_id, frontier.c.state == "leased"))
    return {site: (count, rank) for site, count, rank in rows}


def retry(connection: Connection, crawl_id: int, max_depth: int) -> None:
    """At the start of a run, queue again what may go otherwise now, and hold back what has become too deep."""
    row = frontier.c
    again = or_(
        row.state.in_(("failed", "robots", "private", "forgotten")),
        and_(row.state == "too_deep", row.depth <= max_depth),
        and_(row.state.in_(("gone", "http_error", "refused", "not_a_page", "redirected")), row.depth == 0),
    )
    ours = update(frontier).where(row.crawl_id == crawl_id)
    connection.execute(ours.where(again).values(state="queued", attempts=0, detail=None))
    connection.execute(ours.where(row.state == "queued", row.depth > max_depth).values(state="too_deep"))


def revisit(connection: Connection, crawl_id: int) -> None:
    """Queue again all that was asked for: the seeds first, then what was visited longest ago."""
    row = frontier.c
    visited = (*FETCHED, "held", "listing", "no_sitemap", "redirected", "gone", "http_error", "refused")
    rank = case((row.depth == 0, 0), (row.rank >= SUSPECT, row.rank), else_=REVISIT + row.job_id)
    left = update(frontier).where(row.crawl_id == crawl_id, row.state == "queued", row.depth > 0, row.rank < REVISIT)
    connection.execute(left.values(rank=row.rank + _LEFT_OVER))
    statement = update(frontier).where(row.crawl_id == crawl_id, row.state.in_(visited))
    connection.execute(statement.values(state="queued", rank=rank, attempts=0, detail=None))


def end_revisit(connection: Connection, crawl_id: int) -> None:
    """Give back their ranks to the addresses that waited behind a refresh."""
    row = frontier.c
    left = row.crawl_id == crawl_id, row.state == "queued", row.rank >= _LEFT_OVER, row.rank < SUSPECT
    connection.execute(update(frontier).where(*left).values(rank=row.rank - _LEFT_OVER))
