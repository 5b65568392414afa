"""Reading a typed query. Nothing is an error: what is not an operator is words."""

import re
from calendar import monthrange
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

from indexer.query import Days
from preprocessor.terms import tokenize

MAX_PREFIXES = 8

_QUOTES = str.maketrans(dict.fromkeys("“”„‟«»＂「」", '"'))
_ITEM = re.compile(
    r"""(?P<sign>[-−–+](?=[^\W\d_]|"|\.\w))?
        (?:(?P<operator>site|title|category|lang|type|after|before|date):(?=[^\s:]))?
        (?:"(?P<quoted>[^"]*)"|(?P<bare>\S[^\s"]*))""",
    re.VERBOSE | re.IGNORECASE,
)
_DATE = re.compile(r"(\d{4})(?:[-/](\d\d?)(?:[-/](\d\d?))?)?")


@dataclass(frozen=True, slots=True)
class Words:
    """What stood between two spaces, or in quotes."""

    typed: str
    start: int  # in the query
    tokens: tuple[str, ...]
    quoted: bool = False
    prefix: bool = False  # the last token is the start of a word
    in_title: bool = False


@dataclass(frozen=True, slots=True)
class Filter:
    name: str  # site, category, lang or type
    value: str


Item = Words | Filter | Days


@dataclass(slots=True)
class Clause:
    """One item, or several joined by OR."""

    items: list[Item]
    excluded: bool = False
    required: bool = False  # written with a plus


def parse(text: str) -> list[Clause]:
    clauses: list[Clause] = []
    prefixes = 0
    for match in _ITEM.finditer(text.translate(_QUOTES)):
        item = _item(match, may_be_prefix=prefixes < MAX_PREFIXES)
        if item is None:
            continue
        prefixes += isinstance(item, Words) and item.prefix
        clause = Clause([item], excluded=match["sign"] not in (None, "+"), required=match["sign"] == "+")
        if len(clauses) > 1 and _is_or(clauses[-1]) and _joins(clauses[-2]) and _joins(clause):
            clauses.pop()
            clauses[-1].items.append(item)
        else:
            clauses.append(clause)
    return clauses


def _is_or(clause: Clause) -> bool:
    item = clause.items[0]
    return isinstance(item, Words) and item.typed == "OR" and not (item.quoted or item.in_title or clause.excluded)


def _joins(clause: Clause) -> bool:
    return not clause.excluded and not _is_or(clause)


def _item(match: re.Match[str], may_be_prefix: bool) -> Item | None:
    operator = (match["operator"] or "").lower()
    quoted = match["quoted"] is not None
    value = "quoted" if quoted else "bare"
    typed, start = match[value], match.start(value)
    if operator in ("site", "category", "lang", "type"):
        return Filter(operator, typed)
    if operator in ("after", "before", "date"):
        with suppress(ValueError):
            return _days(operator, typed)
        typed, start = f"{match['operator']}:{typed}", match.start("operator")
    tokens = tuple(tokenize(typed))
    if not tokens:
        return None
    prefix = may_be_prefix and not quoted and typed.endswith("*") and typed[-2].isalnum() and len(tokens[-1]) > 1
    return Words(typed, start, tokens, quoted, prefix, operator == "title")


def _days(operator: str, text: str) -> Days:
    first, last = date.min.toordinal(), date.max.toordinal()
    if operator == "after":
        return Days(_period(text).first, last)
    if operator == "before":
        return Days(first, _period(text).first - 1)
    low, dots, high = text.partition("..")
    if not dots:
        return _period(text)
    return Days(_period(low).first if low else first, _period(high).last if high else last)


def _period(text: str) -> Days:
    """A year, a month or a day."""
    match = _DATE.fullmatch(text)
    if match is None:
        raise ValueError(text)
    year, month, day = match.groups()
    first = date(int(year), int(month or 1), int(day or 1))
    last_month = int(month or 12)
    last = date(first.year, last_month, int(day or monthrange(first.year, last_month)[1]))
    return Days(first.toordinal(), last.toordinal())
