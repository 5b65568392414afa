"""The query tree that every engine answers. Its terms are finished: no engine splits, folds or stems them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, TypeAlias

# Stems in reading order. They can be matched as phrases, and scored.
TextField = Literal["title", "headings", "body", "rest"]
# `words` is the set of a page's unstemmed words, and `marks` holds what filters ask for (see indexer.marks).
SetField = Literal["words", "marks"]
Field: TypeAlias = TextField | SetField


@dataclass(frozen=True, slots=True)
class Term:
    field: Field
    text: str


@dataclass(frozen=True, slots=True)
class Phrase:
    field: TextField
    terms: tuple[str, ...]  # two or more


@dataclass(frozen=True, slots=True)
class Prefix:
    field: Field
    text: str


@dataclass(frozen=True, slots=True)
class Days:
    """Documents whose day lies between these two ordinals, both included."""

    first: int
    last: int


@dataclass(frozen=True, slots=True)
class Ids:
    ids: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class And:
    parts: tuple["Query", ...]


@dataclass(frozen=True, slots=True)
class Or:
    parts: tuple["Query", ...]


@dataclass(frozen=True, slots=True)
class Not:
    part: "Query"


Query: TypeAlias = Term | Phrase | Prefix | Days | Ids | And | Or | Not

EVERYTHING = And(())
NOTHING = Or(())


@dataclass(frozen=True, slots=True)
class Boost:
    """Adds `weight` times BM25's saturated frequency, which runs from 0 to 1. The weight includes any idf."""

    query: Term | Phrase
    weight: float


@dataclass(frozen=True, slots=True)
class Bonus:
    """Adds `weight` to each document that matches."""

    query: Query
    weight: float


def all_of(parts: Iterable[Query]) -> Query:
    kept = tuple(part for part in parts if part != EVERYTHING)
    return kept[0] if len(kept) == 1 else And(kept)


def any_of(parts: Iterable[Query]) -> Query:
    flat = tuple(inner for part in parts for inner in (part.parts if isinstance(part, Or) else (part,)))
    return flat[0] if len(flat) == 1 else Or(flat)


def sequence(field: TextField, terms: tuple[str, ...]) -> Term | Phrase:
    return Term(field, terms[0]) if len(terms) == 1 else Phrase(field, terms)
