"""What an HTML document says about itself: meta tags, link tags and JSON-LD."""

import json
import re
from collections import defaultdict, deque
from dataclasses import dataclass, field
from datetime import date

from selectolax.lexbor import LexborHTMLParser, LexborNode

from preprocessor.dates import read_date

_MAX_SCHEMA_TYPES = 50
# In order of trust.
_DATE_NAMES = (
    "article:published_time",
    "og:published_time",
    "datepublished",
    "citation_publication_date",
    "citation_date",
    "dcterms.issued",
    "dc.date.issued",
    "dcterms.created",
    "dc.date.created",
    "dc.date",
    "dcterms.date",
    "pubdate",
    "publishdate",
    "publish_date",
    "publish-date",
    "publication_date",
    "date",
)
_DATED = "[itemprop=datePublished], time[pubdate], time.published, time.dt-published, time.entry-date"
_DATE_IN_PATH = re.compile(r"/((?:19|20)\d\d[/-]\d\d[/-]\d\d)(?!\d)")
_NOT_THE_PAGE = frozenset({"comment", "review", "reviews", "itemListElement", "citation", "isPartOf"})


@dataclass(slots=True)
class Metadata:
    meta: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))  # by lower-case name
    title: str = ""
    base: str | None = None
    canonicals: list[str] = field(default_factory=list)
    schema_types: dict[str, None] = field(default_factory=dict)
    schema_date: date | None = None
    has_scripts: bool = False

    def first(self, *names: str) -> str:
        return next((content for name in names for content in self.meta.get(name, ()) if content.strip()), "")


def read_metadata(tree: LexborHTMLParser) -> Metadata:
    """The whole tree is searched, since one stray tag in the head pushes the rest of the head into the body."""
    found = Metadata()
    for node in tree.tags("meta"):
        attributes = node.attributes
        name = attributes.get("name") or attributes.get("property") or attributes.get("http-equiv") or ""
        name = name.strip().lower()
        if name != "refresh" or not _is_within(node, "noscript"):  # that one leads to "please turn on JavaScript"
            found.meta[name].append(attributes.get("content") or "")
    for node in tree.tags("link"):
        attributes = node.attributes
        if "canonical" in (attributes.get("rel") or "").lower().split():
            found.canonicals.append(attributes.get("href") or "")
    for node in tree.tags("script"):
        kind = (node.attributes.get("type") or "").lower()
        if "ld+json" in kind:
            _read_json_ld(node.text(), found)
        else:
            found.has_scripts = True
    found.title = next((node.text() for node in tree.tags("title") if not _is_within(node, "svg")), "")
    found.base = next((href for node in tree.tags("base") if (href := node.attributes.get("href"))), None)
    return found


def published_date(found: Metadata, tree: LexborHTMLParser, html: bytes, url: str) -> date | None:
    if found.schema_date:
        return found.schema_date
    written = [content for name in _DATE_NAMES for content in found.meta.get(name, ())]
    if b"<time" in html or b"datePublished" in html:  # much quicker than a search of the tree that finds nothing
        # Several times in articles make a list of other pages, each with its own date.
        times = tree.css("article time[datetime], main time[datetime]")
        for node in [*tree.css(_DATED)[:1], *(times[:1] if len(times) <= 2 else [])]:
            written.append(node.attributes.get("datetime") or node.attributes.get("content") or node.text())
    return next(filter(None, map(read_date, [*written, *_DATE_IN_PATH.findall(url)])), None)


def _is_within(node: LexborNode, tag: str) -> bool:
    for _ in range(4):
        if (parent := node.parent) is None:
            break
        if parent.tag == tag:
            return True
        node = parent
    return False


def _read_json_ld(script: str, found: Metadata) -> None:
    """Outer things come first, so the date is the page's own and not that of something it mentions."""
    try:
        # Some wrap the JSON in a comment or in CDATA, and many leave line breaks in its strings.
        start = re.search(r"\{|\[\s*\{", script)
        waiting = deque([(json.JSONDecoder(strict=False).raw_decode(script, start.start())[0], True)] if start else [])
    except (ValueError, RecursionError):
        return
    while waiting:
        value, is_own = waiting.popleft()
        if isinstance(value, list):
            waiting += ((item, is_own) for item in value)
        elif isinstance(value, dict):
            types = value.get("@type")
            for name in types if isinstance(types, list) else [types]:
                if isinstance(name, str) and len(found.schema_types) < _MAX_SCHEMA_TYPES:
                    found.schema_types[re.split("[/:#]", name)[-1]] = None
            if is_own and not found.schema_date and isinstance(day := value.get("datePublished"), str):
                found.schema_date = read_date(day)
            waiting += ((item, is_own and key not in _NOT_THE_PAGE) for key, item in value.items())
