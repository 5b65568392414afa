"""Requests to one leased site, at the pace that politeness allows."""

import asyncio
import math
import time
from collections import Counter, deque
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from ada_url import join_url
from cachetools import TTLCache

from crawler import politeness, robots, visits
from crawler.dispatch import LOOKAHEAD_SECONDS, Task
from crawler.downloader import Downloader
from crawler.robots import Robots
from crawler.visits import REDIRECTS, Answer, NoAnswer, Visit
from preprocessor.page import Source
from preprocessor.urls import normalize, origin_of
from store.frontier import Entry
from store.sites import Pace

# A task that has waited this long goes back to the frontier, so that a slow site's lease and ranks stay fresh.
STALE_SECONDS = 5
MAX_TRANSIT_SECONDS = 0.25


@dataclass(frozen=True)
class Road:
    """What all of a crawl's lanes share."""

    downloader: Downloader
    delay: float
    connections_per_host: int
    robots: TTLCache[str, Robots]
    is_leased: Callable[[], bool]  # False once the process has been out of touch for so long that it may not be
    deliver: Callable[[Entry, Visit | Source], Awaitable[None]]
    announce: Callable[[Entry, list[str]], None]  # the sitemaps of an origin whose robots.txt was just read
    broken: Counter[str] = field(default_factory=Counter)  # by site, the addresses that failed since one did not


class _HandBack(Exception):
    """The site may not be asked soon."""


