"""A stored page as the document that every engine receives."""

from datetime import UTC, datetime

from indexer import marks
from indexer.engine import MAX_FIELD_TERMS, Document
from indexer.query import Field, TextField
from preprocessor.page import Zone
from preprocessor.terms import stem
from store.documents import StoredPage

# Kept with every index. Raise it when the same page would give another document, and the index is built again.
FORMAT = 2

GAP = "_"  # stands between zones, so that no phrase runs across them; it is never a token

# A word matches in `body` or `rest`. The other two fields repeat a part of those, to weigh it more.
_ZONES: dict[TextField, tuple[Zone, ...]] = {
    "title": ("title",),
    "headings": ("headings",),
    "body": ("title", "body"),
    "rest": ("rest", "meta", "url"),
}


def document_of(page: StoredPage) -> Document:
    tokens = {
        field: f" {GAP} ".join(filter(None, (page.tokens[zone] for zone in zones))).split()[:MAX_FIELD_TERMS]
        for field, zones in _ZONES.items()
    }
    words = {*tokens["body"], *tokens["rest"]}
    borrowed = sorted(page.borrowed_words - words)
    if borrowed:
        tokens["rest"] += f"{GAP} {f' {GAP} '.join(borrowed)}".split()
        del tokens["rest"][MAX_FIELD_TERMS:]
    words.update(borrowed)
    words.discard(GAP)

    group = marks.Group(page.language, page.type, tuple(sorted(page.models)))
    flags = [flag for flag, holds in ((marks.PRIVATE, page.private), (marks.DATED, page.published)) if holds]
    terms: dict[Field, list[str]] = {field: stem(tokens[field], page.language) for field in tokens}
    terms["words"] = list(words)[:MAX_FIELD_TERMS]
    terms["marks"] = list({mark.text for mark in (*marks.of_page(page.url, page.title, page.site, group), *flags)})
    day = page.published or datetime.fromtimestamp(page.added_at, UTC)
    return Document(page.id, day.toordinal(), page.site, group.encode(), terms)
