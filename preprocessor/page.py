"""A page before and after it is parsed."""

from dataclasses import dataclass, field
from datetime import date
from typing import Literal, NamedTuple

PageType = Literal["html", "pdf", "text"]

Zone = Literal[
    "url",  # the path and query; the host is left out
    "title",
    "headings",
    "meta",  # description and keywords
    "schema",  # JSON-LD @type values
    "anchors",  # the text of the page's own links
    "body",  # the main text
    "rest",  # visible text outside the main text
]


@dataclass(frozen=True, slots=True)
class Source:
    """A document as it was fetched or read."""

    url: str  # http(s), or a relative path for a file that has no address
    body: bytes
    headers: dict[str, str] = field(default_factory=dict)  # lower-case names
    title: str = ""  # for formats that carry the title beside the text


class Link(NamedTuple):
    url: str
    anchor: str = ""
    group: int = 0  # shared by the links of one list, table or paragraph of a page
    follow: bool = True


@dataclass(frozen=True, slots=True)
class Page:
    url: str
    title: str
    text: str  # the main text, one block a line
    tokens: dict[Zone, str]  # every zone's tokens in reading order, unstemmed, joined by spaces
    links: list[Link] = field(default_factory=list)  # each address once
    type: PageType = "html"
    language: str = ""  # ISO 639-1, or empty when unknown
    published: date | None = None
    canonical: str | None = None
    noindex: bool = False
    redirect: str | None = None  # the target of a meta refresh on a page that only forwards
    needs_javascript: bool = False  # scripts, and next to no text without them
