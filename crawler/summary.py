"""A crawl's account of itself, in words."""

import math
import time
from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import Connection

from crawler.visits import MAX_HOPS
from store import jobs, outcomes, sites
from store.frontier import State
from store.outcomes import Outcome
from store.sites import Standing

LISTED_SITES = 20
RECENT_PAGES = 50

MEANINGS: dict[State, str] = {
    "stored": "stored",
    "unchanged": "unchanged since the last visit",
    "held": "already in the collection",
    "needs_javascript": "empty without JavaScript",
    "noindex": "not stored: the page says noindex",
    "listing": "read as a sitemap or feed",
    "no_sitemap": "no sitemap there",
    "redirected": "redirected",
    "gone": "not found",
    "http_error": "refused by the site",
    "failed": "failed",
    "refused": "unreadable, or past a limit",
    "robots": "blocked by robots.txt",
    "private": "in a private network",
    "forgotten": "kept out by `forget`",
    "nofollow": "linked only with nofollow",
    "out_of_scope": "out of scope",
    "excluded": "left out by --include or --exclude",
    "too_deep": "deeper than --max-depth",
    "not_a_page": "not a page",
    "leased": "being fetched",
    "queued": "queued",
}


@dataclass(frozen=True)
class Summary:
    outcomes: dict[str, int]  # addresses by state
    sites: dict[str, int]  # pages fetched from the busiest sites
    barren_sites: dict[str, str]  # those that gave nothing, and why
    waiting_sites: dict[str, str]  # those that were left with addresses queued, and why
    limits: list[str]  # the plan's limits that were reached


def summarize(connection: Connection, crawl_id: int, job_id: int, max_pages: int) -> Summary:
    counts = outcomes.counts(connection, crawl_id, job_id)
    spent = jobs.get(connection, job_id).progress["done"] >= max_pages
    reached = {
        "max_pages": spent and counts.get("queued"),
        "max_pages_per_site": outcomes.capped_sites(connection, crawl_id),
        "max_depth": counts.get("too_deep"),
    }
    waiting = [] if spent else sites.open_sites(connection, crawl_id, LISTED_SITES)
    return Summary(
        {state: counts[state] for state in MEANINGS if state in counts and state != "no_sitemap"},
        outcomes.busiest_sites(connection, crawl_id, LISTED_SITES),
        {found.site: describe(found) for found in outcomes.barren_sites(connection, crawl_id, LISTED_SITES)},
        {site.site: reason for site in waiting if (reason := describe_wait(site))},
        [name for name, is_reached in reached.items() if is_reached],
    )


def describe_harvest(curve: list[list[int]]) -> str:
    """From points of pages fetched and pages wanted."""
    if not curve:
        return ""
    fetched, wanted = curve[-1]
    since, before = next((point for point in reversed(curve) if point[0] <= fetched - RECENT_PAGES), (0, 0))
    return f"{wanted:,} wanted: {wanted / fetched:.0%} in all, {(wanted - before) / (fetched - since):.0%} lately"


def describe(outcome: Outcome) -> str:
    if outcome.state == "redirected":
        return f"redirected to {outcome.detail}"
    if outcome.state == "queued" and outcome.trouble:
        return (
            f"waiting, since {outcome.trouble}" if "robots" in outcome.trouble else f"waiting after: {outcome.trouble}"
        )
    detail = (outcome.detail or "").removeprefix(f"{MEANINGS[outcome.state]}: ")
    return f"{MEANINGS[outcome.state]} ({detail})" if detail else MEANINGS[outcome.state]


def ends(connection: Connection, crawl_id: int, urls: Collection[str]) -> dict[str, Outcome]:
    """For each address, the outcome at the end of its redirects. In a loop, that is still "redirected"."""
    found = outcomes.in_crawl(connection, crawl_id, urls)
    for _ in range(MAX_HOPS + 1):
        moved = {url: end.detail or "" for url, end in found.items() if end.state == "redirected"}
        targets = outcomes.in_crawl(connection, crawl_id, set(moved.values()))
        found |= {url: targets[target] for url, target in moved.items() if target in targets}
    return found


def describe_end(url: str, end: Outcome) -> str:
    if end.state == "redirected":
        return "its redirects go round in a loop"
    return describe(end) if end.url == url else f"redirected to {end.url}, which is {describe(end)}"


def describe_wait(site: Standing) -> str:
    seconds = site.next_at - time.time()
    span = f"{math.ceil(seconds / 60)} minutes" if seconds > 120 else f"{math.ceil(seconds)} s"
    if seconds <= 1:
        return site.trouble or ""
    return f"{site.trouble or 'its Crawl-delay is long'}; it is not to be asked for another {span}"
