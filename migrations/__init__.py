"""Alembic revisions. They ship in the wheel and are applied when a collection is opened."""

from pathlib import Path

from sqlalchemy import Connection, inspect, text

from preprocessor.errors import Conflict
from store.database import Database

FOLDER = Path(__file__).parent


def upgrade(database: Database) -> None:
    """Bring the schema up to date. Alembic is slow to import, so it loads only when there is work for it."""
    revisions = sorted(path.name.partition("_")[0] for path in (FOLDER / "versions").glob("[0-9]*.py"))
    with database.read() as connection:
        current = _revision(connection)
    if current == revisions[-1]:
        return
    if current and current not in revisions:
        raise Conflict(f"This collection has format {current}, from a newer Scenthound; upgrade to open it")

    from alembic import command, config

    with database.write(alone=True) as connection:
        settings = config.Config(attributes={"connection": connection})
        settings.set_main_option("script_location", str(FOLDER).replace("%", "%%"))
        command.upgrade(settings, "head")


def _revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    return connection.execute(text("SELECT version_num FROM alembic_version")).scalar()
