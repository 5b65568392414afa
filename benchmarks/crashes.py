"""Kill a crawl, an import, a training and a reindex at random moments, run each again, and compare the outcomes.

Usage: python -m benchmarks.crashes MANUALS [--kills 20]
"""

import argparse
import random
import shutil
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks.support import FAST, Scenthound, nginx
from operations.collection import Collection
from operations.settings import Settings
from search_api.searcher import Searcher, SearchRequest

MANUAL = "git-doc/usr/share/doc/git-doc"


def outcome(scenthound: Scenthound) -> tuple[list[object], list[str], dict[str, int]]:
    """The store's pages with their categories, and the index's."""
    stored = sorted(
        (page["url"], page["text"], [each["name"] for each in page["categories"]]) for page in scenthound.export()
    )
    collection = Collection(Settings(data=scenthound.folder))
    searcher = Searcher(collection)
    first = searcher.search(SearchRequest(limit=100))
    hits = [
        hit.url
        for start in range(0, first.total, 100)
        for hit in searcher.search(SearchRequest(limit=100, offset=start)).hits
    ]
    collection.close()
    return stored, sorted(hits), {facet.name: facet.count for facet in first.facets.categories}


def kill_after(scenthound: Scenthound, command: list[object], seconds: float) -> bool:
    """Kills the command and all its children at once. False if it was over by then."""
    quiet = subprocess.DEVNULL
    process = psutil.Popen([*scenthound.command, *map(str, command)], env=scenthound.env, stdout=quiet, stderr=quiet)
    with suppress(psutil.TimeoutExpired):
        process.wait(seconds)
        return False
    for each in [*process.children(recursive=True), process]:
        with suppress(psutil.NoSuchProcess):
            each.kill()
    process.wait()
    return True


def trial(name: str, command: list[object], start: Path, kills: int) -> Path:
    """Returns the collection of the undisturbed run."""

    def fresh(suffix: str) -> Scenthound:
        folder = start.with_name(f"{name}-{suffix}")
        shutil.rmtree(folder, ignore_errors=True)
        return Scenthound(shutil.copytree(start, folder))

    calm = fresh("calm")
    seconds = calm(*command).seconds
    expected = outcome(calm)
    chance = random.Random(0)
    results: list[bool] = []
    while len(results) < kills:
        scenthound = fresh("killed")
        if kill_after(scenthound, command, chance.uniform(0.1, 1) * seconds):
            scenthound(*command)
            results.append(outcome(scenthound) == expected)
    print(f"{name}: {sum(results)} of {kills} ended with the same {len(expected[0])} pages", flush=True)
    return calm.folder


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manuals", type=Path)
    parser.add_argument("--kills", type=int, default=20)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, nginx(args.manuals / MANUAL) as site:
        empty = Path(scratch, "empty")
        empty.mkdir()
        examples = [
            f"{site}/git-{name}.html" for name in ("add", "commit", "log", "push", "merge", "tag", "diff", "rm")
        ]
        crawled = trial("crawl", ["crawl", f"{site}/git.html", *FAST], empty, args.kills)
        trial("import", ["import", args.manuals / MANUAL], empty, args.kills)
        trained = trial("training", ["category", "add", "commands", *examples], crawled, args.kills)
        trial("reindex", ["reindex"], trained, args.kills)
