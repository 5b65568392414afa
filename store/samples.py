"""Reading pages for training and labelling."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, func, select

from preprocessor.page import Zone
from store.database import batches
from store.packing import unpack_tokens
from store.tables.pages import contents, pages

_LABELLED = pages.c.role.not_in(("example", "background"))


class Tokenized(NamedTuple):
    """As much of a page as a model reads."""

    id: int
    version: int
    url: str
    language: str
    tokens: dict[Zone, str]


class Heading(NamedTuple):
    url: str
    title: str


def count(connection: Connection) -> int:
    """How many pages there are in all roles, which is quick to count."""
    return connection.execute(select(func.count()).select_from(pages)).scalar_one()


def draw(connection: Connection, limit: int, *, background: bool) -> list[int]:
    """A sample without copies. Keys are hashes, so their order is random, and the same every time."""
    role = pages.c.role == "background" if background else _LABELLED
    query = select(pages.c.id).where(role, pages.c.copy_of.is_(None)).order_by(pages.c.key).limit(limit)
    return list(connection.scalars(query))


def versions_after(connection: Connection, page_id: int, limit: int) -> dict[int, int]:
    """The next pages that categories apply to, by id, with their versions."""
    query = select(pages.c.id, pages.c.version).where(_LABELLED, pages.c.id > page_id).order_by(pages.c.id)
    return dict(connection.execute(query.limit(limit)).all())


def tokenized(connection: Connection, ids: Sequence[int]) -> list[Tokenized]:
    """Those of a batch of pages that are held, in the order given."""
    query = select(*pages.c["id", "version", "url", "language"], contents.c.tokens).join(contents)
    held = {
        row.id: Tokenized(row.id, row.version, row.url, row.language, unpack_tokens(row.tokens))
        for row in connection.execute(query.where(pages.c.id.in_(ids))).all()
    }
    return [held[page_id] for page_id in ids if page_id in held]


def headings(connection: Connection, ids: Iterable[int]) -> dict[int, Heading]:
    query = select(*pages.c["id", "url", "title"])
    return {
        row.id: Heading(row.url, row.title)
        for batch in batches(ids)
        for row in connection.execute(query.where(pages.c.id.in_(batch)))
    }
