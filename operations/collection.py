"""Opening a collection: its folder, its database and its index."""

from functools import cached_property
from typing import TYPE_CHECKING

from filelock import FileLock
from sqlalchemy import URL

import migrations
from operations.settings import Settings
from preprocessor.errors import InvalidInput
from store import pages
from store.database import Database

if TYPE_CHECKING:
    from indexer.index import Index

DATABASE_FILE = "scenthound.db"


class Collection:
    """What every operation takes first. Safe to share between threads."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        try:
            settings.data.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise InvalidInput(f"Cannot use {settings.data} as the collection's folder: {error.strerror}") from None
        url = settings.database_url or URL.create("sqlite", database=str(settings.data / DATABASE_FILE))
        self.database = Database(url)
        with FileLock(settings.data / "schema.lock"):
            if self.database.is_sqlite:
                with self.database.engine.connect() as connection:
                    connection.exec_driver_sql("PRAGMA journal_mode=WAL")
            migrations.upgrade(self.database)
        self._follow_logins()

    def _follow_logins(self) -> None:
        """A host's `public` setting holds for the pages stored before it was changed, too."""
        for host, login in self.settings.logins.items():
            with self.database.read() as connection:
                misfiled = list(pages.walk(connection, pages.misfiled(host, not login.public)))
            for ids in misfiled:
                with self.database.write() as connection:
                    pages.set_private(connection, ids, not login.public)
            if misfiled:
                self.index.catch_up()

    @cached_property
    def index(self) -> "Index":
        from indexer.index import Index

        return Index(self.database, self.settings.data / "index", self.settings)

    def close(self) -> None:
        self.database.close()
