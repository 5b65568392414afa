"""What the searcher is asked, and what it answers. orjson turns the answers into the public JSON as they are."""

from dataclasses import dataclass, field
from datetime import date
from typing import Literal, get_args

from preprocessor.errors import InvalidInput

MAX_QUERY_LENGTH = 4000
MAX_LIMIT = 1000
MAX_DEPTH = 10_000

# `newest` goes by a page's date, or else the day it was stored. `added` puts the page that was stored last first.
Order = Literal["best", "newest", "added"]


@dataclass(frozen=True, slots=True)
class SearchRequest:
    q: str = ""  # empty to browse
    categories: list[str] | tuple[str, ...] = ()  # any of them
    limit: int = 10
    offset: int = 0
    operator: bool = False  # may see private pages
    order: Order = "best"
    expand: bool = True  # add related terms from the thesaurus and the categories' rules
    explain: bool = False
    group: bool = False  # also give the best few hits of each category

    def __post_init__(self) -> None:
        object.__setattr__(self, "q", checked_query(self.q))
        check_limit(self.limit)
        if self.order not in get_args(Order):
            raise InvalidInput(f"The order must be one of {', '.join(get_args(Order))}")
        if self.offset < 0:
            raise InvalidInput("The offset cannot be negative")
        if self.offset + self.limit > MAX_DEPTH:
            raise InvalidInput(f"Only the first {MAX_DEPTH:,} results can be paged through; narrow the search")


def checked_query(text: str) -> str:
    """Bytes that were not UTF-8 arrive as surrogates, which can be neither searched for nor shown."""
    if len(text) > MAX_QUERY_LENGTH:
        raise InvalidInput(f"The query is longer than {MAX_QUERY_LENGTH:,} characters")
    return text.encode(errors="replace").decode()


def check_limit(limit: int) -> None:
    if not 0 <= limit <= MAX_LIMIT:
        raise InvalidInput(f"The limit must be from 0 to {MAX_LIMIT:,}")


@dataclass(slots=True)
class Label:
    name: str
    score: float


@dataclass(slots=True)
class Count:
    name: str
    count: int


@dataclass(slots=True)
class Hit:
    id: int
    url: str  # a relative path for a file that was imported without an address
    title: str
    snippet: str
    highlights: list[tuple[int, int]]  # start and end in the snippet, in characters (code points)
    score: float
    categories: list[Label]
    site: str
    type: str
    language: str
    published: date | None
    added_at: float  # seconds since the epoch
    copies: int  # how many other addresses are folded into this hit
    explanation: dict[str, float] | None = None  # the parts that add up to the score


@dataclass(slots=True)
class Facets:
    categories: list[Count]  # a parent counts each page below it once
    sites: list[Count]
    languages: list[Count]
    types: list[Count]


@dataclass(slots=True)
class Expansion:
    """A term that was searched for beside a typed one."""

    word: str
    term: str
    relation: str  # synonym, broader, narrower or related

    @property
    def widens(self) -> bool:
        """A category's related terms only rank, so that choosing a category gives as many results as its count said."""
        return self.relation != "related"


@dataclass(slots=True)
class HitGroup:
    name: str
    count: int
    hits: list[Hit]


@dataclass(slots=True)
class Results:
    total: int
    hits: list[Hit]
    facets: Facets
    rewrite: list[Expansion] = field(default_factory=list)
    did_you_mean: str | None = None  # the whole query, respelled
    groups: list[HitGroup] = field(default_factory=list)


@dataclass(slots=True)
class PageDetails:
    id: int
    url: str
    title: str
    text: str
    categories: list[Label]
    site: str
    type: str
    language: str
    published: date | None
    added_at: float
    copies: list[str]  # the other addresses
