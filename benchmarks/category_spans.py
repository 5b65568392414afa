"""F1 from well-known pages of several manuals, each a site: sets that mean a section of each, and topics across them.

python -m benchmarks.category_spans MANUALS
"""

import argparse
import re
import tempfile
import tomllib
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.category_corpora import among, f1_of, imported, whole_lesson
from classifier.categorizer import CUT
from classifier.learning import learn
from classifier.lessons import Lesson


def read_sites(folders: dict[str, Path]) -> tuple[Lesson, np.ndarray]:
    """The lesson, and each page as "site/path"."""
    with tempfile.TemporaryDirectory() as scratch:
        for site, folder in folders.items():
            imported(Path(scratch), folder, "--base-url", f"http://{site}.test/")
        lesson, urls = whole_lesson(Path(scratch))
    pages = np.flatnonzero([url.endswith(".html") for url in urls])
    return lesson.take(pages), np.array([re.sub(r"http://(\w+)\.test", r"\1", url) for url in urls[pages]])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manuals", type=Path)
    manuals = parser.parse_args().manuals
    for collection in tomllib.loads(Path(__file__).with_suffix(".toml").read_text()).values():
        lesson, pages = read_sites({site: manuals / folder for site, folder in collection.pop("manuals").items()})
        for kind, picks in collection.items():
            scores = []
            for name, pick in picks.items():
                examples = among(pages, (f"{page}.html" for page in pick["examples"].split()))
                wanted = np.array([bool(re.match(pick["wanted"], page)) for page in pages]) & ~examples
                learned = learn(replace(lesson, labels=examples.astype(int)), "both")
                found = np.isin(lesson.ids, learned.lesson.ids[learned.probabilities >= CUT]) & ~examples
                scores.append(f1_of(found, wanted))
                print(f"  {name}: F1 {scores[-1]:.1f}, {found.sum()} pages for {wanted.sum()}", flush=True)
            print(f"{kind}, {len(scores)} sets: F1 {np.mean(scores):.1f}")


if __name__ == "__main__":
    main()
