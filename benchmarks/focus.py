"""Focused crawls of the replayed corpora with the real command, beside simulated baselines.

Usage: python -m benchmarks.focus DATA REPLAY_SCRIPT [--simulate] [--plot FILE]
"""

import argparse
import json
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import numpy as np

from benchmarks.focus_tasks import CLASSES, KEPT_ASIDE, Task, Web, found_so_far, tasks
from benchmarks.support import Scenthound, f1, free_port, server

POINTS = np.linspace(0, 1, 41)  # of the budget


class Replay:
    def __init__(self, folder: Path) -> None:
        self.map, self.log = folder / "map.json", folder / "log.tsv"

    def crawl(self, task: Task) -> tuple[list[str], int, float]:
        """The pages fetched, by the server's log; the failed requests; and the category's F1 on the fetched pages."""
        while not self.map.exists():
            time.sleep(0.1)
        local = json.loads(self.map.read_text())
        with tempfile.TemporaryDirectory() as folder:
            scenthound = Scenthound(Path(folder), delay=0)
            scenthound("category", "add", "wanted", *(local[url] for url in task.examples))
            before = len(self.log.read_text().splitlines())
            seeds = [local[url] for url in task.seeds if url not in task.examples]
            wide = ["--scope", "web", "--allow-network", "127.1.0.0/16"] if seeds else []
            scenthound("crawl", *seeds, *wide, "--focus", "wanted", "--max-pages", task.budget)
            labelled = {page["url"] for page in scenthound.export("--category", "wanted")}
        requests = [line.split("\t")[1:] for line in self.log.read_text().splitlines()[before:]]
        fetched = [url for status, url in requests if status == "200"]
        quality = f1({url for url in fetched if local[url] in labelled}, task.wanted.intersection(fetched))
        return fetched, len(requests) - len(fetched), quality


def measure(args: argparse.Namespace, corpus: str) -> dict[str, np.ndarray]:
    """For each strategy, the mean share found at each of POINTS."""
    web, port = Web(args.data, corpus), free_port()
    curves = defaultdict(lambda: defaultdict(list))
    failures, qualities = [], []
    with tempfile.TemporaryDirectory() as folder:
        replay = Replay(Path(folder))
        warc = args.data / corpus / "pages.warc.gz"
        command = [sys.executable, args.replay, warc, "--port", port, "--map", replay.map, "--log", replay.log]
        with server(command, port, host="127.1.0.1"):
            for task in tasks(args.data, corpus):
                crawls = {"Breadth-first": web.breadth_first(task), "Best-first": web.best_first(task)}
                if args.simulate:
                    crawls["Scenthound"] = web.focused(task)
                else:
                    crawls["Scenthound"], failed, quality = replay.crawl(task)
                    failures.append(failed / task.budget)
                    qualities.append(quality)
                for strategy, fetched in crawls.items():
                    curve = np.interp(POINTS * task.budget, range(task.budget + 1), found_so_far(task, fetched))
                    curves[strategy][task.name].append(curve)
    means = {strategy: np.mean(list(by_name.values()), axis=(0, 1)) for strategy, by_name in curves.items()}
    for name in CLASSES[corpus]:
        shares = "  ".join(f"{strategy} {np.mean(curves[strategy][name], axis=0)[-1]:.3f}" for strategy in curves)
        print(f"{name:45} {shares}{'  (kept aside)' * (name in KEPT_ASIDE)}")
    print(f"{corpus:45}", "  ".join(f"{strategy} {mean[-1]:.3f}" for strategy, mean in means.items()))
    if failures:
        print(
            f"Failed requests for each page: {np.mean(failures):.2f}. Category F1 afterwards: {np.mean(qualities):.1f}"
        )
    return means


def plot(results: dict[str, dict[str, np.ndarray]], path: Path) -> None:
    from matplotlib import pyplot

    titles = {"wiki": "Topics (Wikispeedia)", "webkb": "Page types (WebKB)"}
    colours = {"Breadth-first": "#9a9a9a", "Best-first": "#4a7fb5", "Scenthound": "#b4501e"}
    figure, panels = pyplot.subplots(
        1, len(results), figsize=(9, 3.4), sharey=True, squeeze=False, layout="constrained"
    )
    for panel, (corpus, means) in zip(panels[0], results.items(), strict=True):
        for strategy, mean in reversed(means.items()):
            panel.plot(2 * POINTS, mean, label=strategy, color=colours[strategy], linewidth=2)
        panel.set(title=titles[corpus], xlabel="Pages fetched, for each wanted page", xlim=(0, 2), ylim=(0, 0.9))
        panel.spines[["top", "right"]].set_visible(False)
    panels[0][0].set_ylabel("Share of the wanted pages found")
    panels[0][0].legend(frameon=False)
    figure.savefig(path, dpi=110)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("replay", type=Path)
    parser.add_argument("--corpus", choices=CLASSES)
    parser.add_argument("--simulate", action="store_true", help="run the policy on the link graph, with no crawler")
    parser.add_argument("--plot", type=Path)
    args = parser.parse_args()
    results = {corpus: measure(args, corpus) for corpus in ([args.corpus] if args.corpus else CLASSES)}
    if args.plot:
        plot(results, args.plot)
