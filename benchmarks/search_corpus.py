"""The manuals as a collection, for the search benchmarks. Each manual is a site, and the largest are categories."""

import random
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

from benchmarks.support import Scenthound

SMALL = ("postgresql-doc-15", "python3.11-doc", "python-django-doc", "sqlite3-doc")  # about 3,000 pages
CATEGORIES = 4
EXAMPLES = 20


def import_manuals(scenthound: Scenthound, manuals: Sequence[Path]) -> dict[str, list[str]]:
    """Import the HTML files of these folders, and return each one's addresses."""
    addresses = {}
    for manual in manuals:
        base = f"https://{manual.name.replace('.', '')}.test/"
        files = [path.relative_to(manual) for path in manual.rglob("*.html") if not path.is_symlink()]
        with tempfile.TemporaryDirectory() as folder:
            for file in files:
                Path(folder, file).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(manual / file, Path(folder, file))
            scenthound("import", folder, "--base-url", base)
        addresses[manual.name] = base
    pages = [page["url"] for page in scenthound.export()]
    return {name: sorted(url for url in pages if url.startswith(base)) for name, base in addresses.items()}


def build(scenthound: Scenthound, manuals: Sequence[Path]) -> None:
    """Does nothing if the collection is there from an earlier run."""
    if scenthound.folder.exists():
        return
    addresses = import_manuals(scenthound, manuals)
    for name in sorted(addresses, key=lambda name: -len(addresses[name]))[:CATEGORIES]:
        scenthound("category", "add", name.split("-doc")[0], *random.Random(0).sample(addresses[name], EXAMPLES))
