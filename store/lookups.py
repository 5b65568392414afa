"""Statements that every search runs. SQLAlchemy's work on each call would take longer than the database's."""

import sqlite3
from collections.abc import Iterable, Sequence
from typing import Any

from sqlalchemy import ClauseElement, ColumnElement, Connection, literal_column
from sqlalchemy.exc import DBAPIError

_PLACEHOLDER = "<numbers>"
NUMBERS: list[ColumnElement[Any]] = [literal_column(_PLACEHOLDER)]  # for `column.in_(NUMBERS)`


class Lookup:
    """A SELECT whose only parameter is a list of integers. Rows are plain tuples, with the driver's values."""

    def __init__(self, statement: ClauseElement) -> None:
        self._statement = statement
        self._compiled: dict[str, str] = {}

    def __call__(self, connection: Connection, numbers: Iterable[int] = ()) -> Sequence[Any]:
        dialect = connection.dialect
        if dialect.name not in self._compiled:
            compiled = self._statement.compile(dialect=dialect, compile_kwargs={"literal_binds": True})
            self._compiled[dialect.name] = str(compiled)
        listed = ",".join(map(int.__repr__, numbers)) or "NULL"  # which refuses anything but an integer
        sql = self._compiled[dialect.name].replace(_PLACEHOLDER, listed)
        driver = connection.connection.dbapi_connection
        if not isinstance(driver, sqlite3.Connection):
            return connection.exec_driver_sql(sql).all()  # it also notices a lost connection
        try:
            return driver.execute(sql).fetchall()
        except sqlite3.Error as error:
            raise DBAPIError.instance(sql, None, error, sqlite3.Error) from error