class Lane:
    def __init__(self, site: str, pace: Pace, road: Road, tasks: asyncio.TaskGroup) -> None:
        self.site = site
        self.pace = pace
        self.pace.last_at = time.time() if pace.last_at is None else pace.last_at
        self.outstanding = 0  # tasks given, and not yet recorded
        self._road = road
        self._group = tasks
        self._asked_delay = 0.0  # by robots.txt
        self._waiting: deque[tuple[Task, float]] = deque()
        self._fetchers: set[asyncio.Task[None]] = set()
        self._gate = asyncio.Lock()
        self._reading_robots = asyncio.Lock()
        self._failed_at = 0.0
        self._answered_at = time.monotonic()

    def add(self, tasks: list[Task]) -> None:
        self.outstanding += len(tasks)
        self._waiting.extend((task, time.monotonic()) for task in tasks)
        self._fetchers = {fetcher for fetcher in self._fetchers if not fetcher.done()}
        wanted = 1 if self.pace.failures else self._road.connections_per_host
        for _ in range(min(wanted - len(self._fetchers), len(self._waiting))):
            self._fetchers.add(self._group.create_task(self._fetch_all()))

    @property
    def is_stalled(self) -> bool:
        return time.monotonic() - self._answered_at > STALE_SECONDS

    @property
    def _delay(self) -> float:
        return max(self._road.delay, self._asked_delay)

    def _wait(self) -> float:
        return max(self.pace.next_at, (self.pace.last_at or 0) + self._road.delay) - time.time()

    def _note_request(self, moment: float) -> None:
        self.pace.last_at = max(self.pace.last_at or 0, moment)
        self.pace.next_at = max(self.pace.next_at, moment + self._asked_delay)

    def close(self) -> None:
        for fetcher in self._fetchers:
            fetcher.cancel()

    async def _fetch_all(self) -> None:
        while self._waiting:
            task, since = self._waiting.popleft()
            try:
                if time.monotonic() - since > STALE_SECONDS:
                    raise _HandBack
                result = await self._fetch(task)
            except _HandBack:
                result = Visit(task.entry, "queued")
            self._answered_at = time.monotonic()
            await self._road.deliver(task.entry, result)

    async def _fetch(self, task: Task) -> Visit | Source:
        entry = task.entry
        refusal = await self._road.downloader.check(entry.url)
        if refusal and refusal.state == "private":
            return visits.read_answer(entry, refusal)
        rules = await self._rules(entry)
        self._asked_delay = min(rules.delay, robots.CACHE_SECONDS)  # after that, the file is read again
        self._note_request(self.pace.last_at or 0)
        if rule := rules.forbidding(entry.url):
            return Visit(entry, "robots", rule)
        answer, started = await self._get(entry.url, task.validators, any_type=entry.listing)
        if (
            isinstance(answer, Answer)
            and (detour := _session_detour(entry.url, answer))
            and not rules.forbidding(detour)
        ):
            cookies = "; ".join(line.partition(";")[0] for line in answer.headers.get("set-cookie", "").splitlines())
            answer, started = await self._get(detour, {"Cookie": cookies} if cookies else {}, insist=True)
        result = visits.read_answer(entry, answer)
        if isinstance(result, Visit) and result.tried:
            self._back_off(answer, started, entry.attempts, result.detail or "")
        elif started > self._failed_at:
            self.pace.failures, self.pace.trouble = 0, None
            del self._road.broken[self.site]
        return result

    async def _rules(self, entry: Entry) -> Robots:
        origin = origin_of(entry.url)
        async with self._reading_robots:
            if rules := self._road.robots.get(origin):
                return rules
            if self._failed_at:
                raise _HandBack
            answer, started = await self._get_robots(f"{origin}/robots.txt")
            rules = robots.from_answer(answer.status, answer.body) if isinstance(answer, Answer) else None
            if rules is None:
                cause = f"HTTP {answer.status}" if isinstance(answer, Answer) else answer.detail
                down = answer if isinstance(answer, NoAnswer) else Answer(503, answer.headers, b"")
                self._back_off(down, started, 0, f"robots.txt could not be read: {cause}")
                raise _HandBack
            self._road.robots[origin] = rules
            sitemaps = [url for written in rules.sitemaps if (url := normalize(written, entry.url))]
            self._road.announce(entry, sitemaps or [f"{origin}/sitemap.xml"])
            return rules

    async def _get_robots(self, url: str) -> tuple[Answer | NoAnswer, float]:
        for hop in range(robots.MAX_REDIRECTS + 1):
            answer, started = await self._get(url, {}, any_type=True, insist=hop > 0)
            if isinstance(answer, NoAnswer) or answer.status not in REDIRECTS:
                break
            target = normalize(answer.headers.get("location", ""), url)
            if target is None:
                break
            url = target
        return answer, started

    async def _get(
        self, url: str, headers: dict[str, str], *, any_type: bool = False, insist: bool = False
    ) -> tuple[Answer | NoAnswer, float]:
        """The answer, and when it was asked for. `insist` waits out a long delay, for a step that cannot be put off."""
        connections = self._road.downloader.connections
        async with self._gate:
            while True:
                wait = self._wait()
                if wait > max(LOOKAHEAD_SECONDS, self._delay if insist else 0) or self._is_resting(wait):
                    raise _HandBack
                if wait > 0:
                    await asyncio.sleep(wait)
                    continue
                await connections.acquire()
                if self._wait() <= 0:  # no failure came in meanwhile
                    break
                connections.release()
            if not self._road.is_leased():
                connections.release()
                raise _HandBack
            self._note_request(started := time.time())
        try:
            return await self._road.downloader.get(url, headers, any_type=any_type), started
        finally:
            connections.release()
            # The request left some time after `started`, and before now. The site counts its delay from then.
            self._note_request(min(time.time(), started + min(MAX_TRANSIT_SECONDS, self._delay / 2)))

    def _is_resting(self, wait: float) -> bool:
        return wait > 0 and bool(self._failed_at)

    def _back_off(self, answer: Answer | NoAnswer, started: float, attempts: int, trouble: str) -> None:
        now = time.time()
        status, asked = (
            (answer.status, answer.headers.get("retry-after")) if isinstance(answer, Answer) else (None, None)
        )
        if not attempts:
            self._road.broken[self.site] += 1
        if started > self._failed_at:  # requests that were under way together fail as one
            self.pace.failures = politeness.failures_after(
                self.pace.failures, attempts, status, self._road.broken[self.site]
            )
        pause = politeness.pause_after(max(self.pace.failures, attempts + 1), min(self._delay, 30), asked, now)
        self.pace.next_at = max(self.pace.next_at, now + pause)
        self.pace.trouble = trouble
        self._failed_at = now

    def room(self) -> int:
        """How many more tasks it can use soon. After a failure none, so that the site is released and rests."""
        if self._failed_at or self._wait() > LOOKAHEAD_SECONDS:
            return 0
        return max(0, capacity(self._delay, self._road.connections_per_host) - self.outstanding)


def capacity(delay: float, connections: int) -> int:
    """Enough tasks to keep a site busy while earlier pages are parsed and recorded."""
    return min(max(12 * connections, 48), math.ceil(1 / delay) + 1 if delay else 256)


def _session_detour(url: str, answer: Answer) -> str | None:
    """The target of a redirect to the same page, which only starts a session, by a parameter or a cookie."""
    location = answer.headers.get("location", "")
    if answer.status in REDIRECTS and normalize(location, url) == url:
        return join_url(url, location).partition("#")[0]
    return None
