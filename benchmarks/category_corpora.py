"""The labelled corpora, and the draws of examples, that the category benchmarks share."""

import csv
import random
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from benchmarks.support import Scenthound
from classifier.labels import UNLABELED
from classifier.lessons import Lesson, read_lesson
from operations.collection import Collection
from operations.settings import Settings
from preprocessor.urls import normalize
from store import samples

TUNED_TOPICS = ("science/biology/birds", "science/chemistry", "music", "it")
# No default was chosen by looking at these.
HELD_OUT_TOPICS = (
    "science/biology/mammals",
    "science/physics/space-astronomy",
    "religion",
    "design-and-technology/railway-transport",
)
CLASSES = {"webkb": ("student", "faculty", "project", "course"), "wiki": TUNED_TOPICS + HELD_OUT_TOPICS}
SEEDS = (0, 1, 2)

Draw = tuple[str, list[str], set[str]]  # a class's name, the examples, and all its pages


def read_labels(data: Path, corpus: str) -> dict[str, list[str]]:
    """Each label's addresses as they are listed, sorted."""
    found = defaultdict(set)
    with (data / corpus / "labels.csv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            found[row["label"]].add(row["url"])
    return {label: sorted(urls) for label, urls in found.items()}


def as_stored(urls: Iterable[str]) -> list[str]:
    return [normalize(url) or url for url in urls]


def draws(data: Path, corpus: str, size: int, seeds: Iterable[int] = SEEDS) -> Iterator[Draw]:
    """One for each class and seed."""
    labels = read_labels(data, corpus)
    for name in CLASSES[corpus]:
        for seed in seeds:
            yield name, as_stored(random.Random(seed).sample(labels[name], size)), set(as_stored(labels[name]))


def held_draws(scenthound: Scenthound, *drawn: Draw) -> list[Draw]:
    """Without the examples that the collection does not hold, which `category add` would try to fetch."""
    held = set(scenthound.held(url for _, examples, _ in drawn for url in examples))
    return [(name, [url for url in examples if url in held], wanted) for name, examples, wanted in drawn]


def imported(folder: Path, *arguments: object) -> Scenthound:
    """A collection made by `import`. The engine has no bearing on categories, so it is the quicker one."""
    scenthound = Scenthound(folder, engine="tantivy")
    scenthound("import", *arguments)
    return scenthound


def whole_lesson(folder: Path) -> tuple[Lesson, np.ndarray]:
    """Every page of a collection as unlabeled, and the addresses: for trials that train hundreds of times."""
    database = Collection(Settings(data=folder)).database
    with database.read() as connection:
        held = samples.headings(connection, samples.versions_after(connection, 0, 10**6))
    lesson = read_lesson(database, dict.fromkeys(sorted(held), UNLABELED))
    return lesson, np.array([held[page_id].url for page_id in lesson.ids], object)


def f1_of(found: np.ndarray, wanted: np.ndarray) -> float:
    return 200 * (found & wanted).sum() / max(found.sum() + wanted.sum(), 1)


def among(urls: np.ndarray, chosen: Iterable[str]) -> np.ndarray:
    known = set(chosen)
    return np.array([url in known for url in urls])
