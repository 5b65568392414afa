"""The manuals as one site, whole or as a random tenth, with categories and queries drawn from them."""

import random
import re
import shutil
from collections import Counter
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from benchmarks.support import Scenthound
from store.database import batches

BASE_URL = "https://manuals.test/"
CATEGORIES = 4
EXAMPLES = 20
# From the start page to the lists to the pages, so that a tenth of the pages is crawled just as the whole is.
CRAWL = {"delay": 0, "connections_per_host": 16, "max_depth": 2, "max_pages": 1_000_000}


class Query(NamedTuple):
    words: str
    category: str
    page_id: int  # of the page that the words were taken from
    url: str


@dataclass(frozen=True)
class Corpus:
    folder: Path  # holds start.html, the lists that it links to, and the manuals under pages/

    @property
    def pages(self) -> Path:
        return self.folder / "pages"


def lay_out(manuals: Path, folder: Path, every: int) -> Corpus:
    """Take one page in `every`, in random order, so that each part of a crawl meets the same kinds of page."""
    files = sorted(path.relative_to(manuals) for path in manuals.rglob("*.html") if not path.is_symlink())
    chosen = random.Random(0).sample(files, len(files) // every)
    corpus = Corpus(folder)
    for file in chosen:
        (corpus.pages / file).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(manuals / file, corpus.pages / file)
    lists = {f"list-{number}.html": batch for number, batch in enumerate(batches(chosen, 500))}
    for name, batch in lists.items():
        _write_links(folder / name, [f"pages/{file}" for file in batch])
    _write_links(folder / "start.html", list(lists))
    return corpus


def _write_links(file: Path, targets: list[str]) -> None:
    file.write_text("\n".join(f'<a href="{quote(target)}">{escape(Path(target).stem)}</a>' for target in targets))


def examples_by_category(pages: list[dict[str, Any]]) -> dict[str, list[str]]:
    """The largest manuals are the categories."""
    manual_of = {page["url"]: page["url"].removeprefix(BASE_URL).split("/")[0] for page in pages}
    return {
        manual: random.Random(0).sample(sorted(url for url in manual_of if manual_of[url] == manual), EXAMPLES)
        for manual, _ in Counter(manual_of.values()).most_common(CATEGORIES)
    }


def build(scenthound: Scenthound, corpus: Corpus) -> None:
    scenthound("import", corpus.pages, "--base-url", BASE_URL)
    for name, examples in examples_by_category(scenthound.export()).items():
        scenthound("category", "add", name, *examples)


def draw_queries(pages: list[dict[str, Any]], count: int, seed: int) -> list[Query]:
    """One to three neighbouring words of a page, with one of its categories. No query comes twice."""
    chance = random.Random(seed)
    labelled = [page for page in pages if page["categories"]]
    queries: dict[str, Query] = {}
    while len(queries) < count:
        page = chance.choice(labelled)
        if words := re.findall(r"[a-z]+", page["text"].lower()):
            start = chance.randrange(len(words))
            text = " ".join(words[start : start + chance.randint(1, 3)])
            queries[text] = Query(text, page["categories"][0]["name"], page["id"], page["url"])
    # The commonest words are drawn first, and would otherwise all go to the warm-up.
    return chance.sample(list(queries.values()), count)
