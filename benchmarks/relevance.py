"""How well search ranks, by HTTP and on both engines.

python -m benchmarks.relevance DATA_FOLDER [--manuals FOLDER] [--only ndcg|titles|filter]
"""

import argparse
import csv
import gzip
import json
import math
import random
import re
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import mean
from typing import Any

import bm25s
import httpx
import Stemmer

from benchmarks.speed.corpus import BASE_URL, lay_out
from benchmarks.support import Scenthound
from search_api.stop_words import STOP_WORDS

ENGINES = ("whoosh", "tantivy")
TITLES = 200
TOPICS = (
    "science/biology/birds",
    "science/biology/mammals",
    "science/chemistry",
    "science/physics/space-astronomy",
    "music",
    "religion",
    "it",
    "design-and-technology/railway-transport",
)
EXAMPLES = 20
WORDS_A_TOPIC = 25


@contextmanager
def searching(scenthound: Scenthound, engine: str) -> Iterator[Callable[..., list[dict[str, Any]]]]:
    """Yields a function from a search's parameters to its hits."""
    scenthound("reindex", "--engine", engine)
    with scenthound.serve() as address, httpx.Client(base_url=address, trust_env=False, timeout=60) as client:
        yield lambda **parameters: client.get("/api/search", params=parameters).raise_for_status().json()["hits"]


def read_lines(path: Path) -> list[dict[str, Any]]:
    with gzip.open(path) as lines:
        return [json.loads(line) for line in lines]


def ndcg(urls: list[str], relevant: list[str]) -> float:
    gains = [1 / math.log2(place + 2) for place in range(10)]
    return sum(gain for gain, url in zip(gains, urls, strict=False) if url in relevant) / sum(gains[: len(relevant)])


def bm25s_results(documents: list[dict[str, Any]], queries: list[str]) -> list[list[str]]:
    options = {"stopwords": "en", "stemmer": Stemmer.Stemmer("english"), "show_progress": False}
    model = bm25s.BM25()
    model.index(
        bm25s.tokenize([f"{each['title']} {each['text']}" for each in documents], **options), show_progress=False
    )
    found, _ = model.retrieve(bm25s.tokenize(queries, **options), k=10, show_progress=False)
    return [[documents[number]["url"] for number in row] for row in found]


def judged_queries(scenthound: Scenthound, corpus: Path) -> None:
    queries = read_lines(corpus / "queries.jsonl.gz")
    results = {"bm25s": bm25s_results(read_lines(corpus / "docs.jsonl.gz"), [each["query"] for each in queries])}
    scenthound("import", corpus / "docs.jsonl.gz")
    for engine in ENGINES:
        with searching(scenthound, engine) as search:
            results[engine] = [[hit["url"] for hit in search(q=each["query"])] for each in queries]
    for name, found in results.items():
        score = mean(ndcg(urls, each["relevant"]) for urls, each in zip(found, queries, strict=True))
        print(f"{corpus.name}, {name}: nDCG@10 {score:.3f}")


def known_pages(scenthound: Scenthound, manuals: Path) -> None:
    scenthound("import", lay_out(manuals, scenthound.folder.with_name("site"), every=1).pages, "--base-url", BASE_URL)
    titles = random.Random(0).sample(sorted(page["title"] for page in scenthound.export() if page["title"]), TITLES)
    # Nobody types a title exactly, so it is also tried as a person might recall it.
    forms = {"whole": lambda title: title, "first four words": lambda title: " ".join(title.lower().split()[:4])}
    for engine in ENGINES:
        with searching(scenthound, engine) as search:
            for name, form in forms.items():
                first = sum([hit["title"] for hit in search(q=form(title), limit=1)] == [title] for title in titles)
                print(f"titles, {name}, {engine}: first for {first} of {TITLES}")


def category_filter(scenthound: Scenthound, wiki: Path) -> None:
    """A hit is relevant if it has the topic's label. The examples are left out of the hits."""
    members = defaultdict(set)
    with (wiki / "labels.csv").open() as file:
        for row in csv.DictReader(file):
            members[row["label"]].add(row["url"])
    scenthound("import", wiki / "pages.warc.gz")
    words = {page["url"]: set(re.findall(r"[a-z]{4,}", page["text"].lower())) for page in scenthound.export()}
    usual = {}
    examples = set()
    for topic in TOPICS:
        chosen = random.Random(0).sample(sorted(members[topic]), EXAMPLES)
        scenthound("category", "add", topic, *scenthound.held(chosen))
        examples.update(chosen)
        pages = Counter(word for url in members[topic].difference(chosen) for word in words.get(url, ()))
        usual[topic] = {word for word, count in pages.items() if count >= 10} - STOP_WORDS
    shared = {word for word, topics in Counter(word for each in usual.values() for word in each).items() if topics >= 3}
    cases = [
        (word, topic)
        for topic in TOPICS
        for word in random.Random(0).sample(sorted(usual[topic] & shared), WORDS_A_TOPIC)
    ]

    def precision(hits: list[dict[str, Any]], topic: str) -> float:
        return (
            sum(url in members[topic] for url in [hit["url"] for hit in hits if hit["url"] not in examples][:10]) / 10
        )

    for engine in ENGINES:
        with searching(scenthound, engine) as search:
            plain = mean(precision(search(q=word, limit=50), topic) for word, topic in cases)
            filtered = mean(precision(search(q=word, category=topic, limit=50), topic) for word, topic in cases)
        print(f"wiki, {engine}: precision@10 {plain:.2f} without the filter, {filtered:.2f} with it")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--manuals", type=Path, help="a folder with one folder for each manual")
    parser.add_argument("--only", choices=("ndcg", "titles", "filter"))
    options = parser.parse_args()
    runs = [
        ("ndcg", judged_queries, options.data / "cranfield"),
        ("ndcg", judged_queries, options.data / "cisi"),
        ("titles", known_pages, options.manuals),
        ("filter", category_filter, options.data / "wiki"),
    ]
    for name, run, source in runs:
        if source and options.only in (None, name):
            with tempfile.TemporaryDirectory() as folder:
                run(Scenthound(Path(folder, "data")), source)


if __name__ == "__main__":
    main()
