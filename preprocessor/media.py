"""What kind of document a body is, by its declared type and its first bytes."""

import re

from preprocessor.decoding import decode
from preprocessor.page import PageType

_PAGE_TYPES: dict[str, PageType] = {
    "text/html": "html",
    "application/xhtml+xml": "html",
    "application/pdf": "pdf",
    "application/x-pdf": "pdf",
    "text/plain": "text",
    "text/markdown": "text",
    "text/x-markdown": "text",
    "text/x-rst": "text",
}
# What servers say when they do not know.
_GENERIC = frozenset(
    {
        "*/*",
        "application/download",
        "application/force-download",
        "application/octet-stream",
        "application/unknown",
        "application/x-download",
        "binary/octet-stream",
        "unknown/unknown",
    }
)
_XML = frozenset({"text/xml", "application/xml", "application/rss+xml", "application/atom+xml", "application/rdf+xml"})
_GZIP = frozenset({"application/gzip", "application/x-gzip"})

_SNIFFED_BYTES = 2048
_PROLOG = r"(?:\s|<\?.*?>|<!--.*?-->)*+"
_HTML_ROOT = re.compile(rf"{_PROLOG}<(?:!doctype\s+html|html)[\s>]", re.IGNORECASE | re.DOTALL)
_HTML_TAG = re.compile(
    rf"{_PROLOG}<(?:!doctype\s+html|!--|html|head|body|title|meta|link|base|script|style|frameset|iframe"
    r"|h[1-6]|div|p|a|b|br|table|font|center|main|article|section|pre|ul)(?![\w:-])",
    re.IGNORECASE | re.DOTALL,
)
_BINARY = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]")  # WHATWG MIME Sniffing, "binary data byte"
_UTF16_MARKS = (b"\xff\xfe", b"\xfe\xff")


def media_type(content_type: str | None) -> str:
    """The bare type in lower case; empty if the header is missing or names none."""
    named = re.match(r"""[\s"']*([\w.+*-]{1,60}/[\w.+*-]{1,100})""", content_type or "", re.ASCII)
    return "" if named is None or named[1].lower() in _GENERIC else named[1].lower()


def is_readable(content_type: str | None) -> bool:
    """Whether a body of this type may be a page, a sitemap or a feed, and so is worth fetching."""
    media = media_type(content_type)
    return not media or media in _PAGE_TYPES or media in _XML or media in _GZIP


def is_gzip(content_type: str | None) -> bool:
    return media_type(content_type) in _GZIP


def page_type(content_type: str | None, body: bytes) -> PageType | None:
    """How to read a body, or None if it is no page."""
    media = media_type(content_type)
    declared = _PAGE_TYPES.get(media)
    head = body[:_SNIFFED_BYTES]
    if media in _XML:
        return "html" if _HTML_ROOT.match(decode(head)) else None
    if media and not declared:
        return None
    if head.lstrip().startswith(b"%PDF-") and (declared != "text" or _is_binary(body[: 2**16])):
        return "pdf"
    if declared == "pdf":
        # A site that wants a login first often keeps the type of the file that was asked for.
        return "html" if _HTML_ROOT.match(decode(head)) else "pdf"
    if declared and "charset=utf-16" in (content_type or "").lower():
        return declared
    if _is_binary(head):
        return "html" if declared != "text" and _HTML_TAG.match(decode(head)) else None
    if declared:
        return declared
    start = decode(head)
    if _HTML_TAG.match(start):
        return "html"
    return None if not start or start.lstrip().startswith(("<?xml", "<svg", "{", "%!PS")) else "text"


def _is_binary(head: bytes) -> bool:
    # Real text may be full of one control character, such as backspace. Other data has zeros, or many kinds.
    found = _BINARY.findall(head)
    if len(found) <= 1 + len(head) // 25 or head.startswith(_UTF16_MARKS):
        return False
    return b"\0" in found or len(set(found)) > 4
