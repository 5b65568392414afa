"""The results page beside the JSON route, over HTTP, on a folder of HTML pages.

python -m benchmarks.results_page FOLDER
"""

import argparse
import random
import re
import secrets
import statistics
import tempfile
from collections.abc import Sequence
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode

from benchmarks.support import Scenthound

BASE = "https://manual.test/"
CATEGORIES = 3
EXAMPLES = 10
QUERIES = 200
ROUNDS = 5
TOKEN = secrets.token_hex()
ROUTES = {"JSON": "/api/search", "page": "/"}


def teach(scenthound: Scenthound, urls: list[str]) -> list[str]:
    """Make a category of each of the commonest starts of a file name, such as `sql-`, and return their names."""
    families: dict[str, list[str]] = {}
    for url in urls:
        families.setdefault(re.split(r"\W", url.rpartition("/")[2])[0], []).append(url)
    names = sorted(families, key=lambda name: -len(families[name]))[:CATEGORIES]
    for name in names:
        scenthound(
            "category", "add", name, *random.Random(0).sample(families[name], min(EXAMPLES, len(families[name])))
        )
    return names


def queries_from(titles: list[str]) -> list[str]:
    dice = random.Random(0)
    worded = [words for title in titles if (words := re.findall(r"[a-z]{3,}", title.lower()))]
    return [" ".join(words[: dice.randint(1, 3)]) for words in dice.choices(worded, k=QUERIES)]


def time_routes(address: str, searches: Sequence[dict[str, str]]) -> dict[str, list[float]]:
    """The server's CPU milliseconds for one search, by route and round. A busy machine distorts waiting time more."""
    connection = HTTPConnection(address.removeprefix("http://"))

    def get(path: str, **headers: str) -> bytes:
        connection.request("GET", path, headers=headers)
        response = connection.getresponse()
        if response.status != 200:
            raise RuntimeError(f"{path} answered {response.status}")
        return response.read()

    def cpu_seconds() -> float:
        metrics = get("/metrics", Authorization=f"Bearer {TOKEN}")
        return float(re.findall(rb"(?m)^process_cpu_seconds_total (\S+)", metrics)[0])

    spent: dict[str, list[float]] = {name: [] for name in ROUTES}
    for _ in range(ROUNDS):
        for name, path in ROUTES.items():
            before = cpu_seconds()
            for search in searches:
                get(f"{path}?{urlencode(search)}")
            spent[name].append(1000 * (cpu_seconds() - before) / len(searches))
    return spent


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    with tempfile.TemporaryDirectory() as scratch:
        scenthound = Scenthound(Path(scratch), token=TOKEN)
        scenthound("import", folder, "--base-url", BASE)
        pages = sorted(scenthound.export(), key=lambda page: page["url"])
        names = teach(scenthound, [page["url"] for page in pages])
        plain = [{"q": query} for query in queries_from([page["title"] for page in pages])]
        kinds = {"all pages": plain, "one category": [search | {"category": names[0]} for search in plain]}
        print(f"{len(pages):,} pages, {QUERIES} queries. CPU milliseconds a search, in the median round:\n")
        print("| Engine | Search in | JSON | Page | Ratio |\n|---|---|---|---|---|")
        for engine in ("whoosh", "tantivy"):
            scenthound("reindex", "--engine", engine)
            with scenthound.serve() as address:
                for kind, searches in kinds.items():
                    json, page = map(statistics.median, time_routes(address, searches).values())
                    print(f"| {engine} | {kind} | {json:.1f} | {page:.1f} | {page / json:.2f} |", flush=True)


if __name__ == "__main__":
    main()
