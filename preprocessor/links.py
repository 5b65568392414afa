"""The links of an HTML document."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

from preprocessor.limits import MAX_LINKS
from preprocessor.page import Link
from preprocessor.urls import MAX_URL_LENGTH, normalize

MAX_ANCHOR_LENGTH = 200

_NOFOLLOW = re.compile(r"\bnofollow\b", re.IGNORECASE)
_GROUPING = frozenset({"ul", "ol", "dl", "table", "p", "div", "nav", "section", "pre", "body"})
_LINKING = (
    "a[href], area[href], frame[src], iframe[src], link[rel=next][href],"
    "link[rel=alternate][type$='rss+xml'][href], link[rel=alternate][type$='atom+xml'][href]"
)


def read_links(tree: LexborHTMLParser, base: str, follow: bool) -> list[Link]:
    """Each http(s) target once, with its first anchor text, in the order of the page."""
    links: dict[str, Link] = {}
    settled = {""}
    groups: dict[int, int] = {}
    for node in tree.css(_LINKING):
        attributes = node.attributes
        written = (attributes.get("href") or attributes.get("src") or "").partition("#")[0]
        if written in settled:
            continue
        url = normalize(written, base)
        if url is None or len(url) > MAX_URL_LENGTH:
            settled.add(written)
            continue
        rel = attributes.get("rel")
        followed = follow and not (rel and _NOFOLLOW.search(rel))
        if earlier := links.get(url):
            link = earlier._replace(anchor=earlier.anchor or _anchor(node), follow=earlier.follow or followed)
        else:
            link = Link(url, _anchor(node), groups.setdefault(_group(node), len(groups)), followed)
        links[url] = link
        if link.anchor and link.follow:
            settled.add(written)
        if len(links) == MAX_LINKS:
            break
    return list(links.values())


def _anchor(node: LexborNode) -> str:
    words = node.text().split()
    if not words:
        words = ((node.css_first("img[alt]") or node).attributes.get("alt") or "").split()
    return " ".join(words)[:MAX_ANCHOR_LENGTH]


def _group(node: LexborNode) -> int:
    while (parent := node.parent) is not None:
        node = parent
        if node.tag in _GROUPING:
            break
    return node.mem_id
