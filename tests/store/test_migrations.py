from contextlib import closing
from types import SimpleNamespace

import pytest
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.config import Config
from alembic.migration import MigrationContext
from sqlalchemy import text

import migrations
from operations.collection import DATABASE_FILE, Collection
from operations.settings import Settings
from preprocessor.errors import Conflict
from search_api.results import SearchRequest
from search_api.searcher import Searcher
from store.database import Database
from store.tables import metadata
from tests.support.pages import html, store_pages

pytestmark = pytest.mark.both_databases


def test_the_migrations_give_the_schema_that_the_code_expects(collection):
    with collection.database.read() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_a_collection_of_the_first_format_opens_whole(tmp_path, database_url):
    (tmp_path / "data").mkdir()
    with closing(Database(database_url or f"sqlite:///{tmp_path}/data/{DATABASE_FILE}")) as database:
        with database.write() as connection:
            config = Config(attributes={"connection": connection})
            config.set_main_option("script_location", str(migrations.FOLDER))
            command.upgrade(config, "0001")
        store_pages(SimpleNamespace(database=database), {"https://a.test/": html("Otter", "It swims.")})
        with database.write() as connection:
            connection.execute(text("INSERT INTO categories VALUES (1, 'animals', 'svm', 1, 1, 1, 1, 1, 1)"))
            connection.execute(text("INSERT INTO models VALUES (1, 1, '{}', NULL)"))
            connection.execute(text("INSERT INTO page_categories VALUES (1, 1, 0.75)"))
    with closing(Collection(Settings(data=tmp_path / "data", database_url=database_url))) as collection:
        (hit,) = Searcher(collection).search(SearchRequest(categories=["animals"])).hits
        assert (hit.title, hit.snippet, hit.score) == ("Otter", "It swims.", 0.75)
        with collection.database.read() as connection:
            assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_a_collection_from_a_later_release_is_left_alone(collection):
    with collection.database.write() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(Conflict, match="newer Scenthound"):
        migrations.upgrade(collection.database)
