"""Changing the thesaurus an entry at a time. Searches follow at once."""

from dataclasses import dataclass
from itertools import islice

from indexer.thesaurus_files import parse_solr
from operations.collection import Collection
from preprocessor.errors import InvalidInput, NotFound
from preprocessor.terms import tokenize
from store import thesaurus
from store.thesaurus import Relation

LISTED_ENTRIES = 200
MAX_ENTRIES = 50_000  # in one request


@dataclass(frozen=True, slots=True)
class ThesaurusEntry:
    """A search for `term` also looks for `related`."""

    term: str
    related: str
    relation: Relation


def list_entries(collection: Collection, start: str = "", limit: int = LISTED_ENTRIES) -> list[ThesaurusEntry]:
    with collection.database.read() as connection:
        found = thesaurus.starting_with(connection, " ".join(tokenize(start)), limit)
    return [ThesaurusEntry(" ".join(words), related, relation) for words, related, relation in found]


def add_entries(collection: Collection, lines: str) -> int:
    """Take lines in Solr's synonym format, and return how many entries they make."""
    entries = list(islice(parse_solr(lines, "The new entries"), MAX_ENTRIES + 1))
    if not entries:
        raise InvalidInput("Write lines such as `car, automobile` or `tv => television`")
    if len(entries) > MAX_ENTRIES:
        raise InvalidInput(f"These lines make more than {MAX_ENTRIES:,} entries; load them from a file instead")
    with collection.database.write(alone=True) as connection:
        thesaurus.add(connection, entries)
    return len(entries)


def remove_entry(collection: Collection, term: str, related: str) -> None:
    with collection.database.write() as connection:
        if not thesaurus.remove(connection, tuple(tokenize(term)), " ".join(tokenize(related))):
            raise NotFound(f"The thesaurus does not lead from {term[:100]!r} to {related[:100]!r}")
