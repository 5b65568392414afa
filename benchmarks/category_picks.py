"""F1 from the well-known pages of software manuals: sets that mean a whole section, and sets that mean a topic in one.

python -m benchmarks.category_picks MANUALS
"""

import argparse
import re
import tempfile
import tomllib
from collections import defaultdict
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from benchmarks.category_corpora import among, f1_of, imported, whole_lesson
from classifier.categorizer import CUT
from classifier.learning import learn
from classifier.lessons import Lesson

SITE = "http://manual.test/"


@cache
def read_manual(folder: Path) -> tuple[Lesson, np.ndarray]:
    root = min(folder.rglob("index.html"), key=lambda path: len(path.parts)).parent
    with tempfile.TemporaryDirectory() as scratch:
        imported(Path(scratch), root, "--base-url", SITE)
        return whole_lesson(Path(scratch))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manuals", type=Path)
    manuals, results = parser.parse_args().manuals, defaultdict(list)
    for kind, picks in tomllib.loads(Path(__file__).with_suffix(".toml").read_text()).items():
        for pick in picks:
            lesson, urls = read_manual(manuals / pick["manual"])
            wanted = np.array([bool(re.match(rf"{SITE}(?={pick['wanted']}).*\.html$", url)) for url in urls])
            given = [f"{SITE}{pick['prefix']}{name}.html" for name in pick["names"].split()]
            for size in sorted({5, len(given)}):
                examples = among(urls, given[:size])
                learned = learn(replace(lesson, labels=examples.astype(int)), "both")
                found = np.isin(lesson.ids, learned.lesson.ids[learned.probabilities >= CUT])
                f1 = f1_of(found & ~examples, wanted & ~examples)
                results[kind, size].append((f1, learned.is_section))
                print(f"{pick['wanted'][:40]}, {size}: F1 {f1:.1f}, {found.sum()} pages for {wanted.sum()}", flush=True)
    for (kind, size), rows in results.items():
        f1, sections = np.mean(rows, axis=0)
        print(f"{kind}, {size} examples, {len(rows)} sets: F1 {f1:.1f}, {sections:.0%} taken for a section")


if __name__ == "__main__":
    main()
