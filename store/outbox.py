"""The changes that each index has yet to follow."""

from collections.abc import Collection

from sqlalchemy import Connection, delete, func, insert, select

from store.database import batches
from store.tables.index import indexes, outbox


def add(connection: Connection, page_ids: Collection[int]) -> None:
    """Note, for every index, that these pages were added, changed, relabelled or deleted."""
    index_ids = connection.scalars(select(indexes.c.id)).all()
    if page_ids and index_ids:
        rows = [{"index_id": index_id, "page_id": page_id} for index_id in index_ids for page_id in page_ids]
        connection.execute(insert(outbox), rows)


def oldest(connection: Connection, index_id: int, limit: int) -> dict[int, int]:
    """The page of each of an index's first rows."""
    query = select(*outbox.c["id", "page_id"]).where(outbox.c.index_id == index_id).order_by(outbox.c.id).limit(limit)
    return {row.id: row.page_id for row in connection.execute(query)}


def newest(connection: Connection, index_id: int) -> int:
    """The id of an index's last row, or 0."""
    return connection.scalar(select(func.max(outbox.c.id)).where(outbox.c.index_id == index_id)) or 0


def count(connection: Connection, index_id: int) -> int:
    return connection.execute(select(func.count()).where(outbox.c.index_id == index_id)).scalar_one()


def remove(connection: Connection, row_ids: Collection[int]) -> None:
    """By id and not by range: on PostgreSQL a lower id may be committed later."""
    for batch in batches(row_ids):
        connection.execute(delete(outbox).where(outbox.c.id.in_(batch)))
