"""The served pages as JSON Lines, CSV or WARC, a piece at a time."""

import codecs
import csv
import io
from collections.abc import Iterator
from typing import Any, Literal

import orjson
from sqlalchemy import ColumnElement, Connection

from crawler.warc_writer import write_warc
from operations.collection import Collection
from store import labels, pages

Format = Literal["jsonl", "csv", "warc"]

CSV_COLUMNS = ("url", "title", "categories", "language", "type", "published", "text")
MAX_CELL = 32_000  # spreadsheets hold 32,767 characters in a cell


def export(collection: Collection, format: Format = "jsonl", category: str | None = None) -> Iterator[bytes]:
    """Raises for an unknown category before the first piece. All pieces come from one moment's view."""
    with collection.database.read() as connection:
        _chosen(connection, category)
    return _pieces(collection, format, category)


def _chosen(connection: Connection, category: str | None) -> ColumnElement[bool]:
    if category is None:
        return pages.SERVED
    return pages.SERVED & pages.labelled_by(labels.models_under(labels.models_by_name(connection), category))


def _pieces(collection: Collection, format: Format, category: str | None) -> Iterator[bytes]:
    if format == "csv":
        yield codecs.BOM_UTF8 + _csv([CSV_COLUMNS])  # without the mark, Excel misreads UTF-8
    with collection.database.read() as connection:
        for ids in pages.walk(connection, _chosen(connection, category), size=100):
            if format == "warc":
                yield _warc(connection, list(ids))
            elif format == "csv":
                yield _csv([_cells(record) for record in _records(connection, list(ids))])
            else:
                yield b"".join(orjson.dumps(record) + b"\n" for record in _records(connection, list(ids)))


def _records(connection: Connection, ids: list[int]) -> Iterator[dict[str, Any]]:
    categories = labels.of_pages(connection, ids)
    for page_id, record in pages.load_texts(connection, ids).items():
        yield record | {"categories": [{"name": name, "score": score} for name, score in categories.get(page_id, [])]}


def _cells(record: dict[str, Any]) -> tuple[str, ...]:
    values = record | {"categories": "; ".join(category["name"] for category in record["categories"])}
    texts = (str(values[column] or "")[:MAX_CELL] for column in CSV_COLUMNS)
    # A leading apostrophe keeps a spreadsheet from running the cell as a formula.
    return tuple(f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text for text in texts)


def _csv(rows: list[tuple[str, ...]]) -> bytes:
    buffer = io.StringIO()
    csv.writer(buffer, quoting=csv.QUOTE_ALL).writerows(rows)
    return buffer.getvalue().encode()


def _warc(connection: Connection, ids: list[int]) -> bytes:
    buffer = io.BytesIO()
    write_warc(buffer, pages.load_sources(connection, ids))
    return buffer.getvalue()
