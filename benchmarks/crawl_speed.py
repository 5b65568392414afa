"""Crawling until searchable, beside other crawlers and beside a focused crawl; and memory over a long crawl.

Usage: python -m benchmarks.crawl_speed MANUALS peers|focus|memory
"""

import argparse
import random
import sys
import tempfile
from pathlib import Path

from benchmarks.crawl_peers import PEERS
from benchmarks.support import FAST, Scenthound, measure, nginx
from store.database import batches

THREE = [
    "postgresql-doc-15/usr/share/doc/postgresql-doc-15/html",
    "python3.11-doc/usr/share/doc/python3.11/html",
    "python-django-doc/usr/share/doc/python-django-doc/html",
]
WHOLE = (*FAST, "--scope", "prefix", "--include", "*.html", "--max-pages", 100_000)


def crawl(name: str, scenthound: Scenthound, *args: object) -> float:
    """Prints the figures, and returns the pages a second."""
    before = scenthound.json("status")["pages"] if scenthound.folder.exists() else 0
    run = scenthound("crawl", *args, *WHOLE)
    pages = scenthound.json("status")["pages"] - before
    print(f"{name}: {pages:,} pages, {pages / run.seconds:.0f} a second, {run.peak_mb:.0f} MB", flush=True)
    return pages / run.seconds


def peers(folder: Path, manuals: Path, site: str) -> None:
    seeds = [f"{site}/{manual}/index.html" for manual in THREE]
    ours = {
        engine: crawl(engine, Scenthound(folder / engine, engine=engine), *seeds) for engine in ("whoosh", "tantivy")
    }
    for name in PEERS:
        run = measure([sys.executable, "-m", "benchmarks.crawl_peers", name, *seeds])
        rate = int(run.stdout) / run.seconds
        ratios = ", ".join(f"{engine} {ours[engine] / rate:.2f}x" for engine in ours)
        print(f"{name}: {int(run.stdout):,} pages, {rate:.0f} a second, {run.peak_mb:.0f} MB; {ratios}", flush=True)


def focus(folder: Path, manuals: Path, site: str) -> None:
    seeds = [f"{site}/{manual}/index.html" for manual in THREE]
    names = random.Random(0).sample(sorted(path.name for path in (manuals / THREE[0]).glob("sql-*.html")), 10)
    rates = [crawl("No category", Scenthound(folder / "plain"), *seeds)]
    for name, options in (("Unfocused", []), ("Focused", ["--focus", "sql"])):
        scenthound = Scenthound(folder / name, delay=0)
        scenthound("category", "add", "sql", *(f"{site}/{THREE[0]}/{page}" for page in names))
        rates.append(crawl(name, scenthound, *seeds, *options))
    print(f"Focused against unfocused: {rates[2] / rates[1]:.2f}; against no category: {rates[2] / rates[0]:.2f}")


def memory(folder: Path, manuals: Path, site: str) -> None:
    """All pages in random order, so that every tenth of the crawl meets the same kinds of page."""
    urls = sorted(f"{site}/{path.relative_to(manuals)}" for path in manuals.rglob("*.html"))
    (folder / "list").write_text("\n".join(random.Random(0).sample(urls, len(urls))))
    run = Scenthound(folder / "data")("crawl", "--from", folder / "list", "--max-depth", 0, *WHOLE)
    peaks = (max(tenth) for tenth in batches(run.samples_mb, len(run.samples_mb) // 10 + 1))
    print(f"{len(urls):,} addresses. Peak MB in each tenth of the time: {', '.join(f'{peak:.0f}' for peak in peaks)}")


if __name__ == "__main__":
    parts = {"peers": peers, "focus": focus, "memory": memory}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manuals", type=Path)
    parser.add_argument("part", choices=parts)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, nginx(args.manuals) as address:
        parts[args.part](Path(scratch), args.manuals, address)
