"""Loading the thesaurus that searches are rewritten with. It takes effect at once, with no reindexing."""

from collections.abc import Sequence
from pathlib import Path

from indexer.thesaurus_files import read_thesaurus
from operations.collection import Collection
from preprocessor.terms import tokenize
from store import thesaurus
from store.thesaurus import Entry


def load(collection: Collection, paths: Sequence[Path]) -> int:
    """Put these sources in place of the thesaurus; with none, empty it. Returns how many terms have entries."""
    entries = [entry for path in paths for entry in read_thesaurus(path)]
    with collection.database.write(alone=True) as connection:
        thesaurus.replace(connection, entries)
    return len({entry.words for entry in entries})


def entries_of(collection: Collection, term: str) -> list[Entry]:
    words = tuple(tokenize(term))
    with collection.database.read() as connection:
        return thesaurus.look_up(connection, [words]).get(words, [])
