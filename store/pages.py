"""Saving, finding and deleting pages. Every change leaves its outbox rows in the same transaction."""

import time
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any, Literal, NamedTuple

from sqlalchemy import ColumnElement, Connection, delete, exists, func, insert, or_, select, update

from preprocessor.page import Page, Source
from store import copies, forgetting, outbox
from store.database import batches
from store.packing import PackedPage, key_of, unpack_body, unpack_headers, unpack_links, unpack_text, unpack_tokens
from store.tables.categories import examples, page_categories
from store.tables.pages import SERVED_ROLES, contents, pages, sources

Role = Literal[
    "example",  # a file given as an example: it only trains
    "background",  # a general sample: it only trains
    "matching",  # from a crawl with --only-matching: searchable while it is in one of the crawl's categories
    "hidden",  # from such a crawl, and in none of them
    "page",
]
_RANK: dict[Role, int] = {"example": 0, "background": 1, "hidden": 2, "matching": 2, "page": 3}

SERVED: ColumnElement[bool] = pages.c.role.in_(SERVED_ROLES)
_CRAWLED = pages.c.role.in_(("page", "matching", "hidden"))
_VALIDATORS = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}


class Saved(NamedTuple):
    id: int
    changed: bool  # new, or different from what was held


class Facts(NamedTuple):
    id: int
    role: Role
    private: bool
    fetched_at: float
    original: str | None  # the address of the page that this is a copy of


def save(
    connection: Connection, batch: Sequence[PackedPage], role: Role = "page", private: Collection[str] = ()
) -> list[Saved | None]:
    """Add or update each page; None for one that is forgotten.

    `private` holds the addresses that only operators may see. A page that is served never becomes a mere sample.
    """
    now = time.time()
    latest = {packed.row["key"]: packed for packed in batch}
    kept_out = forgetting.among(connection, {packed.row[part] for packed in batch for part in ("url", "site")})
    query = select(*pages.c["id", "key", "role", "private", "digest"], sources.c.digest.label("source")).join(sources)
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
        state = {"role": max(role, old.role, key=_RANK.__getitem__), "private": packed.page.url in private}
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
        common = {"role": role, "version": 1, "added_at": now, "fetched_at": now}
        statement = insert(pages).returning(pages.c.key, pages.c.id)
        rows = [packed.row | common | {"private": packed.page.url in private} for packed in new]
        ids = {row.key: row.id for row in connection.execute(statement, rows)}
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


def holds(connection: Connection, typed: str) -> bool:
    """Whether a page has just this address, which may be the path of an imported file."""
    return typed.isprintable() and bool(ids_of(connection, [typed]))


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


def validators(connection: Connection, keys: Collection[int]) -> dict[int, tuple[float, dict[str, str]]]:
    """For each page that a crawl need not fetch: when it was fetched, and the headers that ask if it has changed."""
    query = select(pages.c.key, pages.c.fetched_at, sources.c.headers).join(sources)
    found = {}
    for key, fetched_at, blob in connection.execute(query.where(pages.c.key.in_(keys), _CRAWLED)):
        headers = unpack_headers(blob)
        found[key] = fetched_at, {ask: headers[name] for name, ask in _VALIDATORS.items() if name in headers}
    return found


def confirm(connection: Connection, ids: Collection[int]) -> None:
    """Note that the site still has these pages as they are stored."""
    connection.execute(update(pages).where(pages.c.id.in_(ids)).values(fetched_at=time.time()))


def set_role(connection: Connection, ids: Collection[int], role: Role, was: Collection[Role]) -> None:
    for batch in batches(ids):
        changed = connection.scalars(select(pages.c.id).where(pages.c.id.in_(batch), pages.c.role.in_(was))).all()
        freed = copies.release(connection, changed)
        connection.execute(update(pages).where(pages.c.id.in_(changed)).values(role=role))
        outbox.add(connection, copies.fold(connection, [*changed, *freed]))


def set_private(connection: Connection, ids: Collection[int], private: bool) -> None:
    freed = copies.release(connection, ids)
    connection.execute(update(pages).where(pages.c.id.in_(ids)).values(private=private))
    outbox.add(connection, copies.fold(connection, [*ids, *freed]))


