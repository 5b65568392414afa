"""Search with a filter, counts and snippets, beside its peers; and the cost of indexing and of a cold start.

python -m benchmarks.search_speed MANUALS_FOLDER [--opensearch URL] [--keep FOLDER]
"""

import argparse
import random
import re
import sys
import tempfile
import time
from itertools import takewhile
from pathlib import Path
from statistics import median, quantiles
from typing import Any
from urllib.parse import urlencode

from benchmarks.search_corpus import SMALL, build
from benchmarks.search_peers import Ask, json_client, opensearch, plain_whoosh
from benchmarks.support import Scenthound, measure
from operations.collection import Collection
from operations.settings import Settings
from search_api.results import SearchRequest
from search_api.searcher import Searcher

QUERIES = 300
RACE_SECONDS = 600  # OpenSearch can take seconds to highlight one long page


def draw_queries(pages: list[dict[str, Any]], count: int) -> list[tuple[str, str]]:
    """One to three neighbouring words of a page, with one of its categories. No query comes twice."""
    chance = random.Random(0)
    labelled = [page for page in pages if page["categories"]]
    queries: dict[str, str] = {}
    while len(queries) < count:
        page = chance.choice(labelled)
        if words := re.findall(r"[a-z]+", page["text"].lower()):
            start = chance.randrange(len(words))
            queries[" ".join(words[start : start + chance.randint(1, 3)])] = page["categories"][0]["name"]
    return list(queries.items())


def race(contestants: dict[str, Ask], pages: list[dict[str, Any]], warm_up: int) -> None:
    """The two take turns at each query, so that both meet the same noise."""
    queries = draw_queries(pages, warm_up + QUERIES)
    random.Random(0).shuffle(queries)
    times: dict[str, list[float]] = {name: [] for name in contestants}
    answered = dict.fromkeys(contestants, 0)
    deadline = time.monotonic() + RACE_SECONDS
    for words, category in takewhile(lambda _: time.monotonic() < deadline, queries):
        for name, ask in contestants.items():
            start = time.perf_counter()
            answered[name] += ask(words, category) > 0
            times[name].append(1000 * (time.perf_counter() - start))
    figures = [(median(each[warm_up:]), quantiles(each[warm_up:], n=20)[-1]) for each in times.values()]
    for name, (middle, high) in zip(times, figures, strict=True):
        share = answered[name] / len(times[name])
        print(f"{name}, {len(pages):,} pages: median {middle:.1f} ms, 95th {high:.1f} ms; hits for {share:.0%}")
    print(f"  ratios: {figures[1][0] / figures[0][0]:.1f} and {figures[1][1] / figures[0][1]:.1f}", end="")
    print(f", over {len(times[name]) - warm_up} queries")


def reindex(scenthound: Scenthound, engine: str) -> None:
    run = scenthound("reindex", "--engine", engine)
    pages = scenthound.json("search")["total"]
    megabytes = sum(path.stat().st_size for path in (scenthound.folder / "index").rglob("*")) / 2**20
    print(
        f"reindex, {engine}: {pages:,} pages, {pages / run.seconds:.0f} a second, {run.peak_mb:.0f} MB peak,", end=" "
    )
    print(f"{megabytes:.0f} MB on disk")


def cold_start(scenthound: Scenthound, engine: str) -> None:
    peer = [sys.executable, "-c", "import scrapy, sklearn.svm"]
    rounds = [(scenthound("search", "create index").seconds, measure(peer).seconds) for _ in range(7)]
    ours, theirs = map(median, zip(*rounds, strict=True))
    print(f"cold search, {engine}: {ours:.2f} s; importing Scrapy and scikit-learn: {theirs:.2f} s")


def whoosh_in_process(scenthound: Scenthound, scratch: Path) -> None:
    pages = scenthound.export()
    searcher = Searcher(Collection(Settings(data=scenthound.folder)))

    def ask(words: str, category: str) -> int:
        return len(searcher.search(SearchRequest(words, [category])).hits)

    with plain_whoosh(pages, scratch) as peer:
        race({"Scenthound on Whoosh": ask, "Whoosh as its manual shows": peer}, pages, warm_up=10)


def tantivy_by_http(scenthound: Scenthound, peer_address: str) -> None:
    pages = scenthound.export()
    with opensearch(pages, peer_address) as peer, scenthound.serve() as address, json_client(address) as call:

        def ask(words: str, category: str) -> int:
            return len(call("GET", f"/api/search?{urlencode({'q': words, 'category': category})}")["hits"])

        # The JVM compiles OpenSearch as it runs, so it needs a long warm-up.
        race({"Scenthound on Tantivy": ask, "OpenSearch": peer}, pages, warm_up=1000)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manuals", type=Path)
    parser.add_argument("--opensearch", help="the address of a scratch OpenSearch server, without TLS")
    parser.add_argument("--keep", type=Path, help="keep the collections in this folder, and use them again")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        small, large = (Scenthound(Path(options.keep or scratch, name)) for name in ("small", "large"))
        build(small, [options.manuals / name for name in SMALL])
        build(large, sorted(options.manuals.iterdir()))
        for engine in ("tantivy", "whoosh"):
            reindex(small, engine)
            cold_start(small, engine)
        whoosh_in_process(small, Path(scratch))
        for engine in ("whoosh", "tantivy"):
            reindex(large, engine)
        if options.opensearch:
            tantivy_by_http(large, options.opensearch)


if __name__ == "__main__":
    main()
