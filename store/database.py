"""Connections and transactions."""

import sqlite3
import weakref
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import TYPE_CHECKING, TypeVar

from sqlalchemy import URL, Connection, Engine, Table, create_engine, event, func, make_url, select
from sqlalchemy.exc import ArgumentError, DBAPIError

from preprocessor.errors import InvalidInput, Unavailable

if TYPE_CHECKING:
    from sqlalchemy.dialects import postgresql, sqlite
    from sqlalchemy.engine import ExceptionContext

T = TypeVar("T")

BUSY_TIMEOUT_SECONDS = 120
_WRITERS_LOCK = 0x5CE27  # an arbitrary PostgreSQL advisory lock number
# A process that stalls inside a transaction would keep its locks from all others, so PostgreSQL cuts it off.
_STALL_LIMIT = func.set_config("idle_in_transaction_session_timeout", "30s", True)

# PostgreSQL's error codes: a lost or refused connection, a server that stops or starts, a session that was cut off;
_OUTAGE = ("08", "57P", "53300", "25P03")
# and a deadlock, or a row that another transaction added or deleted meanwhile.
_CONTENTION = ("40", "23505", "23503")


class Contention(Unavailable):
    """The transaction met another one, and was undone. It can be done again at once."""


class Database:
    """Queries elsewhere in `store` take the connection of a transaction that was opened here."""

    def __init__(self, url: str | URL) -> None:
        self.engine = _create_engine(url)
        weakref.finalize(self, self.engine.dispose)  # also at exit, so that SQLite folds its log into its file
        self.is_sqlite = self.engine.dialect.name == "sqlite"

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
                connection.execute(select(_STALL_LIMIT, lock(_WRITERS_LOCK)))
            yield connection

    def close(self) -> None:
        self.engine.dispose()


def _create_engine(address: str | URL) -> Engine:
    try:
        url = make_url(address)
    except (ArgumentError, ValueError):
        raise InvalidInput("database_url is not like postgresql://USER:PASSWORD@HOST/DATABASE") from None
    if url.get_backend_name() == "sqlite":
        engine = create_engine(url, max_overflow=-1)
        event.listen(engine, "connect", _configure_sqlite)
        return engine
    if url.get_backend_name() not in ("postgres", "postgresql"):
        raise InvalidInput(f"database_url names {url.get_backend_name()}; SQLite and PostgreSQL are supported")
    url = url.set(drivername="postgresql+psycopg", query={"connect_timeout": "5", **url.query})
    try:
        engine = create_engine(url, max_overflow=-1)
    except ModuleNotFoundError:
        raise InvalidInput("PostgreSQL needs the `cluster` extra: install scenthound[cluster]") from None
    event.listen(engine, "handle_error", _tell_passing_errors)
    return engine


def _tell_passing_errors(context: "ExceptionContext") -> None:
    if not isinstance(context.sqlalchemy_exception, DBAPIError):
        return
    code = getattr(context.original_exception, "sqlstate", None) or ""
    cause = str(context.original_exception).partition("\n")[0]
    if code.startswith(_CONTENTION):
        raise Contention(f"The database was busy: {cause}")
    if code.startswith(_OUTAGE) or context.is_disconnect or context.connection is None:
        raise Unavailable(f"The database cannot be reached: {cause}")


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