def misfiled(host: str, private: bool) -> ColumnElement[bool]:
    """The host's pages that are not, or are, for operators only when they should be."""
    on_host = or_(*(pages.c.url.startswith(f"{scheme}://{host}/", autoescape=True) for scheme in ("http", "https")))
    return on_site(host.removeprefix("www.")) & on_host & (pages.c.private != private)


def withdraw(connection: Connection, urls: Collection[str]) -> None:
    """Drop pages that their site no longer offers. One that is somebody's example still trains."""
    ids = set(ids_of(connection, urls).values())
    if ids:
        taught = select(pages.c.id).join(examples, examples.c.key == pages.c.key).where(pages.c.id.in_(ids))
        kept = set(connection.scalars(taught))
        set_role(connection, kept, "example", was=("page", "matching", "hidden"))
        remove(connection, ids - kept)


def walk(connection: Connection, *conditions: ColumnElement[bool], size: int = 500) -> Iterator[dict[int, str]]:
    """The ids and addresses of the pages that meet the conditions, a batch at a time, oldest first."""
    query = select(pages.c.id, pages.c.url).where(*conditions).order_by(pages.c.id).limit(size)
    last = 0
    while batch := {row.id: row.url for row in connection.execute(query.where(pages.c.id > last))}:
        last = max(batch)
        yield batch


def labelled_by(model_ids: Collection[int]) -> ColumnElement[bool]:
    return exists().where(page_categories.c.page_id == pages.c.id, page_categories.c.model_id.in_(model_ids))


def load_texts(connection: Connection, ids: Collection[int]) -> dict[int, dict[str, Any]]:
    """What a reader wants of each page, without the tokens and links."""
    names = "id", "url", "title", "language", "type", "published"
    rows = connection.execute(
        select(*pages.c[names], contents.c.text).join(contents).where(pages.c.id.in_(ids)).order_by(pages.c.id)
    )
    return {row.id: dict(zip(names, row, strict=False), text=unpack_text(row.text)) for row in rows}


def load_sources(connection: Connection, ids: Collection[int]) -> list[tuple[Source, float]]:
    """Each page as it was fetched, and when."""
    query = select(*pages.c["url", "title", "type", "fetched_at"], sources).join(sources).where(pages.c.id.in_(ids))
    return [
        (
            Source(row.url, unpack_body(row.body), unpack_headers(row.headers), row.title * (row.type == "text")),
            row.fetched_at,
        )
        for row in connection.execute(query.order_by(pages.c.id))
    ]


def count(connection: Connection) -> int:
    """How many pages are served."""
    return connection.execute(select(func.count()).where(SERVED)).scalar_one()


def remove(connection: Connection, ids: Collection[int]) -> None:
    for batch in batches(ids):
        freed = copies.release(connection, batch)
        connection.execute(delete(pages).where(pages.c.id.in_(batch)))
        outbox.add(connection, [*batch, *copies.fold(connection, freed)])


def at(*urls: str) -> ColumnElement[bool]:
    return pages.c.key.in_([key_of(url) for url in urls])


def copies_of(connection: Connection, url: str) -> list[str]:
    copy = pages.alias("copy")
    query = select(copy.c.url).join(pages, pages.c.id == copy.c.copy_of).where(at(url))
    return list(connection.scalars(query.order_by(copy.c.id)))


def provenance(connection: Connection, url: str) -> tuple[int, dict[str, str]] | None:
    """The digest and the headers of the source that is held at this address."""
    row = connection.execute(select(sources.c.digest, sources.c.headers).join(pages).where(at(url))).first()
    return (row.digest, unpack_headers(row.headers)) if row else None


def on_site(site: str) -> ColumnElement[bool]:
    return pages.c.site == site


def as_held(connection: Connection, url: str, typed: str) -> str:
    """An address that was typed without its scheme means the http page, if only that one is held."""
    plain = url.replace("https://", "http://", 1)
    return plain if "://" not in typed and ids_of(connection, [url, plain]).keys() == {plain} else url


def facts(connection: Connection, url: str) -> Facts | None:
    original = pages.alias("original")
    query = select(*pages.c["id", "role", "private", "fetched_at"], original.c.url)
    row = connection.execute(query.outerjoin(original, original.c.id == pages.c.copy_of).where(at(url))).first()
    return Facts._make(row) if row else None
