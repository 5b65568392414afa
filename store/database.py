"""Connections and transactions."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import TYPE_CHECKING, TypeVar

from sqlalchemy import URL, Connection, Table, create_engine, event, func, select

if TYPE_CHECKING:
    from sqlalchemy.dialects import postgresql, sqlite

T = TypeVar("T")

BUSY_TIMEOUT_SECONDS = 120
_WRITERS_LOCK = 0x5CE27  # an arbitrary PostgreSQL advisory lock number


class Database:
    """Queries elsewhere in `store` take the connection of a transaction that was opened here."""

    def __init__(self, url: str | URL) -> None:
        self.engine = create_engine(url, max_overflow=-1)
        self.is_sqlite = self.engine.dialect.name == "sqlite"
        if self.is_sqlite:
            event.listen(self.engine, "connect", _configure_sqlite)

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """One consistent view, which never waits for a writer."""
        with self.engine.connect() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN")
            else:
                connection.execution_options(isolation_level="REPEATABLE READ")
            yield connection

    @contextmanager
    def write(self, *, alone: bool = False) -> Iterator[Connection]:
        """A transaction, to be kept short.

        SQLite runs one at a time. PostgreSQL runs many, except beside one that is `alone`: ask for that when changing
        what other writers read first and then rely on, such as the set of models or of indexes.
        """
        with self.engine.begin() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            else:
                lock = func.pg_advisory_xact_lock if alone else func.pg_advisory_xact_lock_shared
                connection.execute(select(lock(_WRITERS_LOCK)))
            yield connection

    def close(self) -> None:
        self.engine.dispose()


def _configure_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None  # transactions are begun by `Database`, not by the driver
    for pragma in (f"busy_timeout={BUSY_TIMEOUT_SECONDS * 1000}", "synchronous=NORMAL", "foreign_keys=ON"):
        connection.execute(f"PRAGMA {pragma}")


def upsert(connection: Connection, table: Table) -> "sqlite.Insert | postgresql.Insert":
    """An INSERT that has `on_conflict_do_nothing` and `on_conflict_do_update`."""
    if connection.dialect.name == "sqlite":
        from sqlalchemy.dialects import sqlite

        return sqlite.insert(table)
    from sqlalchemy.dialects import postgresql

    return postgresql.insert(table)


def batches(items: Iterable[T], size: int = 500) -> Iterator[list[T]]:
    """Lists short enough for one `IN (...)` or one transaction."""
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch
