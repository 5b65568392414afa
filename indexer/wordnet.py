"""WordNet's database folder as a thesaurus."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from preprocessor.errors import InvalidInput
from preprocessor.terms import spaced_tokens
from store.thesaurus import Entry, Relation

_PARTS_OF_SPEECH = ("noun", "verb", "adj", "adv")
_POINTERS: dict[str, Relation] = {"@": "broader", "~": "narrower"}


class _Synset(NamedTuple):
    terms: list[str]
    pointers: list[tuple[Relation, str]]


class _Sense(NamedTuple):
    synset: str  # of the word's commonest sense
    tagged: int  # how many of its senses were seen in WordNet's sample texts


def read_wordnet(folder: Path) -> list[Entry]:
    """Each word in its commonest sense only: the others bring more noise than pages. The format is in wndb(5)."""
    folder = folder / "dict" if (folder / "dict").is_dir() else folder
    if not (folder / "index.noun").exists():
        raise InvalidInput(f"{folder} is not WordNet's database: it has no index.noun")
    best: dict[str, tuple[int, list[Entry]]] = {}
    for part in _PARTS_OF_SPEECH:
        try:
            synsets = {fields[0]: _synset(fields) for fields in _records(folder / f"data.{part}")}
            senses = {spaced_tokens(fields[0]): _sense(fields) for fields in _records(folder / f"index.{part}")}
            for term, sense in senses.items():
                if term not in best or sense.tagged > best[term][0]:
                    best[term] = sense.tagged, list(_entries(term, synsets, senses))
        except (ValueError, LookupError):
            raise InvalidInput(f"WordNet's {part} files in {folder} are damaged or cut off") from None
    return [entry for _, entries in best.values() for entry in entries]


def _records(path: Path) -> Iterator[list[str]]:
    with path.open(encoding="latin-1") as lines:
        yield from (line.partition("|")[0].split() for line in lines if not line.startswith(" "))


def _synset(fields: list[str]) -> _Synset:
    end = 4 + 2 * int(fields[3], 16)
    terms = [spaced_tokens(word.partition("(")[0]) for word in fields[4:end:2]]
    starts = range(end + 1, end + 1 + 4 * int(fields[end]), 4)
    return _Synset(terms, [(_POINTERS[fields[at]], fields[at + 1]) for at in starts if fields[at] in _POINTERS])


def _sense(fields: list[str]) -> _Sense:
    senses = int(fields[2])
    return _Sense(fields[-senses], int(fields[-senses - 1]))


def _entries(term: str, synsets: dict[str, _Synset], senses: dict[str, _Sense]) -> Iterator[Entry]:
    """A related term counts only if this is its commonest sense too: a "compact" is seldom a car."""
    own = senses[term].synset
    related: list[tuple[str, Relation, str]] = [(other, "synonym", own) for other in synsets[own].terms]
    related += [(synsets[offset].terms[0], relation, offset) for relation, offset in synsets[own].pointers]
    for other, relation, offset in related:
        # Symbols such as "Fe" and "in" are other words far more often.
        if len(other) > 2 and other != term and (other not in senses or senses[other].synset == offset):
            yield Entry(tuple(term.split()), other, relation)
