"""The way in: any supported document to a page."""

from w3lib.encoding import html_to_unicode

from preprocessor.errors import Unreadable
from preprocessor.html import parse_html
from preprocessor.media import is_readable
from preprocessor.page import Page, Source
from preprocessor.zones import clean_title, tokenize_zones

__all__ = ["is_readable", "parse"]


def parse(source: Source) -> Page:
    """Raises `Unreadable`, with the reason, for a document that is of another type or past a limit."""
    content_type = source.headers.get("content-type", "text/html")
    media_type = content_type.partition(";")[0].strip().lower()
    _, text = html_to_unicode(content_type, source.body)
    if media_type in ("text/html", "application/xhtml+xml"):
        return parse_html(source.url, text, source.headers)
    if media_type == "text/plain":
        title = clean_title(source.title)
        return Page(source.url, title, text, tokenize_zones(source.url, title=title, body=text), type="text")
    raise Unreadable(f"not a page: {media_type}")
