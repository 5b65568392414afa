"""Which indexes there are: the live one, and at times another that is being built to replace it."""

import secrets
from typing import Literal, NamedTuple

from sqlalchemy import Connection, delete, insert, literal, select, update

from store.documents import INDEXED
from store.lookups import Lookup
from store.tables.index import indexes, outbox
from store.tables.jobs import jobs
from store.tables.pages import pages

State = Literal["live", "building"]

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
    connection.execute(delete(indexes).where(indexes.c.state == state))
    values = {"name": f"{engine}-{secrets.token_hex(6)}", "engine": engine, "format": version, "job_id": job_id}
    statement = insert(indexes).values(state=state, complete=False, commits=0, **values).returning(indexes)
    row = IndexRow._make(connection.execute(statement).one())
    every_page = select(literal(row.id), pages.c.id).where(INDEXED).order_by(pages.c.id)
    connection.execute(insert(outbox).from_select(["index_id", "page_id"], every_page))
    return row


def note_commit(connection: Connection, index_id: int, complete: bool) -> None:
    statement = update(indexes).where(indexes.c.id == index_id)
    connection.execute(statement.values(commits=indexes.c.commits + 1, complete=complete))


def promote(connection: Connection, index_id: int) -> None:
    """Make this the only index, and live."""
    connection.execute(delete(indexes).where(indexes.c.id != index_id))
    connection.execute(update(indexes).values(state="live", job_id=None))


def drop_cancelled(connection: Connection) -> bool:
    """Stop keeping outbox rows for a build that nobody will finish."""
    cancelled = select(jobs.c.id).where(jobs.c.state == "cancelled")
    return connection.execute(delete(indexes).where(indexes.c.job_id.in_(cancelled))).rowcount > 0
