"""Reading a thesaurus: a file in Solr's synonym format, or WordNet's database folder."""

import re
from collections.abc import Iterator
from itertools import permutations, product
from pathlib import Path

from indexer.wordnet import read_wordnet
from preprocessor.errors import InvalidInput, NotFound
from preprocessor.terms import tokenize
from preprocessor.text_files import read_text
from store.thesaurus import Entry, Relation

MAX_TERMS_ON_A_LINE = 200

# Solr has no hierarchy, so a comment line that is just one of these says what the `=>` lines below it mean.
_SECTIONS: dict[str, Relation] = {"synonyms": "synonym", "narrower": "narrower", "broader": "broader"}
_INVERSE: dict[Relation, Relation] = {"narrower": "broader", "broader": "narrower"}
_COMMENT = re.compile(r"(?:^|\s)#.*")
_SEPARATOR = re.compile(r"(?<!\\)[,;\t，]")
_WEIGHT = re.compile(r"\|[\d.]+\s*$")


def read_thesaurus(path: Path) -> list[Entry]:
    if not path.exists():
        raise NotFound(f"{path} does not exist")
    if path.is_dir():
        return read_wordnet(path)
    with path.open("rb") as file:
        entries = list(parse_solr(read_text(file, str(path)), str(path)))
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
