"""What happened to an address, and why."""

import time
from dataclasses import dataclass, field, replace

from sqlalchemy import Connection

from crawler.focus import reasons
from crawler.summary import describe
from operations.collection import Collection
from preprocessor.urls import site_of, typed_url
from store import forgetting, labels, outcomes, pages
from store.frontier import IN_STORE, SUSPECT
from store.outcomes import Outcome
from store.pages import Facts

_UNSERVED = {
    "example": "stored as an example, to learn from only",
    "background": "stored as background, to learn from only",
    "hidden": "stored but not searchable: it is in none of the categories of a crawl with --only-matching",
}


@dataclass(frozen=True)
class Why:
    url: str
    state: str  # indexed, copy, unlisted, forgotten, never_seen, or the address's state in the frontier
    reason: str
    page_id: int | None = None
    parent: str | None = None  # the page that led to it
    depth: int | None = None
    job_id: int | None = None
    categories: list[str] = field(default_factory=list)
    priority: float | None = None  # in a focused crawl: the chance that the link is wanted or leads to wanted pages
    reasons: dict[str, float] = field(default_factory=dict)  # the parts of that chance's log-odds
    notes: list[str] = field(default_factory=list)


def why(collection: Collection, address: str) -> Why:
    with collection.database.read() as connection:
        url = address if pages.holds(connection, address) else pages.as_held(connection, typed_url(address), address)
        page = pages.facts(connection, url)
        seen = outcomes.of_url(connection, url)
        # A crawl that got as far as asking says more than another that had the address out of scope.
        outcome = min(seen, key=lambda each: each.state in ("out_of_scope", "excluded", "too_deep"), default=None)
        state, reason = _verdict(connection, url, page, outcome)
        categories = labels.of_pages(connection, [page.id])[page.id] if page else []
    names = [name for name, _ in categories]
    found = Why(url, state, reason, page.id if page else None, categories=names, notes=_notes(page, outcome))
    if outcome:
        found = replace(found, parent=outcome.parent, depth=outcome.depth, job_id=outcome.job_id)
    if outcome and outcome.reasons:
        found = replace(found, priority=round(reasons.chance_of(outcome.rank), 3), reasons=_reasons(outcome.reasons))
    return found


def _verdict(connection: Connection, url: str, page: Facts | None, outcome: Outcome | None) -> tuple[str, str]:
    if kept_out := forgetting.among(connection, [url, site_of(url)]):
        return "forgotten", f"forgotten; `scenthound forget --undo {min(kept_out)}` lets it back in"
    if page and page.role in _UNSERVED:
        return "unlisted", _UNSERVED[page.role]
    if page and page.original:
        return "copy", f"a copy of {page.original}, which search shows in its place"
    if page:
        return "indexed", "indexed, for operators only" if page.private else "indexed"
    if outcome is None:
        return "never_seen", "never seen: no crawled page links to it, and it was no seed"
    if outcome.state == "forgotten":
        return "queued", "no longer forgotten; its crawl fetches it when it runs again"
    if outcome.state in IN_STORE:
        return "gone", "stored once, and removed since"
    return outcome.state, describe(outcome)


def _reasons(blob: bytes) -> dict[str, float]:
    parts = sorted(reasons.unpack(blob).items(), key=lambda part: -part[1])
    return {reasons.MEANINGS[name]: part for name, part in parts if abs(part) >= 0.05}


def _notes(page: Facts | None, outcome: Outcome | None) -> list[str]:
    notes = []
    if page:
        notes.append(f"Last fetched or imported {time.strftime('%Y-%m-%d %H:%M', time.localtime(page.fetched_at))}.")
    if page and outcome and outcome.state not in ("stored", "unchanged", "held"):
        notes.append(f"In job {outcome.job_id}: {describe(outcome)}.")
    if outcome and outcome.state == "queued" and outcome.rank >= SUSPECT:
        notes.append("It looks like part of an endless calendar or path, so it goes last.")
    return notes
