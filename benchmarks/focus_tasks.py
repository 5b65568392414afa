"""The focused-crawl tasks, and simulated crawls of them: for trying changes to the policy, and for the baselines."""

import csv
import heapq
import random
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from urllib.parse import unquote

from sklearn.feature_extraction.text import TfidfVectorizer

from crawler.files import read_path
from crawler.focus.hound import Hound, window
from crawler.plan import CrawlPlan
from crawler.scope import Scope
from preprocessor.page import Page, Source
from preprocessor.parse import parse
from preprocessor.urls import normalize, site_of

TUNED = ["science/biology/birds", "science/chemistry", "music", "it"]
KEPT_ASIDE = [
    "science/biology/mammals",
    "science/physics/space-astronomy",
    "religion",
    "design-and-technology/railway-transport",
]
CLASSES = {"wiki": TUNED + KEPT_ASIDE, "webkb": ["course", "faculty", "project"]}


@dataclass(frozen=True)
class Task:
    name: str
    examples: list[str]
    seeds: list[str]
    wanted: set[str]  # less the examples
    budget: int


def tasks(data: Path, corpus: str, seeds: range = range(3)) -> Iterator[Task]:
    with (data / corpus / "labels.csv").open() as file:
        rows = list(csv.DictReader(file))
    homes = [row["url"] for row in rows if row["label"] == "department" and row.get("university") != "misc"]
    for name in CLASSES[corpus]:
        members = [row for row in rows if row["label"] == name]
        targets = {row["url"] for row in members if row.get("university") != "misc"}
        pool = sorted(row["url"] for row in members if row.get("university", "misc") == "misc")
        for seed in seeds:
            examples = random.Random(seed).sample(pool, 10 if corpus == "wiki" else 20)
            yield Task(name, examples, homes or examples, targets.difference(examples), 2 * len(targets))


class Web:
    """A corpus as a link graph. A crawl of it gives the addresses fetched with success, in order."""

    def __init__(self, data: Path, corpus: str) -> None:
        sources = (item for item in read_path(data / corpus / "pages.warc.gz") if isinstance(item, Source))
        self._pages = {unquote(source.url): parse(source) for source in sources}

    def get(self, url: str) -> Page | None:
        return self._pages.get(unquote(normalize(url) or ""))

    def focused(self, task: Task) -> list[str]:
        scope, homes = Scope(CrawlPlan(seeds=task.seeds, scope="web")), set(map(site_of, task.seeds))
        examples = [page for url in task.examples if (page := self.get(url))]
        hound = Hound([examples], lambda url: not scope.refusal(url), lambda url: site_of(url) in homes)
        ranks = dict.fromkeys(task.seeds, 0.0)
        depths = defaultdict(int)
        fetched: list[str] = []
        while ranks and len(fetched) < task.budget:
            for url in heapq.nsmallest(window(len(fetched)), ranks, key=ranks.__getitem__):
                del ranks[url]
                if page := self.get(url):
                    hound.redirected(url, page.url, depths[url]) if page.url != url else None
                    hound.saw(page, depths[url])
                    depths |= {link.url: depths[url] + 1 for link in page.links if link.url not in depths}
                    fetched += [page.url] * (page not in examples and page.url not in fetched)
                else:
                    hound.passed(url, depths[url], dead=True)
            ranks |= {ranked.url: ranked.rank for ranked in hound.rescore()}
        return fetched[: task.budget]

    def breadth_first(self, task: Task) -> list[str]:
        return self._by_parent(task, defaultdict(float))

    def best_first(self, task: Task) -> list[str]:
        """A link ranks by its best parent's cosine to the examples."""
        urls = [page.url for page in self._pages.values()]
        if not hasattr(self, "_vectors"):
            self._vectors = TfidfVectorizer(sublinear_tf=True).fit_transform(page.text for page in self._pages.values())
        rows = [urls.index(page.url) for url in task.examples if (page := self.get(url))]
        cosines = (self._vectors @ self._vectors[rows].T).mean(axis=1).A1
        return self._by_parent(task, dict(zip(urls, cosines, strict=True)))

    def _by_parent(self, task: Task, scores: dict[str, float]) -> list[str]:
        order = count()
        queue = [(-2.0, next(order), url) for url in task.seeds]
        examples = {page.url for url in task.examples if (page := self.get(url))}
        seen: dict[str, None] = {}
        while queue and len(seen.keys() - examples) < task.budget:
            page = self.get(heapq.heappop(queue)[2])
            if page and page.url not in seen:
                seen[page.url] = None
                for link in page.links:
                    heapq.heappush(queue, (-scores[page.url], next(order), link.url))
        return [url for url in seen if url not in examples]


def found_so_far(task: Task, fetched: list[str]) -> list[float]:
    """The share of the wanted pages found, before any fetch and after each one of the budget."""
    missing = {unquote(normalize(url) or "") for url in task.wanted}
    total, shares = len(missing), [0.0]
    for url in (fetched + [""] * task.budget)[: task.budget]:
        missing.discard(unquote(normalize(url) or ""))
        shares.append(1 - len(missing) / total)
    return shares
