"""How much steering slows a crawl: the same manuals with no category, with one, and focused on it.

Usage: python -m benchmarks.focus_pace MANUALS
"""

import random
import sys
import tempfile
from pathlib import Path

from benchmarks.speed.races import SITES
from benchmarks.support import TO_THE_END, Scenthound, nginx


def crawl(name: str, scenthound: Scenthound, *args: object) -> float:
    """Prints the figures, and returns the pages a second."""
    before = scenthound.json("status")["pages"]
    run = scenthound("crawl", *args, *TO_THE_END)
    pages = scenthound.json("status")["pages"] - before
    print(f"{name}: {pages:,} pages, {pages / run.seconds:.0f} a second, {run.peak_mb:.0f} MB", flush=True)
    return pages / run.seconds


def compare(folder: Path, manuals: Path, address: str) -> None:
    postgresql, *_ = sites = SITES[0]
    seeds = [f"{address}/{site}/index.html" for site in sites]
    names = random.Random(0).sample(sorted(path.name for path in (manuals / postgresql).glob("sql-*.html")), 10)
    rates = [crawl("No category", Scenthound(folder / "plain"), *seeds)]
    for name, options in (("Unfocused", []), ("Focused", ["--focus", "sql"])):
        scenthound = Scenthound(folder / name, delay=0)
        scenthound("category", "add", "sql", *(f"{address}/{postgresql}/{page}" for page in names))
        rates.append(crawl(name, scenthound, *seeds, *options))
    print(f"Focused against unfocused: {rates[2] / rates[1]:.2f}; against no category: {rates[2] / rates[0]:.2f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, nginx(Path(sys.argv[1])) as served:
        compare(Path(scratch), Path(sys.argv[1]), served)
