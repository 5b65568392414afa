"""`category add` on WebKB until searchable, beside tf-idf and pulearn's bagging. Both start as fresh processes.

python -m benchmarks.category_speed DATA_FOLDER
"""

import argparse
import os
import shutil
import sys
import tempfile
from pathlib import Path
from statistics import median

from benchmarks.category_corpora import draws, held_draws, imported
from benchmarks.support import Scenthound, measure
from operations.collection import DATABASE_FILE


def race(data: Path, scratch: Path) -> tuple[float, float]:
    """Our median seconds and the peer's: two classes from 20 examples and two from 100, each in a fresh collection."""
    original = imported(scratch / "webkb", data / "webkb" / "pages.warc.gz")
    chosen = [*list(draws(data, "webkb", 20, [0]))[::2], *list(draws(data, "webkb", 100, [0]))[1::2]]
    peer = [sys.executable, Path(__file__).with_name("category_peer.py"), original.folder / DATABASE_FILE]
    ours, theirs = [], []
    for name, examples, _ in held_draws(original, *chosen):
        copy = Scenthound(shutil.copytree(original.folder, scratch / f"webkb-{name}"))
        os.sync()  # or the first commit would wait for the whole copy to reach the disk
        ours.append(copy("category", "add", name, *examples).seconds)
        # Its small fits are quicker on one thread.
        theirs.append(measure([*peer, *examples], os.environ | {"OMP_NUM_THREADS": "1"}).seconds)
    return median(ours), median(theirs)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    with tempfile.TemporaryDirectory() as folder:
        own, other = race(parser.parse_args().data, Path(folder))
    print(f"category add {own:.2f} s, pulearn {other:.2f} s: {other / own:.2f} times as fast")
