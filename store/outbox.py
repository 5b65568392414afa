"""The changes that each index has yet to follow."""

from collections.abc import Collection

from sqlalchemy import Connection, insert, select

from store.tables.index import indexes, outbox


def add(connection: Connection, page_ids: Collection[int]) -> None:
    """Note, for every index, that these pages were added, changed, relabelled or deleted."""
    index_ids = connection.scalars(select(indexes.c.id)).all()
    if page_ids and index_ids:
        rows = [{"index_id": index_id, "page_id": page_id} for index_id in index_ids for page_id in page_ids]
        connection.execute(insert(outbox), rows)
