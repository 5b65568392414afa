"""How a page's attributes are spelled in the index, for filtering and for counting."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import quote

from indexer.query import Prefix, Query, Term, any_of
from preprocessor.terms import fold, spaced_tokens
from store.packing import key_of

MAX_MARK_LENGTH = 200
# People type a page's name, without what its title adds: "Otter - Wikipedia", "git(1)", "String (Java SE)".
_AFTER_NAME = re.compile(r" (?:[-–—|·•»]|::) |\(")

PRIVATE = Term("marks", "private")
DATED = Term("marks", "dated")


class Group(NamedTuple):
    """Pages that are counted alike. One count for each group gives exact counts for any nesting of categories."""

    language: str
    type: str
    models: tuple[int, ...]

    def encode(self) -> str:
        return "/".join((self.language, self.type, ",".join(map(str, self.models))))

    @classmethod
    def decode(cls, text: str) -> "Group":
        language, page_type, models = text.rsplit("/", 2)
        return cls(language, page_type, tuple(map(int, models.split(","))) if models else ())


@lru_cache(maxsize=1024, typed=True)
def mark(kind: str, value: str | int) -> Term:
    return Term("marks", f"{kind}:{quote(str(value), safe='/:%', errors='replace')}"[:MAX_MARK_LENGTH])


def in_models(model_ids: Iterable[int]) -> Query:
    return any_of(mark("model", model_id) for model_id in model_ids)


def at_address(url: str) -> Term:
    return mark("url", _bare(url).rstrip("/") + "/")


def titled(title: str) -> list[Term]:
    """A title's words, and the title with its punctuation, which tells `operator+` from `operator-`."""
    return [_title_words(title), mark("typed", key_of(" ".join(fold(title).split())))]


def _title_words(title: str) -> Term:
    return mark("title", key_of(spaced_tokens(title)))


def on_site(typed: str) -> Query:
    """A host with its subdomains, or, when a path follows the host, the addresses that start so."""
    place = _bare(typed).removeprefix("*").strip(".")
    if "/" in place.rstrip("/"):
        return Prefix("marks", mark("url", place).text)
    return mark("site", place.rstrip("/"))


def of_page(url: str, title: str, site: str, group: Group) -> list[Term]:
    labels = site.rsplit(":", 1)[0].split(".")
    sites = {site, *(".".join(labels[start:]) for start in range(len(labels)))}
    return [
        at_address(url),
        *titled(title),
        _title_words(_AFTER_NAME.split(title, maxsplit=1)[0] or title),
        mark("lang", group.language),
        mark("type", group.type),
        *(mark("site", name) for name in sites),
        *(mark("model", model_id) for model_id in group.models),
    ]


def _bare(url: str) -> str:
    return url.lower().partition("#")[0].split("://", 1)[-1].removeprefix("www.")
