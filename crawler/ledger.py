"""The crawl's side of the database: one transaction records a batch of visits and leases the next addresses."""

import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from sqlalchemy import Connection

from crawler.crawl import Crawl
from crawler.discovery import Discovery, Row
from crawler.dispatch import Capacity, Work, dispatch
from crawler.intake import Intake, Judged
from crawler.summary import describe_harvest, describe_wait
from crawler.visits import Visit
from preprocessor.urls import is_web
from store import focus, frontier, jobs, pages, sites
from store.database import Contention, batches
from store.frontier import FETCHED, Entry
from store.sites import Pace

if TYPE_CHECKING:
    from crawler.focus.hound import Ranked
    from crawler.focus.steering import Steering

ATTEMPTS = 5
RETRY_SETBACK = 1000  # in rank: other pages show whether the site or the page is at fault
SWEEP_SECONDS = 1


@dataclass(frozen=True)
class Batch:
    visits: list[Visit]
    sitemaps: list[tuple[Entry, list[str]]]  # from robots.txt
    released: dict[str, Pace]
    capacity: Capacity | None  # None when the process is leaving


class Ledger:
    def __init__(self, crawl: Crawl) -> None:
        self._crawl = crawl
        self._discovery = Discovery(crawl.id, crawl.hold.job.id, crawl.plan)
        self._intake = Intake(crawl.database, crawl.settings, "hidden" if crawl.plan.only_matching else "page")
        self._steering: Steering | None = None
        self._swept_at = 0.0

    def prepare(self) -> None:
        """Ready the frontier for a new job, or for one that goes on."""
        self._prepare_frontier()
        if self._crawl.plan.focus:
            from crawler.focus.steering import Steering

            self._steering = Steering(self._crawl, self._discovery.scope)

    def _prepare_frontier(self) -> None:
        crawl, plan = self._crawl, self._crawl.plan
        with crawl.hold.write() as connection:
            self._discovery.widen(frontier.lock_crawl(connection, crawl.id))
            if crawl.is_shared(connection):
                return
            is_new = "done" not in jobs.get(connection, crawl.hold.job.id).progress
            frontier.reclaim(connection, crawl.id)
            if is_new and plan.refresh:
                frontier.revisit(connection, crawl.id)
            elif is_new:
                frontier.end_revisit(connection, crawl.id)
            frontier.retry(connection, crawl.id, plan.max_depth)
            for urls in batches(plan.seeds):
                self._add(connection, [self._discovery.seed(url) for url in urls])
            if is_new and plan.refresh:
                self._add_stored(connection)
            sites.restart(connection, crawl.id, new_budget=is_new)
            crawl.reorder(connection, None)
            # Processes that share an SQLite file share a machine too, and would only compete.
            shared = not crawl.database.is_sqlite and crawl.hold.job.kind == "crawl"
            crawl.hold.report(connection, crawl=crawl.id, shared=shared, **({"done": 0} if is_new else {}))

    def exchange(self, batch: Batch) -> Work:
        visits = self._with_held_pages(batch.visits)
        judged = self._intake.judge([visit.packed for visit in visits if visit.packed])
        steering, capacity = self._steering, batch.capacity
        ranked = steering.observe(visits, judged.by_url(), idle=not (capacity and capacity.lanes)) if steering else []
        for _ in range(ATTEMPTS - 1):
            with suppress(Contention):
                return self._commit(replace(batch, visits=visits), judged, ranked)
            self._discovery.forget()
        return self._commit(replace(batch, visits=visits), judged, ranked)

    def _commit(self, batch: Batch, judged: Judged, ranked: "list[Ranked]") -> Work:
        crawl, steering, visits, capacity = self._crawl, self._steering, batch.visits, batch.capacity
        with crawl.hold.write() as connection:
            self._intake.save(connection, judged)
            self._decide_roles(connection, visits)
            moved = frontier.lock_crawl(connection, crawl.id)  # processes save pages side by side, and queue here
            changed = self._settle(connection, visits) | self._follow(connection, batch, moved)
            sites.release(connection, crawl.id, batch.released)
            changed |= self._sweep(connection, leaving=capacity is None)
            changed |= steering.record(connection, ranked) if steering else set()
            crawl.reorder(connection, changed)
            fetched = self._count(connection, visits, leaving=capacity is None)
            window = steering.window if steering else None
            work = dispatch(connection, crawl, capacity, fetched, window) if capacity else Work()
            if site := work.waits_for:
                crawl.hold.report(connection, note=f"{site.site}: {describe_wait(site)}")
            return work

    def _decide_roles(self, connection: Connection, visits: list[Visit]) -> None:
        """With --only-matching, a page is searchable while it matches. Any other crawl that reaches it lifts that."""
        only_matching = self._crawl.plan.only_matching
        urls = [visit.entry.url for visit in visits if visit.page and (only_matching or not visit.packed)]
        ids = pages.ids_of(connection, urls).values()
        if not only_matching:
            pages.set_role(connection, ids, "page", was=("hidden", "matching"))
        elif ids:
            focus.add_conditions(connection, ids, self._crawl.focus_ids)
            focus.apply_conditions(connection, list(ids))

    def _with_held_pages(self, visits: list[Visit]) -> list[Visit]:
        urls = {visit.entry.url for visit in visits if visit.state in ("held", "unchanged")}
        if not urls:
            return visits
        with self._crawl.database.read() as connection:
            stored = pages.load(connection, pages.ids_of(connection, urls).values())
        held = {page.url: page for page in stored.values()}
        return [replace(v, page=page, links=page.links) if (page := held.get(v.entry.url)) else v for v in visits]

    def _settle(self, connection: Connection, visits: list[Visit]) -> set[str]:
        changes = [
            {
                "entry_id": visit.entry.id,
                "state": visit.state,
                "detail": visit.detail and visit.detail.replace("\0", ""),
                "attempts": visit.entry.attempts + visit.tried,
                "rank": visit.entry.rank + RETRY_SETBACK * visit.tried,
            }
            for visit in visits
        ]
        frontier.settle(connection, changes)
        pages.withdraw(connection, [visit.entry.url for visit in visits if visit.withdrawn])
        if unchanged := [visit.entry.url for visit in visits if visit.state == "unchanged"]:
            pages.confirm(connection, pages.ids_of(connection, unchanged).values())
        sites.count_fetched(connection, self._crawl.id, Counter(v.entry.site for v in visits if v.state in FETCHED))
        return {visit.entry.site for visit in visits}

    def _follow(self, connection: Connection, batch: Batch, moved: list[str]) -> set[str]:
        visits = batch.visits
        targets = {v.detail for v in visits if v.state == "redirected" and v.entry.depth == 0 and v.detail}
        if not targets.issubset(moved):
            moved = sorted(targets.union(moved))
            frontier.set_moved_seeds(connection, self._crawl.id, moved)
        self._discovery.widen(moved)
        if self._crawl.hold.job.kind == "fetch":
            visits = [visit for visit in visits if visit.state == "redirected"]
        rows = [row for visit in visits for row in self._discovery.rows(visit)]
        rows += [row for entry, urls in batch.sitemaps for row in self._discovery.sitemaps(entry, urls)]
        return self._add(connection, rows)

    def _add(self, connection: Connection, rows: list[Row]) -> set[str]:
        frontier.add(connection, rows, exact_depths=self._discovery.is_shallow)
        names = {row["site"] for row in rows if row["state"] in ("queued", "too_deep")}
        sites.enrol(connection, self._crawl.id, names)
        return names

    def _add_stored(self, connection: Connection) -> None:
        for urls in pages.walk(connection, pages.SERVED):
            rows = (self._discovery.stored(url) for url in urls.values() if is_web(url))
            self._add(connection, [row for row in rows if row["state"] == "queued"])

    def _sweep(self, connection: Connection, leaving: bool) -> set[str]:
        """Free what dead processes held, and on leaving what this one has not finished."""
        if not leaving and time.monotonic() - self._swept_at < SWEEP_SECONDS:
            return set()
        self._swept_at = time.monotonic()
        jobs.drop_leases(connection, jobs.dead_leases(connection))
        return frontier.reclaim(connection, self._crawl.id, self._crawl.hold.lease_id if leaving else None)

    def _count(self, connection: Connection, visits: list[Visit], leaving: bool) -> int:
        hold = self._crawl.hold
        progress = jobs.get(connection, hold.job.id).progress
        fetched = [visit.entry.url for visit in visits if visit.state in FETCHED]
        done: int = progress.get("done", 0) + len(fetched)
        news: dict[str, object] = {"done": done, "note": fetched[-1][:100]} if fetched else {}
        if self._steering and (fetched or leaving):
            curve = self._steering.harvest(progress.get("harvest", []))
            news |= {"harvest": curve, "note": describe_harvest(curve)}
            news |= {"promising": self._steering.promising_outside()} if leaving else {}
        if news:
            hold.report(connection, total=self._crawl.plan.max_pages, **news)
        return done
