"""Copying a whole collection from one database to another, of either kind."""

from sqlalchemy import Connection, Table, bindparam, delete, func, insert, select, update

from store.tables import metadata
from store.tables.categories import categories
from store.tables.index import indexes, outbox
from store.tables.jobs import leases
from store.tables.pages import pages

BATCH_ROWS = 200

# These describe running processes and index files, which stay behind.
_LOCAL = (leases, outbox)


def is_empty(connection: Connection) -> bool:
    return not any(connection.execute(select(table.c.id).limit(1)).first() for table in (pages, categories))


def copy_all(source: Connection, target: Connection) -> int:
    """Replace all that the target holds. Returns the number of pages."""
    for table in reversed(metadata.sorted_tables):
        target.execute(delete(table))
    for table in metadata.sorted_tables:
        if table not in _LOCAL:
            _copy(source, target, table)
    # A page may be the copy of a later one, so these are filled in once all are there.
    copies = select(pages.c.id.label("page_id"), pages.c.copy_of).where(pages.c.copy_of.is_not(None))
    for rows in source.execute(copies).mappings().partitions(BATCH_ROWS):
        target.execute(update(pages).where(pages.c.id == bindparam("page_id")), [dict(row) for row in rows])
    return target.execute(select(func.count()).select_from(pages)).scalar_one()


def drop_indexes(connection: Connection) -> None:
    connection.execute(delete(indexes))


def _copy(source: Connection, target: Connection, table: Table) -> None:
    columns = [column for column in table.c if column.name not in ("lease_id", "copy_of")]
    query = select(*columns).execution_options(yield_per=BATCH_ROWS)
    for rows in source.execute(query).mappings().partitions():
        target.execute(insert(table), [dict(row) for row in rows])
    counter = table.autoincrement_column
    if counter is not None and target.dialect.name == "postgresql":
        target.execute(select(func.setval(func.pg_get_serial_sequence(table.name, counter.name), func.max(counter))))
