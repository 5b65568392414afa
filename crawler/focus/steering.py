"""The hound's link to the database. It keeps nothing of its own: any process can rebuild it from the stored pages."""

import time
from collections.abc import Mapping, Sequence

from sqlalchemy import Connection
from threadpoolctl import threadpool_limits

from crawler.crawl import Crawl
from crawler.focus.hound import MAX_PAGES, Hound, Ranked, window
from crawler.scope import Scope
from crawler.visits import Visit
from preprocessor.errors import InvalidInput
from preprocessor.page import Page
from preprocessor.urls import site_of
from store import examples, focus, pages
from store.database import batches
from store.frontier import FETCHED
from store.packing import key_of

MAX_EXAMPLES = 100
MAX_CURVE_POINTS = 200
RESCORE_SECONDS = 1


class Steering:
    def __init__(self, crawl: Crawl, scope: Scope) -> None:
        threadpool_limits(1)  # the matrices are small, and BLAS's threads would spin on the parsers' cores
        self._crawl = crawl
        self._scope = scope
        self._homes = set(map(site_of, crawl.plan.seeds))
        self._visits = 0
        self._unscored = 0
        self._scored_at = 0.0
        self._untallied: list[str] = []
        self._fetched = self._wanted = 0  # pages yet to be added to the job's record
        self._replayed_to = 0
        with crawl.database.read() as connection:
            self._hound = self._start(connection)

    @property
    def window(self) -> int:
        return window(self._visits)

    def observe(self, visits: Sequence[Visit], verdicts: Mapping[str, Mapping[int, float]], idle: bool) -> list[Ranked]:
        """Take in the visits, and each page's probability by model. Returns new ranks, when it is time for them."""
        with self._crawl.database.read() as connection:
            if self._hound.is_full and not self._untallied:
                self._hound = self._start(connection)
            elif self._crawl.is_shared(connection):
                self._replay(connection, self._hound, self._crawl.hold.lease_id)
            learned = focus.learned_models(connection, self._crawl.focus_ids)
        for visit in visits:
            scores = [score for model, score in verdicts.get(visit.entry.url, {}).items() if model in learned]
            self._tell(visit, max(scores) if len(scores) == len(self._crawl.focus_ids) else None)
        # Scoring has a fixed cost, so in a fast crawl it waits for half a window of news.
        is_time = idle or self._unscored >= self.window / 2 or time.monotonic() - self._scored_at > RESCORE_SECONDS
        if not (self._unscored and is_time):
            return []
        ranked = self._hound.rescore()
        self._fetched += len(self._untallied)
        self._wanted += sum(map(self._hound.is_wanted, self._untallied))
        self._unscored, self._scored_at, self._untallied = 0, time.monotonic(), []
        return ranked

    def record(self, connection: Connection, ranked: list[Ranked]) -> set[str]:
        """Write the ranks, once the links have their rows. Returns the sites whose queues may have changed."""
        changes = [{"url_key": key_of(each.url), "rank": each.rank, "reasons": each.reasons} for each in ranked]
        focus.rerank(connection, self._crawl.id, changes)
        # Some were fetched before this hound began, or by another process, or were refused.
        for url, depth in focus.settled_among(connection, self._crawl.id, [each.url for each in ranked]):
            self._hound.passed(url, depth)
        return {site_of(each.url) for each in ranked}

    def harvest(self, curve: list[list[int]]) -> list[list[int]]:
        """The job's curve of pages fetched and pages that seem wanted, with the news since the last call."""
        if not self._fetched:
            return curve
        fetched, wanted = curve[-1] if curve else (0, 0)
        point = [fetched + self._fetched, wanted + self._wanted]
        self._fetched = self._wanted = 0
        return [*(curve[::2] if len(curve) >= MAX_CURVE_POINTS else curve), point]

    def promising_outside(self) -> int:
        return sum(self._scope.refusal(url) == "out_of_scope" for url in self._hound.promising())

    def _tell(self, visit: Visit, verdict: float | None) -> None:
        url, depth = visit.entry.url, visit.entry.depth
        if visit.state == "queued":
            return
        self._unscored += 1
        self._visits += visit.state in FETCHED
        if visit.page:
            self._hound.saw(visit.page, depth, verdict)
            if visit.state in FETCHED:
                self._untallied.append(url)
        elif visit.state == "redirected" and visit.detail:
            self._hound.redirected(url, visit.detail, depth)
        else:
            self._hound.passed(url, depth, visit.links, dead=visit.state != "listing")

    def _start(self, connection: Connection) -> Hound:
        categories = [found for each in self._crawl.focus_ids if (found := _examples_of(connection, each))]
        if not categories:
            raise InvalidInput(
                f"No example of {', '.join(self._crawl.plan.focus)} is stored, so there is nothing to steer by"
            )
        hound = Hound(categories, lambda url: not self._scope.refusal(url), lambda url: site_of(url) in self._homes)
        self._replayed_to = 0
        self._replay(connection, hound)
        return hound

    def _replay(self, connection: Connection, hound: Hound, but_for_lease: int | None = None) -> None:
        """Show the hound the crawl's latest stored pages that it has not seen, as many as leave it room to go on."""
        latest = focus.latest_pages(connection, self._crawl.id, self._replayed_to, but_for_lease, MAX_PAGES // 3)
        self._replayed_to = max([self._replayed_to, *latest])
        chosen: list[tuple[Page, int]] = []
        for batch in batches(latest, 50):
            stored = pages.load(connection, batch)
            chosen += [(stored[page_id], latest[page_id]) for page_id in batch]
            if not hound.has_room_for([page for page, _ in chosen]):
                break
        for page, depth in reversed(chosen):
            hound.saw(page, depth)
        self._unscored += len(chosen)


def _examples_of(connection: Connection, category_id: int) -> list[Page]:
    said = examples.of_category(connection, category_id)
    said.sort(key=lambda each: key_of(each.url))  # any sample will do, so long as it is always the same
    ids = dict.fromkeys(each.original_id for each in said if each.wanted and each.original_id)
    return list(pages.load(connection, list(ids)[:MAX_EXAMPLES]).values())
