"""Turning the addresses that a crawl meets into frontier rows."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from crawler import traps
from crawler.focus.reasons import UNSCORED
from crawler.plan import DEFAULT_DEPTH, CrawlPlan
from crawler.scope import Scope
from crawler.visits import MAX_HOPS, Visit
from preprocessor.urls import site_of
from store.frontier import REVISIT, SUSPECT, Entry, State
from store.packing import key_of

Row = dict[str, Any]

# Both memories only save work, and are emptied at this size to keep a crawl's memory flat.
MEMORY = 20_000
# Each time this many addresses share a shape, the next ones rank as if one link deeper.
CROWD = 20


class Discovery:
    """Ranks breadth-first, with crowded shapes later and suspected traps last."""

    def __init__(self, crawl_id: int, job_id: int, plan: CrawlPlan) -> None:
        self.scope = Scope(plan)
        self._common = {"crawl_id": crawl_id, "job_id": job_id, "attempts": 0}
        self._max_depth = plan.max_depth
        self.is_shallow = plan.max_depth < DEFAULT_DEPTH  # then depths must be exact
        self._least_rank = UNSCORED if plan.focus else 0  # in a focused crawl, until the link is scored
        self._seen: dict[str, int] = {}  # the least depth at which each address was added
        self._shapes: Counter[str] = Counter()
        self._roots: set[str] = set()

    def widen(self, moved_seeds: Iterable[str]) -> None:
        if new := set(moved_seeds) - self._roots:
            self.scope.widen(new)
            self._roots |= new
            self.forget()

    def forget(self) -> None:
        self._seen.clear()

    def seed(self, url: str) -> Row:
        return self._row(url, self.scope.refusal(url, seed=True), depth=0, rank=0)

    def stored(self, url: str) -> Row:
        """A page to be refreshed, which no link may lead to any more."""
        return self._row(url, self.scope.refusal(url), depth=max(self._max_depth, 1), rank=REVISIT)

    def rows(self, visit: Visit) -> Iterator[Row]:
        entry = visit.entry
        if len(self._seen) > MEMORY or len(self._shapes) > MEMORY:
            self._seen.clear()
            self._shapes.clear()
        if visit.state == "redirected" and visit.detail:
            refusal = self.scope.refusal(visit.detail, seed=entry.depth == 0, listing=entry.listing)
            yield self._row(visit.detail, refusal, entry.depth, entry.rank, entry, entry.hops + 1, entry.listing)
        if entry.hops < MAX_HOPS:
            yield from self.sitemaps(entry, visit.sitemaps)
        depth = entry.depth + 1
        hops = entry.hops + 1 if visit.state == "listing" else 0
        for link in visit.links if hops <= MAX_HOPS else ():
            # An address that may not be followed counts as the deepest, so that any other link to it is a gain.
            nearness = depth if link.follow else 2**62
            if self._seen.get(link.url, 2**63) <= nearness:
                continue
            self._seen[link.url] = nearness
            refusal = self.scope.refusal(link.url) or (None if link.follow else "nofollow")
            rank = depth if refusal else self._rank(link.url, entry.url, depth)
            yield self._row(link.url, refusal, depth, rank, entry, hops)

    def sitemaps(self, parent: Entry, urls: Iterable[str]) -> Iterator[Row]:
        """A sitemap stands for its whole site, so it is left alone when the operator has lowered the depth."""
        if not self.is_shallow:
            for url in urls:
                if self.scope.refusal(url, listing=True) is None:
                    # It ranks behind what the last one listed, so that a large index is read only as far as needed.
                    rank = min(max(parent.rank + 3, self._least_rank), REVISIT)
                    yield self._row(url, None, max(parent.depth, 1), rank, parent, parent.hops + 1, listing=True)

    def _rank(self, url: str, parent: str, depth: int) -> float:
        shape = traps.shape(url)
        self._shapes[shape] += 1
        rank = self._least_rank + depth + (0 if self.is_shallow else self._shapes[shape] // CROWD)
        return rank + SUSPECT * traps.is_suspect(url, parent)

    def _row(
        self,
        url: str,
        refusal: State | None,
        depth: int,
        rank: float,
        parent: Entry | None = None,
        hops: int = 0,
        listing: bool = False,
    ) -> Row:
        return self._common | {
            "key": key_of(url),
            "url": url,
            "site": site_of(url),
            "state": refusal or ("too_deep" if depth > self._max_depth else "queued"),
            "rank": rank,
            "depth": depth,
            "hops": hops,
            "listing": listing,
            "parent_key": parent and parent.key,
        }
