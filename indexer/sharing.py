"""What the processes of a collection must agree on: who writes an index, and which indexes may be deleted."""

import logging
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from indexer.settings import IndexSettings
from preprocessor.errors import Conflict, ScenthoundError, Unavailable
from store import indexes
from store.database import Database
from store.indexes import IndexRow

logger = logging.getLogger(__name__)


def is_embedded(row: IndexRow) -> bool:
    return row.engine != "opensearch"


class Sharing:
    def __init__(self, database: Database, folder: Path, settings: IndexSettings) -> None:
        self._database = database
        self._folder = folder
        self._settings = settings

    @contextmanager
    def lock(self, row: IndexRow, wait: bool = True) -> Iterator[bool]:
        """The right to write an index. Yields False if another process has it, and this one would not `wait`.

        PostgreSQL takes its lock away from a process that stalls. Versions make that safe on OpenSearch. Files have
        none, so they are under a file lock too, which lasts as long as its process.
        """
        with ExitStack() as stack:
            held = True
            if is_embedded(row) or self._database.is_sqlite:
                try:
                    stack.enter_context(FileLock(self._folder / f"{row.name}.lock").acquire(blocking=wait))
                except Timeout:
                    held = False
            if held and not self._database.is_sqlite:
                held = stack.enter_context(self._database_lock(row, wait))
            yield held

    @contextmanager
    def _database_lock(self, row: IndexRow, wait: bool) -> Iterator[bool]:
        with self._database.read() as connection:
            try:
                yield indexes.lock(connection, row, wait)
            finally:
                with suppress(Unavailable):  # it was taken away, and the work stands all the same
                    connection.rollback()

    def check_is_here(self, row: IndexRow) -> None:
        """On PostgreSQL, files that are not here may be on another machine. Each would replace the other's for ever."""
        if is_embedded(row) and not self._database.is_sqlite and not (self._folder / row.name).exists():
            raise Conflict(
                f"The {row.engine} index is not in this data folder. Processes with different folders need "
                "`scenthound reindex --engine opensearch`; if the index was lost, run `scenthound reindex`"
            )

    def sweep(self) -> None:
        """Delete the indexes that are no more."""
        paths = list(self._folder.glob("*-*"))  # listed first, so that an index made meanwhile is not among them
        names = {row.name for row in self._rows()}
        for path in paths:
            if path.stem in names:
                continue
            if path.suffix == ".lock":
                path.unlink(missing_ok=True)
            else:
                shutil.rmtree(path, ignore_errors=True)
        if self._settings.opensearch_url:
            try:
                from indexer.opensearch_engine import sweep

                sweep(self._settings, self._rows)
            except (ScenthoundError, OSError) as error:
                logger.warning("%s. Any old index stays there until the next reindex.", error)

    def _rows(self) -> list[IndexRow]:
        with self._database.read() as connection:
            return indexes.every(connection)
