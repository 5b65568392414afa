"""The way in: any supported document to a page."""

from dataclasses import replace

from preprocessor.dates import read_date
from preprocessor.decoding import GZIP_MAGIC, decode, decompress, storable
from preprocessor.errors import Unreadable
from preprocessor.html import parse_html
from preprocessor.limits import check_size
from preprocessor.media import is_gzip, is_readable, media_type, page_type
from preprocessor.page import Page, Source
from preprocessor.plain_text import text_page

__all__ = ["is_readable", "parse"]


def parse(source: Source) -> Page:
    """Raises `Unreadable`, with the reason, for a document that is of another type or past a limit."""
    check_size(len(source.body))
    headers = {name: storable(value) for name, value in source.headers.items()}
    source = Source(source.url, source.body, headers, storable(source.title))
    content_type = headers.get("content-type", "")
    if source.body.startswith(GZIP_MAGIC) and is_readable(content_type):  # page.html.gz, served as it lies on disk
        source = replace(source, body=decompress(source.body, "gzip"))
        kind = page_type(None if is_gzip(content_type) else content_type, source.body)
        if kind == "text" and page_type(content_type, b"") != "text":  # an archive may hold any kind of data
            kind = None
    else:
        kind = page_type(content_type, source.body)

    if kind == "html":
        return parse_html(source.url, decode(source.body, content_type).encode(), headers)
    if kind == "text":
        published = read_date(headers.get("last-modified", ""))
        return text_page(source, decode(source.body, content_type), published=published)
    if kind == "pdf":
        from preprocessor.pdf import parse_pdf

        return parse_pdf(source)
    media = media_type(content_type)
    raise Unreadable(f"not a page: {'binary data' if page_type(media, b'') else media or 'unknown type'}")
