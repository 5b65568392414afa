"""Loading and editing the thesaurus that searches are rewritten with. Changes count at once, with no reindexing."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from indexer.thesaurus_files import parse_solr, read_thesaurus
from operations.collection import Collection
from preprocessor.errors import InvalidInput, NotFound
from preprocessor.terms import spaced_tokens, tokenize
from store import thesaurus
from store.thesaurus import Entry, Relation

LISTED_ENTRIES = 200
MAX_ENTRIES = 50_000  # in one request


@dataclass(frozen=True, slots=True)
class ThesaurusEntry:
    """A search for `term` also looks for `related`."""

    term: str
    related: str
    relation: Relation


def load(collection: Collection, paths: Sequence[Path]) -> int:
    """Put these sources in place of the thesaurus; with none, empty it. Returns how many terms have entries."""
    # Made first, since every other writer waits for the transaction.
    rows = thesaurus.rows_of(entry for path in paths for entry in read_thesaurus(path))
    with collection.database.write(alone=True) as connection:
        thesaurus.replace(connection, rows)
    return len({row.term for row in rows})


def entries_of(collection: Collection, term: str) -> list[Entry]:
    words = tuple(tokenize(term))
    with collection.database.read() as connection:
        return thesaurus.look_up(connection, [words]).get(words, [])


def list_entries(collection: Collection, start: str = "", limit: int = LISTED_ENTRIES) -> list[ThesaurusEntry]:
    with collection.database.read() as connection:
        found = thesaurus.starting_with(connection, spaced_tokens(start), limit)
    return [ThesaurusEntry(" ".join(words), related, relation) for words, related, relation in found]


def add_entries(collection: Collection, lines: str) -> int:
    """Take lines in Solr's synonym format, and return how many entries they make."""
    entries = list(islice(parse_solr(lines, "The new entries"), MAX_ENTRIES + 1))
    if not entries:
        raise InvalidInput("Write lines such as `car, automobile` or `tv => television`")
    if len(entries) > MAX_ENTRIES:
        raise InvalidInput(f"These lines make more than {MAX_ENTRIES:,} entries; load them from a file instead")
    rows = thesaurus.rows_of(entries)
    with collection.database.write(alone=True) as connection:
        thesaurus.add(connection, rows)
    return len(entries)


def remove_entry(collection: Collection, term: str, related: str) -> None:
    with collection.database.write() as connection:
        if not thesaurus.remove(connection, tuple(tokenize(term)), spaced_tokens(related)):
            raise NotFound(f"The thesaurus does not lead from {term[:100]!r} to {related[:100]!r}")
