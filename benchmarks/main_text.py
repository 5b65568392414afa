"""The main text of present-day pages against their gold text, beside trafilatura; and the cost of `parse`.

python -m benchmarks.main_text DATA_FOLDER [--manuals FOLDER...]
"""

import argparse
import gzip
import json
import re
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from statistics import mean

import trafilatura

from crawler.files import read_path
from preprocessor.decoding import decode
from preprocessor.html import build_tree, drop_invisible
from preprocessor.main_text import split_text
from preprocessor.page import Source
from preprocessor.parse import parse
from preprocessor.urls import normalize

ROUNDS = 3


def f1(text: str, gold: str) -> float:
    found, wanted = (Counter(re.findall(r"\w+", words.lower())) for words in (text, gold))
    shared = (found & wanted).total()
    return 2 * shared / (found.total() + wanted.total()) if shared else 0.0


def timed(extract: Callable[[Source], str], sources: list[Source]) -> tuple[list[str], float]:
    """The texts, and the CPU seconds for each page in the quickest round."""
    rounds = []
    for _ in range(ROUNDS):
        start = time.process_time()
        texts = [extract(source) for source in sources]
        rounds.append(time.process_time() - start)
    return texts, min(rounds) / len(sources)


def whole_page(source: Source) -> str:
    """Links, tokens and metadata too, which the peer is not asked for."""
    return parse(source).text


def text_alone(source: Source) -> str:
    """The steps of `parse` that do the peer's job: from the bytes to the main text."""
    tree = build_tree(decode(source.body, source.headers["content-type"]).encode())
    drop_invisible(tree)
    return split_text(tree)[0]


def peer(source: Source) -> str:
    return trafilatura.extract(source.body, url=source.url) or ""


def compare(folder: Path) -> None:
    with gzip.open(folder / "gold.jsonl.gz") as lines:
        gold = {normalize(record["url"]): record["text"] for record in map(json.loads, lines)}
    sources = [source for source in read_path(folder / "pages.warc.gz") if isinstance(source, Source)]
    if {source.url for source in sources} != gold.keys():
        raise SystemExit("The pages and the gold texts do not match")
    print(f"{len(sources)} pages. The rules were developed without every fourth one.")
    print(f"{'':20}{'F1, all':>10}{'developed':>11}{'held out':>10}{'pages/s':>10}{'speed':>8}")
    methods = {
        f"trafilatura {trafilatura.__version__}": peer,
        "main text alone": text_alone,
        "all of parse": whole_page,
    }
    costs = []
    for name, extract in methods.items():
        texts, cost = timed(extract, sources)
        costs.append(cost)
        scores = [f1(text, gold[source.url]) for text, source in zip(texts, sources, strict=True)]
        developed = mean(score for place, score in enumerate(scores) if place % 4 != 3)
        quality = f"{mean(scores):10.3f}{developed:11.3f}{mean(scores[3::4]):10.3f}"
        print(f"{name:20}{quality}{1 / cost:10.1f}{costs[0] / cost:7.1f}x")


def typical_cost(folders: list[Path]) -> None:
    sources = [
        Source(f"http://manual.test/{file.relative_to(folder)}", file.read_bytes(), {"content-type": "text/html"})
        for folder in folders
        for file in sorted(folder.rglob("*.html"))
        if 30_000 <= file.stat().st_size <= 50_000
    ]
    print(f"{len(sources)} manual pages of 30 to 50 KB: {timed(whole_page, sources)[1] * 1000:.2f} ms of CPU each")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--manuals", type=Path, nargs="+", help="folders of HTML pages on which to time `parse`")
    arguments = parser.parse_args()
    compare(arguments.data / "modern")
    if arguments.manuals:
        typical_cost(arguments.manuals)


if __name__ == "__main__":
    main()
