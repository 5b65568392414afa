"""F1 from a few examples, the error of the estimates, and the gain from review, all through the installed command.

python -m benchmarks.few_examples DATA_FOLDER [--only webkb|wiki|review]
"""

import argparse
import json
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import mean

from benchmarks.category_corpora import HELD_OUT_TOPICS, draws, held_draws, imported
from benchmarks.support import Scenthound, f1

SIZES = {"webkb": (20, 100), "wiki": (5, 20)}


def members(scenthound: Scenthound, leave_out: set[str]) -> dict[str, float]:
    pages = scenthound.export("--category", "wanted")
    return {page["url"]: page["categories"][0]["score"] for page in pages if page["url"] not in leave_out}


def few_examples(scenthound: Scenthound, data: Path, corpus: str, size: int) -> None:
    scores, errors, runs, bands = defaultdict(list), [], [], defaultdict(list)
    for name, examples, wanted in held_draws(scenthound, *draws(data, corpus, size)):
        runs.append(scenthound("category", "add", "wanted", *examples, "--json"))
        shown = json.loads(runs[-1].stdout)
        found, wanted = members(scenthound, set(examples)), wanted - set(examples)
        scenthound("category", "remove", "wanted")
        scores[name].append(f1(set(found), wanted))
        if shown["precision"] is not None:
            right = len(found.keys() & wanted)
            errors.append((shown["precision"] - right / max(len(found), 1), shown["recall"] - right / len(wanted)))
        for url, score in found.items():
            bands[(score >= 0.7) + (score >= 0.9)].append((score, url in wanted))
    print(f"{corpus}, {size} examples: F1 {mean(map(mean, scores.values())):.1f}")
    print("  " + ", ".join(f"{name} {mean(values):.1f}" for name, values in scores.items()))
    if corpus == "wiki":
        print(f"  held-out topics: {mean(mean(scores[name]) for name in HELD_OUT_TOPICS):.1f}")
    for what, off in zip(("precision", "recall"), zip(*errors, strict=True), strict=True):
        print(f"  estimated {what}: off by {100 * mean(map(abs, off)):.1f} points, bias {100 * mean(off):+.1f}")
    for _, band in sorted(bands.items()):
        print(f"  mean score {mean(score for score, _ in band):.2f}: {mean(right for _, right in band):.2f} belong")
    print(f"  category add: {max(run.peak_mb for run in runs):.0f} MB at most", flush=True)


def review(scenthound: Scenthound, data: Path) -> None:
    before, after = [], []
    for _, examples, wanted in held_draws(scenthound, *draws(data, "webkb", 20)):
        scenthound("category", "add", "wanted", *examples)
        asked = [question["url"] for question in scenthound.json("category", "review", "wanted")]
        known = {*examples, *asked}
        before.append(f1(set(members(scenthound, known)), wanted - known))
        scenthound("category", "review", "wanted", *(f"--{'yes' if url in wanted else 'no'}={url}" for url in asked))
        after.append(f1(set(members(scenthound, known)), wanted - known))
        scenthound("category", "remove", "wanted")
    cut = (mean(after) - mean(before)) / (100 - mean(before))
    print(f"review: F1 {mean(before):.1f} before, {mean(after):.1f} after; the shortfall is cut by {cut:.0%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=[*SIZES, "review"])
    options = parser.parse_args()
    for part in [options.only] if options.only else [*SIZES, "review"]:
        corpus = "webkb" if part == "review" else part
        with tempfile.TemporaryDirectory() as folder:
            scenthound = imported(Path(folder), options.data / corpus / "pages.warc.gz")
            if part == "review":
                review(scenthound, options.data)
            for size in SIZES.get(part, ()):
                few_examples(scenthound, options.data, corpus, size)


if __name__ == "__main__":
    main()
