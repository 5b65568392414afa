import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text

import migrations
from preprocessor.errors import Conflict
from store.tables import metadata

pytestmark = pytest.mark.both_databases


def test_the_migrations_give_the_schema_that_the_code_expects(collection):
    with collection.database.read() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_a_collection_from_a_later_release_is_left_alone(collection):
    with collection.database.write() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(Conflict, match="newer Scenthound"):
        migrations.upgrade(collection.database)
