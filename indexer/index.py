"""Keeping the index in step with the store, whatever happens to the processes or the files."""

import logging
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from sqlalchemy import Connection
from sqlalchemy.exc import SQLAlchemyError

from indexer.documents import FORMAT, document_of
from indexer.engine import Engine, open_engine
from indexer.settings import IndexSettings
from indexer.sharing import Sharing, is_embedded
from indexer.view import View
from preprocessor.errors import Conflict, ScenthoundError, Unavailable
from store import documents, indexes, outbox
from store.database import Database
from store.indexes import IndexRow

logger = logging.getLogger(__name__)
T = TypeVar("T")

BATCH_ROWS = 2000
BATCH_WORDS = 1_500_000
POLL_SECONDS = 0.02
ATTEMPTS = 4
# A larger index takes too long to read at every start. It is checked when it fails.
CHECKED_AT_START_UP_TO = 50_000

# Anything else may come from a damaged file, including a Rust panic, which is no `Exception`.
_NOT_THE_ENGINE = (ScenthoundError, SQLAlchemyError, KeyboardInterrupt, SystemExit, MemoryError)


@dataclass(frozen=True, slots=True)
class IndexStatus:
    engine: str
    lag: int  # changes that search does not show yet


class Index:
    """Safe to share between threads. Any number of processes may have one on the same collection."""

    def __init__(self, database: Database, folder: Path, settings: IndexSettings) -> None:
        self._database = database
        self._folder = folder
        self._settings = settings
        self._sharing = Sharing(database, folder, settings)
        self._engines: dict[str, Engine] = {}
        self._view: tuple[IndexRow, View] | None = None
        self._opening = threading.Lock()

    def status(self) -> IndexStatus:
        row = self._live()
        return IndexStatus(row.engine, self.lag(row))

    def lag(self, row: IndexRow) -> int:
        with self._database.read() as connection:
            return outbox.count(connection, row.id)

    def drain(self) -> int:
        """Index one batch, unless another process is doing so. Returns how many changes it held."""
        return self._try_batch(self._live()) or 0

    def catch_up(self) -> None:
        """Return once every change made before this call is searchable."""
        while not self._follow(self._live()):
            pass

    def read(self, ask: Callable[[Connection, View], T]) -> T:
        """Call `ask` with the live index and the store. An index that is new, lost or damaged is built first."""
        for attempt in range(1, ATTEMPTS + 1):
            row = None
            try:
                with self._database.read() as connection:
                    row = indexes.get(connection, "live")
                    if row and row.complete and row.format == FORMAT:
                        return ask(connection, self._view_of(row))
            except _NOT_THE_ENGINE:
                raise
            except BaseException:
                if row is None or attempt == ATTEMPTS:
                    raise
                # A merge or a switch of index may have taken files away. Under the lock, the truth shows.
                with self._sharing.lock(row):
                    sound = not self._replace_if_damaged(row)
                    if sound and attempt > 1:
                        with self._database.read() as connection:
                            return ask(connection, self._view_of(row))
                if sound:
                    continue
            self.catch_up()
        raise Unavailable("The index is being replaced; try again")

    def rebuild(self, engine: str, job_id: int | None = None, step: Callable[[int], None] = lambda left: None) -> None:
        """Build another index beside the live one, and switch to it. `step` hears how many changes are left."""
        open_engine(engine, self._folder, self._settings)  # a missing setting or package shows before anything changes
        started = False
        while True:
            live = self._live()
            with self._database.write(alone=True) as connection:
                row = indexes.get(connection, "building")
                if started and row and row.job_id != job_id:
                    raise Conflict(f"A later reindex, with {row.engine}, took this one's place")
                if row is None or (row.engine, row.format, row.job_id) != (engine, FORMAT, job_id):
                    row = indexes.start(connection, "building", engine, FORMAT, job_id)
            started = True
            if not self._follow(row, step):
                continue
            # The old index stands still from here, so the new one shows all that it ever showed.
            with self._sharing.lock(live):
                if self._follow(row, step) and self._promote(row):
                    break
        self._sharing.sweep()

    def _promote(self, row: IndexRow) -> bool:
        with self._database.write(alone=True) as connection:
            if exists := indexes.by_id(connection, row.id) is not None:
                indexes.promote(connection, row.id)
            return exists

    def _live(self) -> IndexRow:
        with self._database.read() as connection:
            row = indexes.get(connection, "live")
        if row is None or row.format != FORMAT:
            with self._database.write(alone=True) as connection:
                row = indexes.get(connection, "live")
                if row is None or row.format != FORMAT:
                    row = indexes.start(connection, "live", row.engine if row else self._settings.engine, FORMAT)
        return row

    def _follow(self, row: IndexRow, step: Callable[[int], None] | None = None) -> bool:
        """Work off the rows that this index has now. False if it was replaced meanwhile."""
        with self._database.read() as connection:
            last = outbox.newest(connection, row.id)
        while True:
            with self._database.read() as connection:
                current = indexes.by_id(connection, row.id)
                waiting = outbox.oldest(connection, row.id, 1)
            if current is None:
                return False
            if step:
                step(self.lag(row))
            if current.complete and all(row_id > last for row_id in waiting):
                return True
            if self._try_batch(row) is None:
                time.sleep(POLL_SECONDS)

    def _try_batch(self, row: IndexRow) -> int | None:
        """None if another process is writing."""
        with self._sharing.lock(row, wait=False) as held:
            try:
                return self._write_batch(row.id) if held else None
            except _NOT_THE_ENGINE:
                raise
            except BaseException:
                if not self._replace_if_damaged(row):
                    raise
                return 0

    def _write_batch(self, index_id: int) -> int:
        with self._database.read() as connection:
            row = indexes.by_id(connection, index_id)
            if row is None or (row.complete and not outbox.oldest(connection, index_id, 1)):
                return 0
        engine = self._engine(row)
        if not row.commits:
            engine.create()
            self._sharing.sweep()
        version = self._version(row)
        with self._database.read() as connection:
            row = indexes.by_id(connection, index_id)
            # While no later version is given out, no writer with one can have read an earlier state of the store.
            if row is None or row.commits != version:
                return 0
            waiting = outbox.oldest(connection, index_id, BATCH_ROWS)
            shown = documents.shown_as(connection, set(waiting.values()))
            taken = _within_budget(waiting, shown)
            changed = set(taken.values())
            wanted = {shown[page_id].id for page_id in changed if page_id in shown}
            engine.write(changed | wanted, map(document_of, documents.load(connection, wanted)), row.commits)
        # A crash here leaves the rows, and writing them again does no harm.
        with self._database.write() as connection:
            outbox.remove(connection, taken)
            indexes.note_commit(connection, index_id, len(taken) == len(waiting) < BATCH_ROWS)
            dropped = indexes.drop_cancelled(connection)
        if dropped:
            self._sharing.sweep()
        return len(taken)

    def _version(self, row: IndexRow) -> int | None:
        """A batch's version. A page's own would not do, since labels, copies and links change its document too."""
        if is_embedded(row):
            return row.commits
        with self._database.write() as connection:
            return indexes.next_version(connection, row.id)

    def _replace_if_damaged(self, row: IndexRow) -> bool:
        """True if the index is gone, by this call or an earlier one. Needs its lock."""
        with self._database.read() as connection:
            current = indexes.by_id(connection, row.id)
        self._engines, self._view = {}, None
        if current is None:
            return True
        if not current.commits or self._engine(current).is_sound():
            return False
        self._sharing.check_is_here(current)
        logger.warning("The index is lost or damaged. Building it again from the stored pages.")
        with self._database.write(alone=True) as connection:
            if indexes.by_id(connection, row.id):
                indexes.start(connection, current.state, current.engine, FORMAT, current.job_id)
        return True

    def _view_of(self, row: IndexRow) -> View:
        with self._opening:
            known = self._view
            if known is None or known[0].name != row.name or known[0].commits < row.commits:
                engine = self._engine(row)
                view = View(engine.snapshot())
                first = known is None or known[0].name != row.name
                if first and view.size <= CHECKED_AT_START_UP_TO and not engine.is_sound():
                    raise OSError("The index does not match its checksums")
                known = self._view = row, view
            return known[1]

    def _engine(self, row: IndexRow) -> Engine:
        engine = self._engines.get(row.name)
        if engine is None:
            engine = open_engine(row.engine, self._folder / row.name, self._settings)
            self._engines = {row.name: engine}
        return engine


def _within_budget(waiting: dict[int, int], shown: dict[int, documents.Shown]) -> dict[int, int]:
    """The first outbox rows, as many as fit in one batch's memory."""
    taken = {}
    words = 0
    for row_id, page_id in waiting.items():
        taken[row_id] = page_id
        words += shown[page_id].words if page_id in shown else 0
        if words > BATCH_WORDS:
            break
    return taken
