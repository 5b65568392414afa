"""Removing a page or a site, and keeping it out."""

from dataclasses import dataclass

from sqlalchemy import ColumnElement, Connection

from operations.collection import Collection
from preprocessor.errors import NotFound
from preprocessor.urls import is_web, site_of, typed_url
from store import forgetting, outcomes, pages
from store.packing import canonical_key


@dataclass(frozen=True)
class Forgotten:
    target: str  # an address, or a site
    pages: int  # how many were removed
    kept_out: bool
    copies: list[str]  # of the page, at other addresses; they stay


def forget(collection: Collection, target: str, undo: bool = False) -> Forgotten:
    """A bare host means all its pages, with and without `www.`; anything with a scheme or a path means one page."""
    if undo:
        return _let_back_in(collection, target)
    with collection.database.write(alone=True) as connection:
        target, is_site = _read_target(connection, target)
        copies = [] if is_site else pages.copies_of(connection, target)
        targets = [target, *(copy for copy in copies if _is_alias(copy, target))]
        for each in targets:
            forgetting.add(connection, each)
    removed = _remove(collection, pages.on_site(target) if is_site else pages.at(*targets))
    collection.index.catch_up()
    return Forgotten(target, removed, kept_out=True, copies=[copy for copy in copies if copy not in targets])


def _let_back_in(collection: Collection, typed: str) -> Forgotten:
    with collection.database.write(alone=True) as connection:
        target, _ = _read_target(connection, typed)
        lifted = [each for each in forgetting.every(connection) if each == target or _is_alias(each, target)]
        if not lifted:
            raise NotFound(f"{target} is not among the forgotten")
        for each in lifted:
            forgetting.remove(connection, each)
    return Forgotten(target, 0, kept_out=False, copies=[])


def _remove(collection: Collection, chosen: ColumnElement[bool]) -> int:
    """A batch in each transaction, so that a large site holds up no other writer."""
    removed = 0
    while True:
        with collection.database.write() as connection:
            batch = next(pages.walk(connection, chosen), None)
            if not batch:
                return removed
            pages.remove(connection, batch)
            outcomes.mark_forgotten(connection, batch.values())
        removed += len(batch)


def _is_alias(url: str, other: str) -> bool:
    return is_web(url) and is_web(other) and canonical_key(url) == canonical_key(other)


def list_forgotten(collection: Collection) -> list[str]:
    with collection.database.read() as connection:
        return forgetting.every(connection)


def _read_target(connection: Connection, typed: str) -> tuple[str, bool]:
    typed = typed.strip()
    if pages.holds(connection, typed):
        return typed, False
    is_site = "/" not in typed.rstrip("/") and "?" not in typed
    if typed.isprintable() and forgetting.among(connection, [typed]):
        return typed, is_site
    url = typed_url(typed)
    return (site_of(url), True) if is_site else (pages.as_held(connection, url, typed), False)
