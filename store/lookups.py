"""Statements that every search runs. SQLAlchemy's work on each call would take longer than the database's."""

from collections.abc import Iterable, Sequence
from typing import Any

from sqlalchemy import ClauseElement, ColumnElement, Connection, literal_column

_PLACEHOLDER = "<numbers>"
NUMBERS: list[ColumnElement[Any]] = [literal_column(_PLACEHOLDER)]  # for `column.in_(NUMBERS)`


class Lookup:
    """A SELECT whose only parameter is a list of integers. Values come back as the driver gives them."""

    def __init__(self, statement: ClauseElement) -> None:
        self._statement = statement
        self._compiled: dict[str, str] = {}

    def __call__(self, connection: Connection, numbers: Iterable[int] = ()) -> Sequence[Any]:
        dialect = connection.dialect
        if dialect.name not in self._compiled:
            compiled = self._statement.compile(dialect=dialect, compile_kwargs={"literal_binds": True})
            self._compiled[dialect.name] = str(compiled)
        listed = ",".join(map(int.__repr__, numbers)) or "NULL"  # which refuses anything but an integer
        return connection.exec_driver_sql(self._compiled[dialect.name].replace(_PLACEHOLDER, listed)).all()
