"""Putting pages into a collection without a crawl."""

from preprocessor.page import Source
from preprocessor.parse import parse
from store import pages
from store.packing import pack


def html(title, body="", head="", lang="en"):
    return f'<!doctype html><html lang="{lang}"><head><title>{title}</title>{head}</head><body>{body}</body></html>'


def packed(url, document):
    source = Source(url, document.encode(), {"content-type": "text/html; charset=utf-8"})
    return pack(parse(source), source)


def store_pages(collection, documents, role="page", private=False):
    """Save {url: html} and return {url: id}."""
    with collection.database.write() as connection:
        batch = [packed(url, document) for url, document in documents.items()]
        saved = pages.save(connection, batch, role, documents if private else ())
    return {url: page.id for url, page in zip(documents, saved, strict=True) if page}
