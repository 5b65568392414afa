from sqlalchemy import JSON, BigInteger, Column, Double, ForeignKey, Integer, Table, Text

from store.tables.base import Id, metadata

jobs = Table(
    "jobs",
    metadata,
    Column("id", Id, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("key", BigInteger, nullable=False, index=True),  # equal for jobs that are the same command
    Column("title", Text, nullable=False),
    Column("state", Text, nullable=False, index=True),
    Column("progress", JSON, nullable=False),
    Column("error", Text),
    Column("due_at", Double, nullable=False),
    Column("started_at", Double),
    Column("ended_at", Double),
    sqlite_autoincrement=True,
)

# What each job was asked to do. It may list a million seeds, so it lies apart from the row that is polled.
specs = Table(
    "specs",
    metadata,
    Column("job_id", Id, ForeignKey("jobs.id", ondelete="CASCADE"), primary_key=True, autoincrement=False),
    Column("spec", JSON, nullable=False),
)

# A process at work on a job. Deleting the row frees all that the process holds, and fences its writes.
leases = Table(
    "leases",
    metadata,
    Column("id", Id, primary_key=True),
    Column("job_id", Id, ForeignKey("jobs.id", ondelete="CASCADE"), nullable=False),
    Column("machine", Text, nullable=False),
    Column("pid", Integer, nullable=False),
    Column("expires_at", Double, nullable=False),
    sqlite_autoincrement=True,
)
