from sqlalchemy import Column, ForeignKey, Index, Table, Text

from store.tables.base import Id, metadata

indexes = Table(
    "indexes",
    metadata,
    Column("id", Id, primary_key=True),
    Column("engine", Text, nullable=False),
    Column("state", Text, nullable=False),  # live or building
    sqlite_autoincrement=True,
)

# One row for each change that an index has yet to follow. The page may be gone.
outbox = Table(
    "outbox",
    metadata,
    Column("id", Id, primary_key=True),
    Column("index_id", Id, ForeignKey("indexes.id", ondelete="CASCADE"), nullable=False),
    Column("page_id", Id, nullable=False),
    Index(None, "index_id", "id"),
    sqlite_autoincrement=True,
)
