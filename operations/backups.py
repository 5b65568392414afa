"""Backups. One is a single SQLite file with all of a collection's rows, whichever database they came from."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import URL
from sqlalchemy.exc import DatabaseError

import migrations
from indexer.documents import FORMAT
from operations.collection import Collection
from preprocessor.errors import Conflict, InvalidInput, NotFound
from store import indexes, transfer
from store.database import Database

NAME_IN_A_FOLDER = "scenthound.backup"
_MARK = b"Snth"  # SQLite's application id, at byte 68 of the file


@dataclass(frozen=True)
class Backup:
    path: str
    pages: int


def backup(collection: Collection, path: Path) -> Backup:
    """Write one moment's state, while other processes go on. An earlier backup is replaced only by a whole one."""
    path = _file(path)
    is_blank = path.is_file() and not path.stat().st_size
    if path.exists() and not (is_blank or _is_backup(path)):
        raise Conflict(f"{path} exists and is not a backup, so it is left alone")
    with collection.database.read() as connection:
        if transfer.is_empty(connection):
            raise Conflict(f"The collection in {collection.settings.data} is empty, so there is nothing to back up")
    place = path.resolve()  # a link stays a link
    place.parent.mkdir(parents=True, exist_ok=True)
    with _draft(place.parent) as draft:
        with closing(_open(draft)) as copy, copy.write() as target, collection.database.read() as source:
            count = transfer.copy_all(source, target)
            target.exec_driver_sql(f"PRAGMA application_id={int.from_bytes(_MARK)}")
        with draft.open("rb") as file:
            os.fsync(file.fileno())
        draft.replace(place)
    return Backup(str(path), count)


def restore(collection: Collection, path: Path) -> Backup:
    """Fill an empty collection, all or nothing, and build its index."""
    path = _file(path)
    if not path.exists():
        raise NotFound(f"{path}: no such file")
    if not _is_backup(path):
        raise InvalidInput(f"{path} is not a Scenthound backup")
    settings = collection.settings
    with _draft(settings.data) as draft:
        shutil.copyfile(path, draft)  # an older format is migrated, and the backup itself must not change
        with (
            closing(_open_sound(draft, path)) as copy,
            copy.read() as source,
            collection.database.write(alone=True) as target,
        ):
            if not transfer.is_empty(target):
                raise Conflict("The collection is not empty. Point SCENTHOUND_DATA at a new folder to restore into")
            count = transfer.copy_all(source, target)
            was = indexes.get(target, "live")
            engine = settings.engine if was is None or "engine" in settings.model_fields_set else was.engine
            transfer.drop_indexes(target)
            indexes.start(target, "live", engine, FORMAT)
    collection.index.catch_up()
    return Backup(str(path), count)


def _file(path: Path) -> Path:
    return path / NAME_IN_A_FOLDER if path.is_dir() else path


def _is_backup(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(72)[68:] == _MARK


@contextmanager
def _draft(folder: Path) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix=".scenthound-", dir=folder) as scratch:
        draft = Path(scratch, "draft")
        draft.touch(mode=0o600)  # it may hold pages from behind a login
        yield draft


def _open(path: Path) -> Database:
    database = Database(URL.create("sqlite", database=str(path)))
    migrations.upgrade(database)
    return database


def _open_sound(path: Path, shown: Path) -> Database:
    try:
        database = _open(path)
        with database.read() as connection:
            if connection.exec_driver_sql("PRAGMA quick_check(1)").scalar() == "ok":
                return database
    except DatabaseError as error:
        if "malformed" not in str(error):
            raise
    raise InvalidInput(f"{shown} is cut off or damaged")
