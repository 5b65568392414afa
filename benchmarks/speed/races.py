"""Scenthound beside its peers, on the same pages in the same run."""

import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import closing
from itertools import takewhile
from pathlib import Path
from statistics import median, quantiles
from typing import Any, NamedTuple

from benchmarks.speed.client import Client, serve
from benchmarks.speed.corpus import draw_queries
from benchmarks.speed.crawl_peers import PEERS
from benchmarks.speed.search_peers import Ask, opensearch, plain_whoosh
from benchmarks.support import TO_THE_END, Scenthound, measure, nginx
from scenthound import SearchEngine

# Linked sites that are crawled to their end, so that every crawler fetches the same pages.
SITES = [
    [  # the crawler was profiled on these
        "postgresql-doc-15/usr/share/doc/postgresql-doc-15/html",
        "python3.11-doc/usr/share/doc/python3.11/html",
        "python-django-doc/usr/share/doc/python-django-doc/html",
    ],
    [
        "gimp-help-en/usr/share/gimp/2.0/help/en",
        "python-sklearn-doc/usr/share/doc/python-sklearn-doc/html",
        "sqlite3-doc/usr/share/doc/sqlite3",
    ],
]
QUERIES = 500
RACE_SECONDS = 300  # OpenSearch can take seconds to highlight one long page
COLD_STARTS = 9


class Race(NamedTuple):
    work: str
    peer: str
    seconds: float
    peers_seconds: float


def crawl(manuals: Path, sites: list[str], scratch: Path) -> Iterator[Race]:
    with nginx(manuals) as address:
        seeds = [f"{address}/{site}/index.html" for site in sites]
        ours = {}
        for engine in ("whoosh", "tantivy"):
            scenthound = Scenthound(scratch / f"race-{engine}", engine=engine)
            seconds = scenthound("crawl", *seeds, *TO_THE_END).seconds
            ours[f"Crawl of {scenthound.json('status')['pages']:,} pages until searchable, {engine}"] = seconds
            shutil.rmtree(scenthound.folder)
        for peer in PEERS:
            run = measure([sys.executable, "-m", "benchmarks.speed.crawl_peers", peer, *seeds])
            for work, seconds in ours.items():
                yield Race(work, f"{peer}, {int(run.stdout):,} pages", seconds, run.seconds)


def cold_search(scenthound: Scenthound, engine: str) -> Iterator[Race]:
    peer = [sys.executable, "-c", "import scrapy, sklearn.svm"]
    queries = draw_queries(scenthound.export(), COLD_STARTS, seed=2)
    rounds = [(scenthound("search", each.words).seconds, measure(peer).seconds) for each in queries]
    yield Race(f"Cold search, {engine}", peer[-1], *map(median, zip(*rounds, strict=True)))


def whoosh_in_process(scenthound: Scenthound, scratch: Path) -> Iterator[Race]:
    pages = scenthound.export()
    (scratch / "plain-whoosh").mkdir()
    with SearchEngine(scenthound.folder) as engine, plain_whoosh(pages, scratch / "plain-whoosh") as peer:
        times = _take_turns(lambda words, category: len(engine.search(words, category).hits), peer, pages, warm_up=20)
    yield from _search_races(f"Search in process, whoosh, {len(pages):,} pages", "Whoosh as its manual shows", times)


def tantivy_by_http(scenthound: Scenthound, peer_address: str) -> Iterator[Race]:
    pages = scenthound.export()
    with (
        opensearch(pages, peer_address) as peer,
        serve(scenthound) as (operator, _),
        closing(Client(operator.address)) as visitor,
    ):

        def ask(words: str, category: str) -> int:
            return len(visitor.get("/api/search", q=words, category=category)["hits"])

        times = _take_turns(ask, peer, pages, warm_up=1500)  # the JVM compiles OpenSearch as it runs
    yield from _search_races(f"Search by HTTP, tantivy, {len(pages):,} pages", "OpenSearch", times)


def _take_turns(ours: Ask, peer: Ask, pages: list[dict[str, Any]], warm_up: int) -> list[list[float]]:
    """Each query goes to one and then the other, so that both meet the same noise."""
    times: list[list[float]] = [[], []]
    answered = [0, 0]
    deadline = time.monotonic() + RACE_SECONDS
    for query in takewhile(lambda _: time.monotonic() < deadline, draw_queries(pages, warm_up + QUERIES, seed=3)):
        for side, ask in enumerate((ours, peer)):
            start = time.perf_counter()
            answered[side] += ask(query.words, query.category) > 0
            times[side].append(time.perf_counter() - start)
    if min(answered) < 0.9 * len(times[0]):
        raise RuntimeError(f"Of {len(times[0])} queries, the two sides found pages for only {answered}")
    return [side[warm_up:] for side in times]


def _search_races(work: str, peer: str, times: list[list[float]]) -> Iterator[Race]:
    yield Race(f"{work}: median", peer, *map(median, times))
    yield Race(f"{work}: 95th percentile", peer, *(quantiles(side, n=20)[-1] for side in times))
