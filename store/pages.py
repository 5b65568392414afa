"""Saving, finding and deleting pages. Every change leaves its outbox rows in the same transaction."""

import time
from collections.abc import Collection, Iterable, Sequence
from typing import Literal, NamedTuple

from sqlalchemy import Connection, delete, func, insert, select, update

from preprocessor.page import Page
from store import copies, outbox
from store.database import batches
from store.packing import PackedPage, key_of, unpack_links, unpack_text, unpack_tokens
from store.tables.pages import contents, forgotten, pages, sources

Role = Literal[
    "example",  # a file given as an example: it only trains
    "background",  # a general sample: it only trains
    "matching",  # from a crawl with --only-matching: searchable while it is in one of the crawl's categories
    "hidden",  # from such a crawl, and in none of them
    "page",
]
_RANK: dict[Role, int] = {"example": 0, "background": 1, "hidden": 2, "matching": 2, "page": 3}

# The pages that search, export and the counts may show.
SERVED = pages.c.role.in_(("page", "matching"))


class Saved(NamedTuple):
    id: int
    changed: bool  # new, or different from what was held


def save(
    connection: Connection, batch: Sequence[PackedPage], role: Role = "page", private: bool = False
) -> list[Saved | None]:
    """Add or update each page; None for one that is forgotten. A page that is served never becomes a mere sample."""
    now = time.time()
    latest = {packed.row["key"]: packed for packed in batch}
    kept_out = is_forgotten(connection, {packed.row[part] for packed in batch for part in ("url", "site")})
    query = select(pages.c["id", "key", "role", "private", "digest"], sources.c.digest.label("source")).join(sources)
    held = {row.key: row for row in connection.execute(query.where(pages.c.key.in_(latest)))}

    saved: dict[int, Saved] = {}
    new = []
    refold: list[int] = []
    for key, packed in latest.items():
        if packed.row["url"] in kept_out or packed.row["site"] in kept_out:
            continue
        old = held.get(key)
        if old is None:
            new.append(packed)
            continue
        if _RANK[role] < _RANK[old.role] and role in ("example", "background"):
            saved[key] = Saved(old.id, False)
            continue
        state = {"role": max(role, old.role, key=_RANK.__getitem__), "private": private}
        changed = (old.source, old.digest, old.role, old.private) != (
            packed.source["digest"],
            packed.row["digest"],
            *state.values(),
        )
        saved[key] = Saved(old.id, changed)
        values = {**packed.row, **state, "version": pages.c.version + 1} if changed else {}
        connection.execute(update(pages).where(pages.c.id == old.id).values(fetched_at=now, **values))
        connection.execute(update(sources).where(sources.c.page_id == old.id).values(packed.source))
        if changed:
            connection.execute(update(contents).where(contents.c.page_id == old.id).values(packed.content))
            refold += [old.id, *copies.release(connection, [old.id])]

    if new:
        common = {"role": role, "private": private, "version": 1, "added_at": now, "fetched_at": now}
        statement = insert(pages).returning(pages.c.key, pages.c.id)
        ids = {row.key: row.id for row in connection.execute(statement, [packed.row | common for packed in new])}
        connection.execute(insert(contents), [{"page_id": ids[p.row["key"]], **p.content} for p in new])
        connection.execute(insert(sources), [{"page_id": ids[p.row["key"]], **p.source} for p in new])
        saved |= {key: Saved(page_id, True) for key, page_id in ids.items()}
        if role not in ("example", "background"):
            refold += sorted(ids.values())
    outbox.add(connection, copies.fold(connection, refold))
    return [saved.get(packed.row["key"]) for packed in batch]


def ids_of(connection: Connection, urls: Iterable[str]) -> dict[str, int]:
    """The id of each of these addresses that is held, in any role."""
    found: dict[str, int] = {}
    for batch in batches(urls):
        query = select(pages.c.url, pages.c.id).where(pages.c.key.in_([key_of(url) for url in batch]))
        found.update({row.url: row.id for row in connection.execute(query)})
    return found


def load(connection: Connection, ids: Iterable[int]) -> dict[int, Page]:
    found = {}
    for batch in batches(ids):
        for row in connection.execute(select(pages, contents).join(contents).where(pages.c.id.in_(batch))):
            found[row.id] = Page(
                row.url,
                row.title,
                unpack_text(row.text),
                unpack_tokens(row.tokens),
                unpack_links(row.links),
                row.type,
                row.language,
                row.published,
            )
    return found


def count(connection: Connection) -> int:
    """How many pages are served."""
    return connection.execute(select(func.count()).where(SERVED)).scalar_one()


def remove(connection: Connection, ids: Collection[int]) -> None:
    for batch in batches(ids):
        freed = copies.release(connection, batch)
        connection.execute(delete(pages).where(pages.c.id.in_(batch)))
        outbox.add(connection, [*batch, *copies.fold(connection, freed)])


def is_forgotten(connection: Connection, targets: Iterable[str]) -> set[str]:
    """Those of these addresses and sites that are kept out."""
    query = select(forgotten.c.target).where(forgotten.c.key.in_([key_of(target) for target in targets]))
    return set(connection.scalars(query))
