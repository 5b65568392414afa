"""The Scrapy spider. Its event loop only fetches; parsing and the database run beside it."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Any

from cachetools import TTLCache
from scrapy import Spider
from scrapy.crawler import AsyncCrawlerProcess

from crawler import robots, visits
from crawler.crawl import Crawl
from crawler.dispatch import MAX_UNDER_WAY, Capacity, Work
from crawler.downloader import Downloader, scrapy_settings
from crawler.lane import Lane, Road, capacity
from crawler.ledger import Batch, Ledger
from crawler.parser_pool import BATCH_BYTES, BATCH_PAGES, PROCESSES, ParserPool
from crawler.visits import Visit
from preprocessor.page import Source
from store.frontier import Entry
from store.jobs import LEASE_SECONDS

GATHER_SECONDS = 0.05  # visits wait this long for company, since a transaction has a fixed cost
IDLE_SECONDS = 0.25
MAX_UNPARSED_BYTES = 8 << 20


def run_spider(crawl: Crawl) -> None:
    """Crawl until the job's end or until it is stopped. Twisted allows this once in a process."""
    ledger = Ledger(crawl)
    ledger.prepare()
    logging.getLogger("scrapy").addHandler(logging.NullHandler())
    logging.getLogger("scrapy").propagate = False  # every failure is recorded in the frontier instead
    errors: list[BaseException] = []
    with ParserPool() as pool:
        process = AsyncCrawlerProcess(scrapy_settings(crawl.settings))
        task = process.crawl(FrontierSpider, crawl, ledger, pool, errors)
        process.start(install_signal_handlers=False)
    task.result()
    if errors:
        raise errors[0]


class FrontierSpider(Spider):
    name = "scenthound"

    def __init__(self, crawl: Crawl, ledger: Ledger, pool: ParserPool, errors: list[BaseException]) -> None:
        super().__init__()
        self._crawl = crawl
        self._ledger = ledger
        self._pool = pool
        self._errors = errors
        self._lanes: dict[str, Lane] = {}
        self._visits: list[Visit] = []
        self._sitemaps: list[tuple[Entry, list[str]]] = []
        self._unparsed: asyncio.Queue[tuple[Entry, Source]] = asyncio.Queue()
        self._unparsed_bytes = 0
        self._has_room = asyncio.Event()
        self._all_back = asyncio.Event()
        self._renewed_at = 0.0

    async def start(self) -> AsyncIterator[Any]:
        try:
            async with asyncio.TaskGroup() as group:
                parsers = [group.create_task(self._parse_forever()) for _ in range(PROCESSES)]
                await self._run(group)
                for parser in parsers:
                    parser.cancel()
        except BaseExceptionGroup as errors:
            self._errors += errors.exceptions
        return
        yield  # Scrapy wants a generator; requests go straight to its downloader, each in its site's turn

    async def _run(self, group: asyncio.TaskGroup) -> None:
        crawl = self._crawl
        downloader = Downloader(self.crawler, crawl.plan, crawl.settings)
        cache: TTLCache[str, robots.Robots] = TTLCache(5000, robots.CACHE_SECONDS)
        road = Road(
            downloader, crawl.delay, crawl.connections_per_host, cache, self._is_leased, self._deliver, self._announce
        )
        while not crawl.hold.stopping.is_set():
            work = await asyncio.to_thread(self._ledger.exchange, self._batch(leaving=False))
            self._renewed_at = time.monotonic()
            if work.is_over:
                break
            self._hand_out(work, road, group)
            await self._gather()
        for lane in self._lanes.values():
            lane.close()
        await self._unparsed.join()
        await asyncio.to_thread(self._ledger.exchange, self._batch(leaving=True))

    def _batch(self, leaving: bool) -> Batch:
        done, self._visits = self._visits, []
        sitemaps, self._sitemaps = self._sitemaps, []
        for visit in done:
            self._lanes[visit.entry.site].outstanding -= 1
        idle = [site for site, lane in self._lanes.items() if leaving or not lane.outstanding]
        released = {site: self._lanes.pop(site).pace for site in idle}
        room = Capacity(
            {site: lane.room() for site, lane in self._lanes.items()},
            capacity(self._crawl.delay, self._crawl.connections_per_host),
            MAX_UNDER_WAY - self._outstanding(),
            frozenset(site for site, lane in self._lanes.items() if lane.is_stalled),
        )
        return Batch(done, sitemaps, released, None if leaving else room)

    def _hand_out(self, work: Work, road: Road, group: asyncio.TaskGroup) -> None:
        self._lanes |= {site: Lane(site, pace, road, group) for site, pace in work.paces.items()}
        for site, tasks in work.tasks.items():
            self._lanes[site].add(tasks)
        for visit in work.visits:
            self._lanes[visit.entry.site].outstanding += 1
        self._visits += work.visits

    async def _gather(self) -> None:
        if self._visits and len(self._visits) == self._outstanding():
            return
        self._all_back.clear()
        for _ in range(round(IDLE_SECONDS / GATHER_SECONDS)):
            with suppress(TimeoutError):
                await asyncio.wait_for(self._all_back.wait(), GATHER_SECONDS)
            if self._visits:
                return

    def _outstanding(self) -> int:
        return sum(lane.outstanding for lane in self._lanes.values())

    def _is_leased(self) -> bool:
        return time.monotonic() - self._renewed_at < LEASE_SECONDS / 2

    def _announce(self, entry: Entry, sitemaps: list[str]) -> None:
        self._sitemaps.append((entry, sitemaps))

    async def _deliver(self, entry: Entry, result: Visit | Source) -> None:
        if isinstance(result, Visit):
            self._finish([result])
            return
        self._unparsed.put_nowait((entry, result))
        self._unparsed_bytes += len(result.body)
        while self._unparsed_bytes > MAX_UNPARSED_BYTES:
            self._has_room.clear()
            await self._has_room.wait()

    def _finish(self, done: list[Visit]) -> None:
        self._visits += done
        if len(self._visits) == self._outstanding():
            self._all_back.set()

    async def _parse_forever(self) -> None:
        while True:
            batch = [await self._unparsed.get()]
            size = len(batch[0][1].body)
            while len(batch) < BATCH_PAGES and size < BATCH_BYTES and not self._unparsed.empty():
                batch.append(self._unparsed.get_nowait())
                size += len(batch[-1][1].body)
            parsed = await asyncio.wrap_future(self._pool.submit([source for _, source in batch], listings=True))
            self._finish([visits.read_parsed(entry, result) for (entry, _), result in zip(batch, parsed, strict=True)])
            self._unparsed_bytes -= size
            for _ in batch:
                self._unparsed.task_done()
            self._has_room.set()
