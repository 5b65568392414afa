"""Removing a page or a site, and keeping it out."""

from dataclasses import dataclass

from sqlalchemy import Connection

from operations.collection import Collection
from preprocessor.errors import NotFound
from preprocessor.urls import site_of, typed_url
from store import forgetting, outcomes, pages


@dataclass(frozen=True)
class Forgotten:
    target: str  # an address, or a site
    pages: int  # how many were removed
    kept_out: bool


def forget(collection: Collection, target: str, undo: bool = False) -> Forgotten:
    """A bare host means all its pages, with and without `www.`; anything with a scheme or a path means one page."""
    with collection.database.write(alone=True) as connection:
        target, is_site = _read_target(connection, target)
        if undo:
            if not forgetting.remove(connection, target):
                raise NotFound(f"{target} is not among the forgotten")
            return Forgotten(target, 0, kept_out=False)
        forgetting.add(connection, target)
    removed = 0
    while True:
        with collection.database.write() as connection:
            batch = next(pages.walk(connection, pages.on_site(target) if is_site else pages.at(target)), {})
            pages.remove(connection, batch)
            outcomes.mark_forgotten(connection, batch.values())
        if not batch:
            break
        removed += len(batch)
    collection.index.catch_up()
    return Forgotten(target, removed, kept_out=True)


def list_forgotten(collection: Collection) -> list[str]:
    with collection.database.read() as connection:
        return forgetting.every(connection)


def _read_target(connection: Connection, typed: str) -> tuple[str, bool]:
    typed = typed.strip()
    if typed.isprintable() and pages.ids_of(connection, [typed]):  # also the path of an imported file
        return typed, False
    is_site = "/" not in typed.rstrip("/") and "?" not in typed
    if typed.isprintable() and forgetting.among(connection, [typed]):
        return typed, is_site
    url = typed_url(typed)
    return (site_of(url), True) if is_site else (pages.as_held(connection, url, typed), False)
