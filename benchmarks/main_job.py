"""The main job on the PostgreSQL manual: crawl it, learn its SQL reference from ten pages, search within that.
Then the same while it is served, from ten well-known commands.

Usage: python -m benchmarks.main_job MANUALS
"""

import argparse
import random
import tempfile
import time
from pathlib import Path
from statistics import mean

import httpx

from benchmarks.support import FAST, Scenthound, f1, nginx

MANUAL = "postgresql-doc-15/usr/share/doc/postgresql-doc-15/html"


def learn_and_search(scenthound: Scenthound, site: str) -> None:
    crawl = scenthound("crawl", f"{site}/index.html", *FAST)
    urls = [page["url"] for page in scenthound.export()]
    print(f"Crawl: {len(urls)} pages, {len(urls) / crawl.seconds:.0f} a second, {crawl.peak_mb:.0f} MB")
    wanted = sorted(url for url in urls if url.rpartition("/")[2].startswith("sql-"))
    scores = []
    for seed in range(3):
        examples = random.Random(seed).sample(wanted, 10)
        training = scenthound("category", "add", "sql", *examples)
        found = {page["url"] for page in scenthound.export("--category", "sql")}
        scores.append(f1(found.difference(examples), set(wanted).difference(examples)))
        titles = [hit["title"] for hit in scenthound.json("search", "index", "--category", "sql")["hits"]]
        cost = f"{training.seconds:.1f} s, {training.peak_mb:.0f} MB"
        place = titles.index("CREATE INDEX") + 1 if "CREATE INDEX" in titles else "over 10"
        print(f"Seed {seed}: F1 {scores[-1]:.1f}, {cost}, CREATE INDEX at {place}")
        scenthound("category", "remove", "sql")
    print(f"Mean F1 {mean(scores):.1f}")


def crawl_while_serving(scenthound: Scenthound, site: str) -> None:
    with (
        scenthound.serve() as address,
        httpx.Client(base_url=address, headers={"Authorization": "Bearer benchmark"}) as api,
    ):
        start = time.perf_counter()
        job = api.post("/api/crawls", json={"seeds": [f"{site}/index.html"], "delay": 0.03}).json()["id"]

        def report(event: str, **query: str) -> None:
            total = api.get("/api/search", params=query).json()["total"]
            state = api.get(f"/api/crawls/{job}").json()["state"]
            print(f"{time.perf_counter() - start:5.1f} s  {event}: {total} pages found, the crawl is {state}")

        while not api.get("/api/search").json()["total"]:
            time.sleep(0.1)
        report("first results")
        names = "select insert update delete createtable createindex altertable dropview grant vacuum"
        scenthound("category", "add", "sql", *(f"{site}/sql-{name}.html" for name in names.split()))
        report("category added", category="sql")
        while api.get(f"/api/crawls/{job}").json()["state"] == "running":
            time.sleep(0.5)
        report("end", category="sql")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manuals", type=Path)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, nginx(args.manuals / MANUAL) as site:
        learn_and_search(Scenthound(Path(folder, "one")), site)
        crawl_while_serving(Scenthound(Path(folder, "two"), token="benchmark"), site)
