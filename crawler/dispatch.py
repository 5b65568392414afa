"""Choosing the next addresses, and leasing them with their sites."""

import math
import time
from dataclasses import dataclass, field

from sqlalchemy import Connection

from crawler import politeness
from crawler.crawl import Crawl
from crawler.sharing import fair_level
from crawler.visits import Visit
from store import forgetting, frontier, pages, sites
from store.frontier import SUSPECT, Entry
from store.sites import Pace, Standing

LOOKAHEAD_SECONDS = 1.5  # a site is leased when it may be asked this soon
MAX_UNDER_WAY = 512  # addresses leased by one process
# With more open sites than this, serving the least fetched first is fair enough.
SHARED_SITES = 200
FOCUS_MARGIN = 2  # in log-odds


@dataclass(frozen=True, slots=True)
class Task:
    entry: Entry
    validators: dict[str, str]  # the headers of a conditional request


@dataclass(frozen=True)
class Capacity:
    """What this process can take on."""

    lanes: dict[str, int]  # for each site that it holds, how many more addresses
    new_lane: int  # the same for a site that it takes now
    total: int
    stalled: frozenset[str] = frozenset()  # its sites that have not answered for a while


@dataclass
class Work:
    tasks: dict[str, list[Task]] = field(default_factory=dict)
    paces: dict[str, Pace] = field(default_factory=dict)  # of the sites taken just now
    visits: list[Visit] = field(default_factory=list)  # addresses that need no request
    is_over: bool = False
    waits_for: Standing | None = None  # the site that holds the crawl up, when there is nothing else to do


def dispatch(connection: Connection, crawl: Crawl, capacity: Capacity, fetched: int, window: int | None) -> Work:
    """A focused crawl has a `window`: the best addresses of all sites are taken, up to so many under way."""
    now = time.time()
    under_way = frontier.leased(connection, crawl.id)
    remaining = crawl.plan.max_pages - fetched - sum(count for count, _ in under_way.values())
    awaited = sites.open_sites(
        connection,
        crawl.id,
        SHARED_SITES,
        sites.due_by(now + politeness.PATIENCE_SECONDS),
        sites.failed_under(politeness.TRIES_FOR_A_SILENT_SITE, politeness.TRIES_FOR_A_WORKING_SITE),
    )
    if remaining <= 0 or not awaited:
        return Work(is_over=not under_way)

    soonest = min(awaited, key=lambda site: site.next_at)
    if not under_way and len(awaited) < SHARED_SITES and soonest.next_at > now + LOOKAHEAD_SECONDS:
        return Work(waits_for=soonest)

    ranks = [site.head or 0 for site in awaited] + [rank for _, rank in under_way.values()]
    below = SUSPECT if min(ranks) < SUSPECT else math.inf
    level = crawl.plan.max_pages_per_site or math.inf
    if not window and len(awaited) < SHARED_SITES:
        busy = sites.named(connection, crawl.id, under_way.keys() - {site.site for site in awaited})
        sharing = [site for site in awaited if (site.head or 0) < below] + busy
        level = min(level, fair_level([_taken(site, under_way) for site in sharing], remaining))

    ready = _ready_sites(connection, crawl, capacity, now)
    chosen: list[Entry] = []
    limit = min(remaining, capacity.total)
    if window:
        limit = min(
            limit, window - sum(under_way.get(site, (0, 0))[0] for site in capacity.lanes.keys() - capacity.stalled)
        )
        # While the best site is only keeping its delay, the budget must not go to much worse links elsewhere.
        lively = (site for site in ready if not site.failures and site.site not in capacity.stalled)
        below = min(below, min((site.head or 0 for site in lively), default=math.inf) + FOCUS_MARGIN)
        ready = [site for site in ready if site.site not in capacity.stalled][: max(limit, 0)]
    for site in ready:
        room = capacity.lanes.get(site.site, 1 if site.failures else capacity.new_lane)
        room = int(min(room, level - _taken(site, under_way), limit if window else limit - len(chosen)))
        if room > 0 and (site.head or 0) < below:
            chosen += frontier.peek(connection, crawl.id, site.site, room, below)
    if window:
        chosen = sorted(chosen, key=lambda entry: entry.rank)[:limit]
    return _lease(connection, crawl, capacity, chosen, ready)


def _taken(site: Standing, under_way: dict[str, tuple[int, float]]) -> int:
    return site.fetched + under_way.get(site.site, (0, 0))[0]


def _ready_sites(connection: Connection, crawl: Crawl, capacity: Capacity, now: float) -> list[Standing]:
    """The sites that this process may ask now. Jobs that want one site take turns at it."""
    job_id, lease_id = crawl.hold.job.id, crawl.hold.lease_id
    most = 2 * crawl.settings.connections
    conditions = sites.due_by(now + LOOKAHEAD_SECONDS, crawl.delay), sites.not_with_a_colleague(job_id, lease_id)
    ready, wanted = [], []
    lanes = len(capacity.lanes)
    for site in sites.open_sites(connection, crawl.id, 2 * most, *conditions):
        if site.wanted_until > now and site.wanted_by != job_id:
            continue
        if site.lease_id == lease_id:
            ready.append(site)
        elif site.lease_id:
            wanted.append(site.site)
        elif lanes < most:
            ready.append(site)
            lanes += 1
    if wanted:
        sites.want(connection, wanted, job_id)
    return ready


def _lease(
    connection: Connection, crawl: Crawl, capacity: Capacity, chosen: list[Entry], ready: list[Standing]
) -> Work:
    if not chosen:
        return Work()
    new = {entry.site for entry in chosen} - capacity.lanes.keys()
    taken = sites.take(connection, new, crawl.hold.lease_id) if new else {}
    chosen = [entry for entry in chosen if entry.site in taken or entry.site not in new]
    frontier.lease(connection, chosen, crawl.hold.lease_id, crawl.hold.job.id)
    crawl.reorder(connection, {entry.site for entry in chosen})

    work = Work(paces={s.site: Pace(*taken[s.site], s.failures, s.trouble) for s in ready if s.site in taken})
    kept_out = forgetting.among(connection, {part for entry in chosen for part in (entry.url, entry.site)})
    held = pages.validators(connection, [entry.key for entry in chosen])
    fresh_since = (crawl.hold.job.started_at or 0) if crawl.plan.refresh else -math.inf
    for entry in chosen:
        fetched_at, validators = held.get(entry.key, (-math.inf, {}))
        if entry.url in kept_out or entry.site in kept_out:
            work.visits.append(Visit(entry, "forgotten"))
        elif fetched_at > fresh_since:
            work.visits.append(Visit(entry, "held"))
        else:
            work.tasks.setdefault(entry.site, []).append(Task(entry, validators))
    return work
