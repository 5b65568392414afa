"""Reading a thesaurus: a file in Solr's synonym format, or WordNet's database folder."""

import re
from collections.abc import Iterator
from itertools import permutations, product
from pathlib import Path
from typing import NamedTuple

from preprocessor.decoding import decode
from preprocessor.errors import InvalidInput, NotFound
from preprocessor.media import page_type
from preprocessor.terms import tokenize
from store.thesaurus import Entry, Relation

MAX_FILE_BYTES = 50 * 2**20
MAX_TERMS_ON_A_LINE = 200

# Solr has no hierarchy, so a comment line that is just one of these says what the `=>` lines below it mean.
_SECTIONS: dict[str, Relation] = {"synonyms": "synonym", "narrower": "narrower", "broader": "broader"}
_INVERSE: dict[Relation, Relation] = {"narrower": "broader", "broader": "narrower"}
_COMMENT = re.compile(r"(?:^|\s)#.*")
_SEPARATOR = re.compile(r"(?<!\\)[,;\t，]")
_WEIGHT = re.compile(r"\|[\d.]+\s*$")

_PARTS_OF_SPEECH = ("noun", "verb", "adj", "adv")
_POINTERS: dict[str, Relation] = {"@": "broader", "~": "narrower"}


def read_thesaurus(path: Path) -> list[Entry]:
    if not path.exists():
        raise NotFound(f"{path} does not exist")
    if path.is_dir():
        return _read_wordnet(path)
    if path.stat().st_size > MAX_FILE_BYTES:
        raise InvalidInput(f"{path} is larger than {MAX_FILE_BYTES // 2**20} MiB")
    data = path.read_bytes()
    if page_type("text/plain", data) != "text":
        raise InvalidInput(f"{path} is not a text file")
    entries = list(parse_solr(decode(data), str(path)))
    if not entries:
        raise InvalidInput(f"{path} holds no synonyms. Write lines such as `car, automobile` or `tv => television`")
    return entries


def parse_solr(text: str, name: str) -> Iterator[Entry]:
    relation: Relation = "synonym"
    for number, line in enumerate(text.splitlines(), 1):
        if line.lstrip().startswith("#"):
            relation = _SECTIONS.get(line.strip(' \t#:,;"').lower(), relation)
        sides = [_terms(side) for side in _COMMENT.sub("", line).split("=>")]
        if len(sides) > 2 or (len(sides) == 2 and not all(sides)):
            raise InvalidInput(f"{name}, line {number}: `=>` stands once on a line, with terms on both sides")
        if sum(map(len, sides)) > MAX_TERMS_ON_A_LINE:
            raise InvalidInput(f"{name}, line {number}: more than {MAX_TERMS_ON_A_LINE} terms")
        if len(sides) == 1:
            yield from (Entry(words, " ".join(other), "synonym") for words, other in permutations(sides[0], 2))
            continue
        for words, other in product(*sides):
            if words != other:
                yield Entry(words, " ".join(other), relation)
                if relation in _INVERSE:
                    yield Entry(other, " ".join(words), _INVERSE[relation])


def _terms(side: str) -> list[tuple[str, ...]]:
    terms = (tuple(tokenize(_WEIGHT.sub("", term))) for term in _SEPARATOR.split(side))
    return [term for term in dict.fromkeys(terms) if term]


class _Synset(NamedTuple):
    terms: list[str]
    pointers: list[tuple[Relation, str]]


def _read_wordnet(folder: Path) -> list[Entry]:
    """Each word in its commonest sense only: the others bring more noise than pages. The format is in wndb(5)."""
    folder = folder / "dict" if (folder / "dict").is_dir() else folder
    if not (folder / "index.noun").exists():
        raise InvalidInput(f"{folder} is not WordNet's database: it has no index.noun")
    best: dict[str, tuple[int, list[Entry]]] = {}
    for part in _PARTS_OF_SPEECH:
        try:
            synsets = {fields[0]: _synset(fields) for fields in _records(folder / f"data.{part}")}
            for lemma, _, senses, *fields in _records(folder / f"index.{part}"):
                tagged, commonest = int(fields[-int(senses) - 1]), synsets[fields[-int(senses)]]
                if lemma not in best or tagged > best[lemma][0]:
                    best[lemma] = tagged, list(_entries(tuple(tokenize(lemma)), commonest, synsets))
        except (ValueError, LookupError):
            raise InvalidInput(f"WordNet's {part} files in {folder} are damaged or cut off") from None
    return [entry for _, entries in best.values() for entry in entries]


def _records(path: Path) -> Iterator[list[str]]:
    with path.open(encoding="latin-1") as lines:
        yield from (line.partition("|")[0].split() for line in lines if not line.startswith(" "))


def _synset(fields: list[str]) -> _Synset:
    end = 4 + 2 * int(fields[3], 16)
    terms = [" ".join(tokenize(word.partition("(")[0])) for word in fields[4:end:2]]
    starts = range(end + 1, end + 1 + 4 * int(fields[end]), 4)
    return _Synset(terms, [(_POINTERS[fields[at]], fields[at + 1]) for at in starts if fields[at] in _POINTERS])


def _entries(words: tuple[str, ...], synset: _Synset, synsets: dict[str, _Synset]) -> Iterator[Entry]:
    related: list[tuple[str, Relation]] = [(term, "synonym") for term in synset.terms]
    related += [(synsets[offset].terms[0], relation) for relation, offset in synset.pointers]
    # Symbols such as "Fe" and "in" are other words far more often.
    yield from (Entry(words, term, relation) for term, relation in related if len(term) > 2 and term != " ".join(words))
