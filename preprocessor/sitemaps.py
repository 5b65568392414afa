"""Sitemaps (sitemaps.org) and feeds (RSS, Atom): documents that only list other addresses."""

import html
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from preprocessor.decoding import GZIP_MAGIC, decode, decompress
from preprocessor.errors import Unreadable
from preprocessor.limits import MAX_LINKS
from preprocessor.media import media_type
from preprocessor.page import Source
from preprocessor.urls import MAX_URL_LENGTH, is_web, normalize

# Tags are scanned, not parsed as XML: real sitemaps have bare ampersands and cut-off ends, and no entity is expanded.
_ROOT = re.compile(
    r"(?:\s|<\?.*?>|<!--.*?-->|<!DOCTYPE[^>\[]*+(?:\[.*?\])?\s*>)*+<(?:([\w.-]+):)?(urlset|sitemapindex|rss|RDF|feed)[\s>]",
    re.DOTALL,
)
_TAG = re.compile(
    r"<!--.*?(?:-->|\Z)|<!\[CDATA\[.*?(?:\]\]>|\Z)"
    r"|<(?P<name>/?[\w.:-]++)(?P<attributes>[^<>]*+)>(?P<content>(?:[^<]++|<!\[CDATA\[[^<>]*\]\]>)*+(?=</))?",
    re.DOTALL,
)
_ATTRIBUTE = re.compile(r"""(?<![\w:])([\w:]++)\s*=\s*(?:"([^"]*)"|'([^']*)')""")
_REFERENCE = re.compile(r"&(?:amp|lt|gt|quot|apos|#\d{1,7}|#x[\da-fA-F]{1,6});")  # `&copy=1` is a parameter
_ADDRESS_LINE = re.compile(r"https?://\S+", re.IGNORECASE)


class Listing(NamedTuple):
    pages: list[str]
    sitemaps: list[str]


def read_listing(source: Source) -> Listing | None:
    """The addresses in a sitemap, an index of sitemaps or a feed. None for any other document."""
    body = source.body
    content_type = source.headers.get("content-type", "")
    if body.startswith(GZIP_MAGIC):
        try:
            body = decompress(body, "gzip")
        except Unreadable:
            return None  # `parse` gives the reason
    start = decode(body[:2048], content_type)
    base = source.url if is_web(source.url) else None
    if root := _ROOT.match(start):
        text = decode(body, content_type)
        if root[2] in ("urlset", "sitemapindex"):
            urls = _normalized(_locations(text, root[1]), base)
            return Listing(urls, []) if root[2] == "urlset" else Listing([], urls)
        return Listing(_normalized(_entry_links(text), base), [])
    if _ADDRESS_LINE.match(start.lstrip()) and media_type(content_type) != "application/pdf":
        lines = [bare for line in decode(body, content_type).splitlines() if (bare := line.strip())]
        addresses = [line for line in lines if _ADDRESS_LINE.fullmatch(line)]
        if len(addresses) >= 0.8 * len(lines):
            return Listing(_normalized(addresses, base), [])
    return None


def _locations(text: str, prefix: str | None) -> Iterator[str]:
    """Extensions have a `loc` too, for pictures and films, under a prefix of their own."""
    for tag in _TAG.finditer(text):
        if tag["name"] in ("loc", f"{prefix}:loc"):
            yield _content(tag)
        elif tag["name"] in ("url", "sitemap") and is_web(address := _content(tag)):  # some leave `loc` out
            yield address


def _entry_links(text: str) -> Iterator[str]:
    """The page of each RSS item or Atom entry: its link, or else its permanent id."""
    inside = False
    link = permalink = ""
    for tag in _TAG.finditer(text):
        name = (tag["name"] or "").replace("atom:", "")
        if name in ("item", "entry"):
            inside, link, permalink = True, "", ""
        elif name in ("/item", "/entry"):
            inside = False
            yield link or permalink
        elif inside and name in ("link", "guid"):
            attributes = {key: double or single for key, double, single in _ATTRIBUTE.findall(tag["attributes"])}
            if name == "link" and attributes.get("rel", "alternate") == "alternate":
                link = link or _unescape(attributes.get("href", "")) or _content(tag)
            elif name == "guid" and attributes.get("isPermaLink") != "false" and is_web(_content(tag)):
                permalink = _content(tag)


def _content(tag: re.Match[str]) -> str:
    parts = re.split(r"<!\[CDATA\[(.*?)\]\]>", tag["content"] or "", flags=re.DOTALL)
    return "".join(part if place % 2 else _unescape(part) for place, part in enumerate(parts)).strip()


def _unescape(text: str) -> str:
    return _REFERENCE.sub(lambda reference: html.unescape(reference[0]), text)


def _normalized(addresses: Iterable[str], base: str | None) -> list[str]:
    urls: dict[str, None] = {}
    for address in addresses:
        if address and (url := normalize(address, base)) and len(url) <= MAX_URL_LENGTH:
            urls[url] = None
            if len(urls) == MAX_LINKS:
                break
    return list(urls)
