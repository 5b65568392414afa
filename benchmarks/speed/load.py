"""Many clients search while a crawl, trainings and reindexings run without a pause."""

import random
import threading
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from statistics import median, quantiles

import psutil

from benchmarks.speed.client import Client, serve
from benchmarks.speed.corpus import CRAWL, Corpus, Query, draw_queries
from benchmarks.support import Scenthound, memory_mb, nginx

CLIENTS = 32
IDLE_SECONDS = 20
PARTS = 10
ACTIVE = ("queued", "running")


def run_load(scenthound: Scenthound, corpus: Corpus, seconds: float) -> None:
    """`corpus` is crawled into the collection, and again with --refresh whenever that ends."""
    queries = draw_queries(scenthound.export(), 5000, seed=4)
    log = scenthound.folder / "server.log"
    with log.open("w") as stream, serve(scenthound, stream) as (operator, pid), nginx(corpus.folder) as site:
        _report("Idle", *_search(operator.address, queries, lambda: time.sleep(IDLE_SECONDS)))
        plan = {"seeds": [f"{site}/start.html"], "refresh": True, **CRAWL}
        jobs = {"/api/crawls": plan, f"/api/trainings/{queries[0].category}": None, "/api/reindex": None}
        running: dict[str, int] = {}
        memory: list[tuple[float, float]] = []

        def work() -> None:
            start = time.monotonic()
            while (elapsed := time.monotonic() - start) < seconds:
                for path, body in jobs.items():
                    if path not in running or operator.get(f"/api/jobs/{running[path]}")["state"] not in ACTIVE:
                        running[path] = operator.post(path, body)["id"]
                if elapsed >= len(memory) * seconds / PARTS:
                    memory.append((psutil.Process(pid).memory_full_info().uss / 2**20, memory_mb(pid)))
                time.sleep(1)

        _report("Beside the jobs", *_search(operator.address, queries, work))
        print("Jobs:", dict(Counter(f"{job['kind']} {job['state']}" for job in operator.get("/api/jobs", limit=1000))))
        print(f"Pages at the end: {operator.get('/api/status')['pages']:,}")
        print("MB through the run, the server alone:", ", ".join(f"{own:.0f}" for own, _ in memory))
        print("With its worker and jobs:", ", ".join(f"{family:.0f}" for _, family in memory))
    faults = [line for line in log.read_text().splitlines() if not line.startswith("Serving") and '"info"' not in line]
    print(
        f"Warnings and errors in the log of the server, its worker and its jobs: {len(faults)}", *faults[:5], sep="\n"
    )


def _search(address: str, queries: list[Query], meanwhile: Callable[[], None]) -> tuple[list[float], list[str], float]:
    """Each answer's seconds, the failures, and how long it all took. A client asks again as soon as it is answered."""
    done = threading.Event()
    times: list[float] = []
    failures: list[str] = []

    def visit(seed: int) -> None:
        chance = random.Random(seed)
        with closing(Client(address)) as client:
            while not done.is_set():
                query, start = chance.choice(queries), time.perf_counter()
                try:
                    client.get("/api/search", q=query.words, category=query.category)
                except (RuntimeError, OSError) as error:
                    failures.append(repr(error))
                    client.close()
                times.append(time.perf_counter() - start)

    began = time.monotonic()
    with ThreadPoolExecutor(CLIENTS) as threads:
        visitors = [threads.submit(visit, seed) for seed in range(CLIENTS)]
        try:
            meanwhile()
        finally:
            done.set()
    for visitor in visitors:
        visitor.result()
    return times, failures, time.monotonic() - began


def _report(name: str, times: list[float], failures: list[str], seconds: float) -> None:
    middle, high = 1000 * median(times), 1000 * quantiles(times, n=20)[-1]
    print(
        f"{name}: {len(times):,} searches, {len(times) / seconds:.0f} a second, {len(failures)} not 200; "
        f"median {middle:.0f} ms, 95th percentile {high:.0f} ms, slowest {1000 * max(times):,.0f} ms",
        *failures[:5],
        sep="\n",
        flush=True,
    )
