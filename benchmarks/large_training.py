"""The memory and time of `category add` on a hundred thousand and on a million stored pages.

The newsgroup posts are imported, and their rows repeated under other addresses.
Usage: python -m benchmarks.large_training DATA
"""

import argparse
import csv
import random
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from benchmarks.support import Scenthound
from operations.collection import DATABASE_FILE
from store.tables.pages import pages


def repeat(scenthound: Scenthound, originals: int, size: int) -> int:
    """Add rounds of copies until there are `size` pages. They stay out of the index unless they join the category."""
    changed = {"id": "id + :shift", "key": "random()", "url": "url || '?' || :shift", "copy_of": "NULL"}
    columns = ", ".join(changed.get(column.name, column.name) for column in pages.c)
    with closing(sqlite3.connect(scenthound.folder / DATABASE_FILE)) as database, database:
        [(held,)] = database.execute("SELECT max(id) FROM pages")
        for shift in range(held, size, originals):
            values = {"shift": shift, "last": originals}
            database.execute(f"INSERT INTO pages SELECT {columns} FROM pages WHERE id <= :last", values)
            database.execute(
                "INSERT INTO contents SELECT page_id + :shift, analyser, text, tokens, links FROM contents"
                " WHERE page_id <= :last",
                values,
            )
        return database.execute("SELECT count(*) FROM pages").fetchone()[0]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    news = parser.parse_args().data / "news"
    with (news / "labels.csv").open() as file, tempfile.TemporaryDirectory() as folder:
        wanted = [
            row["url"]
            for row in csv.DictReader(file)
            if (row["label"], row["split"]) == ("rec.sport.baseball", "train")
        ]
        scenthound = Scenthound(Path(folder), engine="tantivy")
        originals = scenthound.json("import", news / "train.jsonl.gz")["stored"]
        examples = scenthound.held(random.Random(0).sample(wanted, 20))
        for size in (100_000, 1_000_000):
            held = repeat(scenthound, originals, size)
            run = scenthound("category", "add", f"baseball{size}", *examples)
            print(
                f"{held:,} pages: {run.seconds:.0f} s, {run.peak_mb:.0f} MB. {run.stdout.splitlines()[0]}", flush=True
            )
