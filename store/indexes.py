"""Which indexes there are: the live one, and at times another that is being built to replace it."""

import secrets
from typing import Literal, NamedTuple

from sqlalchemy import BigInteger, Connection, delete, func, insert, literal, select, update

from store.documents import INDEXED
from store.lookups import Lookup
from store.packing import key_of
from store.tables.index import indexes, outbox
from store.tables.jobs import jobs
from store.tables.pages import pages

State = Literal["live", "building"]

STALL_SECONDS = 60

_EVERY = Lookup(select(indexes))


class IndexRow(NamedTuple):
    id: int
    name: str
    engine: str
    format: int
    state: State
    complete: bool
    commits: int
    job_id: int | None


def every(connection: Connection) -> list[IndexRow]:
    return [IndexRow._make(row) for row in _EVERY(connection)]


def get(connection: Connection, state: State) -> IndexRow | None:
    return next((row for row in every(connection) if row.state == state), None)


def by_id(connection: Connection, index_id: int) -> IndexRow | None:
    return next((row for row in every(connection) if row.id == index_id), None)


def start(connection: Connection, state: State, engine: str, version: int, job_id: int | None = None) -> IndexRow:
    """Put an empty index in this state's place, with an outbox row for every page. Needs a transaction `alone`."""
    # A collection's indexes share the middle of their names, which tells them from others' on the same OpenSearch.
    family = next((row.name.split("-")[1] for row in every(connection)), secrets.token_hex(6))
    connection.execute(delete(indexes).where(indexes.c.state == state))
    values = {
        "name": f"{engine}-{family}-{secrets.token_hex(4)}",
        "engine": engine,
        "format": version,
        "job_id": job_id,
    }
    statement = insert(indexes).values(state=state, complete=False, commits=0, **values).returning(indexes)
    row = IndexRow._make(connection.execute(statement).one())
    every_page = select(literal(row.id), pages.c.id).where(INDEXED).order_by(pages.c.id)
    connection.execute(insert(outbox).from_select(["index_id", "page_id"], every_page))
    return row


def lock(connection: Connection, row: IndexRow, wait: bool) -> bool:
    """PostgreSQL only. The lock ends with the transaction, which is cut off if it stays open too long."""
    limit = func.set_config("idle_in_transaction_session_timeout", f"{STALL_SECONDS}s", True)
    take = func.pg_advisory_xact_lock if wait else func.pg_try_advisory_xact_lock
    _, taken = connection.execute(select(limit, take(literal(key_of(row.name), BigInteger)))).one()
    return wait or bool(taken)


def next_version(connection: Connection, index_id: int) -> int | None:
    """Count a commit before it is made. No other writer gets the same number."""
    statement = update(indexes).where(indexes.c.id == index_id).values(commits=indexes.c.commits + 1)
    version: int | None = connection.scalar(statement.returning(indexes.c.commits))
    return version


def note_commit(connection: Connection, index_id: int, complete: bool) -> None:
    statement = update(indexes).where(indexes.c.id == index_id)
    connection.execute(statement.values(commits=indexes.c.commits + 1, complete=indexes.c.complete | complete))


def promote(connection: Connection, index_id: int) -> None:
    """Make this the only index, and live."""
    connection.execute(delete(indexes).where(indexes.c.id != index_id))
    connection.execute(update(indexes).values(state="live", job_id=None))


def drop_cancelled(connection: Connection) -> bool:
    """Stop keeping outbox rows for a build that nobody will finish."""
    cancelled = select(jobs.c.id).where(jobs.c.state == "cancelled")
    return connection.execute(delete(indexes).where(indexes.c.job_id.in_(cancelled))).rowcount > 0
