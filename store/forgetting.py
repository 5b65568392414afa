"""The addresses and sites that are kept out of the collection."""

from collections.abc import Iterable

from sqlalchemy import Connection, delete, select

from store.database import upsert
from store.packing import key_of
from store.tables.pages import forgotten


def among(connection: Connection, targets: Iterable[str]) -> set[str]:
    """Those of these addresses and sites that are kept out."""
    query = select(forgotten.c.target).where(forgotten.c.key.in_([key_of(target) for target in targets]))
    return set(connection.scalars(query))


def every(connection: Connection) -> list[str]:
    return list(connection.scalars(select(forgotten.c.target).order_by(forgotten.c.target)))


def add(connection: Connection, target: str) -> None:
    connection.execute(
        upsert(connection, forgotten).on_conflict_do_nothing(), {"key": key_of(target), "target": target}
    )


def remove(connection: Connection, target: str) -> None:
    connection.execute(delete(forgotten).where(forgotten.c.key == key_of(target)))
