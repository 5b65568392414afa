"""The methods side by side, F1 against the number of examples, and the hard cases.

These take hundreds of trainings, so they call the learner that `category add` calls, on features that are read once.

python -m benchmarks.category_trials DATA_FOLDER [--only methods|curve|hard|crawl] [--seeds N] [--plot FILE.svg]
"""

import argparse
import tempfile
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
from matplotlib import rc_context
from matplotlib.figure import Figure

from benchmarks.category_corpora import SEEDS, among, as_stored, draws, f1_of, imported, whole_lesson
from benchmarks.few_examples import SIZES
from benchmarks.focus_tasks import Web, tasks
from classifier.categorizer import CUT
from classifier.learning import learn

CURVE_SIZES = {"webkb": (5, 10, 20, 50, 100), "wiki": (2, 5, 10, 20, 50)}
UNIVERSITY = "cs.cornell.edu"


class Corpus:
    def __init__(self, data: Path, name: str, seeds: int) -> None:
        self.data, self.name, self.seeds = data, name, seeds
        with tempfile.TemporaryDirectory() as folder:
            imported(Path(folder), data / name / "pages.warc.gz")
            self.lesson, self.urls = whole_lesson(Path(folder))
        self._f1: dict[tuple[int, str], float] = {}

    def tasks(self, size: int) -> list[tuple[np.ndarray, np.ndarray]]:
        drawn = draws(self.data, self.name, size, range(self.seeds))
        return [(among(self.urls, examples), among(self.urls, wanted)) for _, examples, wanted in drawn]

    def find(self, examples: np.ndarray, kept: np.ndarray | bool = True, method: str = "both") -> np.ndarray:
        """The other pages that get the category, in a collection of the kept pages and the examples."""
        lesson = replace(self.lesson, labels=examples.astype(int)).take(np.flatnonzero(examples | kept))
        learned = learn(lesson, method)
        return np.isin(self.lesson.ids, learned.lesson.ids[learned.probabilities >= CUT]) & ~examples

    def f1(self, size: int, method: str = "both") -> float:
        if (size, method) not in self._f1:
            scores = [f1_of(self.find(given, method=method), wanted & ~given) for given, wanted in self.tasks(size)]
            self._f1[size, method] = float(np.mean(scores))
        return self._f1[size, method]


def hard_cases(corpus: Corpus) -> None:
    """From twenty examples."""
    results, random = defaultdict(list), np.random.default_rng(0)
    for examples, wanted in corpus.tasks(20):
        rest, chance = wanted & ~examples, random.random(len(wanted))
        for share in (0.01, 0.9):
            ratio = share / (1 - share) * (~wanted).sum() / rest.sum()
            kept = np.where(wanted, chance < ratio, chance < 1 / ratio)
            results[f"{share:.0%} of the collection, F1"].append(f1_of(corpus.find(examples, kept), rest & kept))
        results["absent, % labelled"].append(100 * corpus.find(examples, ~wanted).sum() / (~wanted).sum())
        mixed = examples.copy()
        mixed[random.choice(np.flatnonzero(examples), 2, replace=False)] = False
        mixed[random.choice(np.flatnonzero(~wanted), 2, replace=False)] = True
        results["two wrong examples, F1"].append(f1_of(corpus.find(mixed), wanted & ~mixed))
        if (home := corpus.lesson.sites == UNIVERSITY).any():
            local = np.isin(corpus.lesson.ids, random.permutation(corpus.lesson.ids[wanted & home])[:20])
            for case, kept in (("held", True), ("not held", ~home)):
                found = corpus.find(local, kept)
                results[f"one site that is {case}, F1 elsewhere"].append(f1_of(found & ~home, wanted & ~home))
    show(corpus.name, results)


def after_a_crawl(corpus: Corpus) -> None:
    """The collection is what a simulated focused crawl fetched."""
    web, results = Web(corpus.data, corpus.name), defaultdict(list)
    for task in tasks(corpus.data, corpus.name, range(corpus.seeds)):
        lists = (task.examples, task.wanted, web.focused(task))
        examples, wanted, fetched = (among(corpus.urls, as_stored(urls)) for urls in lists)
        results["F1"].append(f1_of(corpus.find(examples, fetched), wanted & fetched))
        results["% wanted"].append(100 * wanted[fetched].mean())
        unwanted = fetched & ~wanted
        results["% labelled without the wanted"].append(100 * corpus.find(examples, unwanted)[unwanted].mean())
    show(f"{corpus.name} after a crawl", results)


def show(title: str, results: dict[str, list[float]]) -> None:
    for case, values in results.items():
        print(f"{title}, {case}: {np.mean(values):.1f}  {np.round(values, 1).tolist()}", flush=True)


def plot(corpora: list[Corpus], path: Path) -> None:
    figure = Figure(figsize=(6, 3.4), layout="constrained")
    axes = figure.subplots()
    for corpus, label in zip(corpora, ("WebKB page types", "Wiki topics"), strict=True):
        axes.plot(CURVE_SIZES[corpus.name], [corpus.f1(size) for size in CURVE_SIZES[corpus.name]], "o-", label=label)
    ticks = sorted({size for sizes in CURVE_SIZES.values() for size in sizes})
    axes.set(xscale="log", xlabel="Examples", ylabel="F1", ylim=(40, 100), xticks=ticks, xticklabels=ticks)
    axes.minorticks_off()
    axes.grid(alpha=0.3)
    axes.legend(loc="lower right")
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "scenthound"}):
        figure.savefig(path, metadata={"Date": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=["methods", "curve", "hard", "crawl"])
    parser.add_argument("--seeds", type=int, default=len(SEEDS))
    parser.add_argument("--plot", type=Path)
    options = parser.parse_args()
    corpora = [Corpus(options.data, name, options.seeds) for name in SIZES]
    for corpus in corpora if options.only in (None, "hard") else []:
        hard_cases(corpus)
    for corpus in corpora if options.only in (None, "crawl") else []:
        after_a_crawl(corpus)
    for corpus in corpora if options.only in (None, "methods") else []:
        for size in SIZES[corpus.name]:
            scores = ", ".join(f"{method} {corpus.f1(size, method):.1f}" for method in ("svm", "rules", "both"))
            print(f"{corpus.name}, {size} examples: {scores}", flush=True)
    for corpus in corpora if options.only in (None, "curve") else []:
        print(corpus.name, {size: round(corpus.f1(size), 1) for size in CURVE_SIZES[corpus.name]}, flush=True)
    if options.plot:
        plot(corpora, options.plot)


if __name__ == "__main__":
    main()
