"""Each feature through each interface that offers it, on one corpus and one engine."""

import json
import shutil
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import cycle
from pathlib import Path
from statistics import median
from typing import NamedTuple, TypeVar

from benchmarks.speed.client import serve
from benchmarks.speed.corpus import BASE_URL, CRAWL, Corpus, Query, draw_queries, examples_by_category
from benchmarks.speed.in_python import median_seconds
from benchmarks.support import Measured, Scenthound, measure, nginx, watching_memory
from scenthound import SearchEngine

T = TypeVar("T")

COMMANDS = 5
REQUESTS = 200


class Timing(NamedTuple):
    feature: str
    interface: str
    seconds: float  # the median, where it was done several times
    samples_mb: list[float]


def time_features(corpus: Corpus, scenthound: Scenthound, scratch: Path) -> Iterator[Timing]:
    """Leaves `scenthound` with the corpus and its categories."""
    yield _commands("import", [scenthound("import", corpus.pages, "--base-url", BASE_URL)])
    examples = examples_by_category(scenthound.export())
    *by_command, by_http = examples
    yield _commands("train", [scenthound("category", "add", name, *examples[name]) for name in by_command])
    yield _commands("relabel", [scenthound("category", "train", by_command[0])])
    with serve(scenthound) as (client, pid):
        body = {"name": by_http, "examples": examples[by_http]}
        yield _requests("train", pid, lambda path: client.run_job(path, body), ["/api/categories"])
        yield _requests("relabel", pid, client.run_job, [f"/api/trainings/{by_command[0]}"])
        yield _requests("reindex", pid, client.run_job, ["/api/reindex"])
        yield _requests("export", pid, lambda path: client.send("GET", path), ["/api/export"])
    yield _commands("reindex", [scenthound("reindex")])
    yield _commands("export", [scenthound("export")])
    yield _commands("backup", [scenthound("backup", scratch / "backup")])
    (scratch / "backup").unlink()

    with SearchEngine(scenthound.folder) as engine:
        queries = draw_queries(scenthound.export(), REQUESTS, seed=1)
        # A page that was drawn may be a copy, which has no id of its own in search.
        hits = [hit.id for each in queries for hit in engine.search(each.words, limit=1).hits]
    queries = [each._replace(page_id=page_id) for each, page_id in zip(queries, cycle(hits))]
    yield from _ask_by_command(scenthound, queries[:COMMANDS])
    yield from _ask_by_http(scenthound, queries)
    yield from _ask_in_python(scenthound, queries, examples[by_http], scratch)
    yield from _crawl(corpus, Scenthound(scratch / "crawled", engine=scenthound.env["SCENTHOUND_ENGINE"]))


def _ask_by_command(scenthound: Scenthound, queries: list[Query]) -> Iterator[Timing]:
    yield _commands("start-up", [scenthound("status") for _ in queries])
    yield _commands("search", [scenthound("search", each.words, "--category", each.category) for each in queries])
    yield _commands("browse", [scenthound("search", "--category", each.category) for each in queries])
    yield _commands("classify", [scenthound("classify", each.url) for each in queries])


def _ask_by_http(scenthound: Scenthound, queries: list[Query]) -> Iterator[Timing]:
    start = time.perf_counter()
    with serve(scenthound) as (client, pid):
        with watching_memory(pid) as samples:
            client.get("/api/search", q=queries[0].words)
            seconds = time.perf_counter() - start
        yield Timing("start-up", "HTTP", seconds, samples)
        asks: dict[str, Callable[[Query], object]] = {
            "search": lambda each: client.get("/api/search", q=each.words, category=each.category),
            "browse": lambda each: client.get("/api/search", category=each.category, offset=each.page_id % 100),
            "suggest": lambda each: client.get("/api/suggest", q=each.words[:-2] or each.words),
            "similar": lambda each: client.get(f"/api/pages/{each.page_id}/similar"),
            "classify": lambda each: client.post("/api/classify", {"url": each.url}),
        }
        for feature, ask in asks.items():
            yield _requests(feature, pid, ask, queries)


def _ask_in_python(
    scenthound: Scenthound, queries: list[Query], examples: list[str], scratch: Path
) -> Iterator[Timing]:
    """Each feature in a fresh process, so that the memory is its own."""
    pages = scratch / "pages.jsonl"
    pages.write_text(scenthound("export").stdout)
    task = scratch / "task.json"
    task.write_text(json.dumps({"queries": queries, "examples": examples, "pages": str(pages)}))
    for part in ("start-up", "search", "browse", "suggest", "similar", "estimator"):
        run = measure([sys.executable, "-m", "benchmarks.speed.in_python", task, part], scenthound.env)
        for feature, seconds in json.loads(run.stdout).items():
            yield Timing(feature, "Python", seconds, run.samples_mb)


def _crawl(corpus: Corpus, scenthound: Scenthound) -> Iterator[Timing]:
    with nginx(corpus.folder) as site:
        options = [word for name, value in CRAWL.items() for word in (f"--{name.replace('_', '-')}", value)]
        yield _commands("crawl", [scenthound("crawl", f"{site}/start.html", *options)])
        shutil.rmtree(scenthound.folder)
        with serve(scenthound) as (client, pid):
            plan = {"seeds": [f"{site}/start.html"], **CRAWL}
            yield _requests("crawl", pid, lambda path: client.run_job(path, plan), ["/api/crawls"])
        shutil.rmtree(scenthound.folder)


def _commands(feature: str, runs: list[Measured]) -> Timing:
    return Timing(
        feature, "command", median(run.seconds for run in runs), [mb for run in runs for mb in run.samples_mb]
    )


def _requests(feature: str, pid: int, ask: Callable[[T], object], arguments: Sequence[T]) -> Timing:
    with watching_memory(pid) as samples:
        seconds = median_seconds(ask, arguments)
    return Timing(feature, "HTTP", seconds, samples)
