"""Sites: their standing in a crawl, and the leases that keep all crawls polite to them together."""

import time
from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import ColumnElement, Connection, bindparam, case, func, null, or_, select, update

from store.database import batches, upsert
from store.frontier import SUSPECT
from store.tables.crawls import crawl_sites, frontier, sites
from store.tables.jobs import leases

WANTED_SECONDS = 3  # a waiting job repeats its claim more often than this


@dataclass(slots=True)
class Pace:
    """When a site was and may be asked. It travels with the site's lease."""

    last_at: float | None  # None if its last holder died, perhaps just after a request
    next_at: float  # by what the site asked for, or by its failures; each crawl adds its own delay to `last_at`
    failures: int
    trouble: str | None


@dataclass(frozen=True, slots=True)
class Standing:
    site: str
    fetched: int
    head: float | None
    failures: int
    trouble: str | None
    next_at: float
    lease_id: int | None
    wanted_by: int
    wanted_until: float


_STANDINGS = select(
    *crawl_sites.c["site", "fetched", "head", "failures", "trouble"],
    *sites.c["next_at", "lease_id", "wanted_by", "wanted_until"],
).select_from(crawl_sites.join(sites, sites.c.site == crawl_sites.c.site).outerjoin(leases))


def enrol(connection: Connection, crawl_id: int, names: Collection[str]) -> None:
    if names:
        ordered = sorted(names)  # so that two transactions cannot wait for each other
        connection.execute(upsert(connection, sites).on_conflict_do_nothing(), [{"site": name} for name in ordered])
        rows = [{"crawl_id": crawl_id, "site": name} for name in ordered]
        connection.execute(upsert(connection, crawl_sites).on_conflict_do_nothing(), rows)


def count_fetched(connection: Connection, crawl_id: int, counts: dict[str, int]) -> None:
    if counts:
        statement = update(crawl_sites).where(
            crawl_sites.c.crawl_id == crawl_id, crawl_sites.c.site == bindparam("name")
        )
        rows = [{"name": name, "more": more} for name, more in counts.items()]
        connection.execute(statement.values(fetched=crawl_sites.c.fetched + bindparam("more")), rows)


def reorder(
    connection: Connection, crawl_id: int, names: Collection[str] | None, cap: int | None, by_rank: bool
) -> None:
    """Bring the turns of these sites, or of all, up to date: by their best address, or else the least fetched first."""
    row = crawl_sites.c
    queued = frontier.c.crawl_id == crawl_id, frontier.c.state == "queued", frontier.c.site == row.site
    head = select(frontier.c.rank).where(*queued).order_by(frontier.c.rank).limit(1).scalar_subquery()
    turn = (
        row.head if by_rank else case((row.head >= SUSPECT, row.fetched + SUSPECT), (row.head < SUSPECT, row.fetched))
    )
    turn = case((row.fetched < cap, turn), else_=null()) if cap else turn
    ours = update(crawl_sites).where(row.crawl_id == crawl_id)
    for statement in [ours] if names is None else [ours.where(row.site.in_(batch)) for batch in batches(names)]:
        connection.execute(statement.values(head=head))
        connection.execute(statement.values(turn=turn))


def restart(connection: Connection, crawl_id: int, *, new_budget: bool) -> None:
    values = {"failures": 0, "trouble": None} | ({"fetched": 0} if new_budget else {})
    connection.execute(update(crawl_sites).where(crawl_sites.c.crawl_id == crawl_id).values(values))


def open_sites(connection: Connection, crawl_id: int, limit: int, *conditions: ColumnElement[bool]) -> list[Standing]:
    """Sites with addresses to give, in turn."""
    query = _STANDINGS.where(crawl_sites.c.crawl_id == crawl_id, crawl_sites.c.turn.is_not(None), *conditions)
    return [Standing(*row) for row in connection.execute(query.order_by(crawl_sites.c.turn).limit(limit))]


def due_by(moment: float, delay: float = 0) -> ColumnElement[bool]:
    return (sites.c.next_at <= moment) & (func.coalesce(sites.c.last_at, 0) <= moment - delay)


def failed_under(tries: int, tries_if_fetched: int) -> ColumnElement[bool]:
    return crawl_sites.c.failures < case((crawl_sites.c.fetched > 0, tries_if_fetched), else_=tries)


def not_with_a_colleague(job_id: int, lease_id: int) -> ColumnElement[bool]:
    """Leaves out the sites that other processes of the same job hold."""
    return or_(sites.c.lease_id.is_(None), sites.c.lease_id == lease_id, leases.c.job_id != job_id)


def named(connection: Connection, crawl_id: int, names: Collection[str]) -> list[Standing]:
    query = _STANDINGS.where(crawl_sites.c.crawl_id == crawl_id)
    return [
        Standing(*row) for batch in batches(names) for row in connection.execute(query.where(sites.c.site.in_(batch)))
    ]


def take(connection: Connection, names: Collection[str], lease_id: int) -> dict[str, tuple[float | None, float]]:
    """Lease those of these sites that are still free. Returns `last_at` and `next_at` for each."""
    query = select(*sites.c["site", "last_at", "next_at"]).where(sites.c.site.in_(names), sites.c.lease_id.is_(None))
    free = {site: (last, due) for site, last, due in connection.execute(query.with_for_update(skip_locked=True))}
    connection.execute(
        update(sites).where(sites.c.site.in_(free)).values(lease_id=lease_id, last_at=None, wanted_until=0)
    )
    return free


def want(connection: Connection, names: Collection[str], job_id: int) -> None:
    """Claim the next turn at sites that another job holds."""
    unclaimed = or_(sites.c.wanted_by == job_id, sites.c.wanted_until < time.time())
    chosen = select(sites.c.site).where(sites.c.site.in_(names), unclaimed).with_for_update(skip_locked=True)
    statement = update(sites).where(sites.c.site.in_(chosen))
    connection.execute(statement.values(wanted_by=job_id, wanted_until=time.time() + WANTED_SECONDS))


def release(connection: Connection, crawl_id: int, paces: dict[str, Pace]) -> None:
    if not paces:
        return
    times = [{"name": name, "last_at": pace.last_at, "next_at": pace.next_at} for name, pace in paces.items()]
    connection.execute(update(sites).where(sites.c.site == bindparam("name")).values(lease_id=None), times)
    troubles = [{"name": name, "failures": pace.failures, "trouble": pace.trouble} for name, pace in paces.items()]
    ours = update(crawl_sites).where(crawl_sites.c.crawl_id == crawl_id, crawl_sites.c.site == bindparam("name"))
    connection.execute(ours, troubles)
