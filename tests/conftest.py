import os

import pytest
from hypothesis import settings

from operations.collection import Collection
from operations.settings import Settings
from tests.support.command import Command
from tests.support.postgres import Postgres, find_programs, require
from tests.support.site import Site

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def no_outside_settings(monkeypatch):
    for name in os.environ:
        if name.startswith("SCENTHOUND_") or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)


def pytest_generate_tests(metafunc):
    if metafunc.definition.get_closest_marker("both_databases") and "database_url" in metafunc.fixturenames:
        metafunc.parametrize("database_url", ["sqlite", "postgresql"], indirect=True)
    elif metafunc.definition.get_closest_marker("postgresql"):
        metafunc.parametrize("database_url", ["postgresql"], indirect=True)


@pytest.fixture(scope="session")
def postgres():
    require(find_programs(), "PostgreSQL's server programs are not installed")
    with Postgres() as server:
        yield server


@pytest.fixture
def database_url(request):
    """None, which means SQLite, unless the test is marked `both_databases` or `postgresql`."""
    if getattr(request, "param", None) == "postgresql":
        return request.getfixturevalue("postgres").new_database()
    return None


@pytest.fixture
def collection(tmp_path, database_url):
    opened = Collection(Settings(data=tmp_path / "data", database_url=database_url))
    yield opened
    opened.close()


@pytest.fixture
def scenthound(tmp_path, database_url):
    """The real command, on the same folder as `collection`."""
    command = Command(tmp_path)
    command.env["SCENTHOUND_DATABASE_URL"] = database_url or ""
    yield command
    command.stop_all()


@pytest.fixture
def site():
    """Starts loopback sites: `site(routes)`."""
    started = []

    def start(*args, **options):
        started.append(Site(*args, **options))
        return started[-1]

    yield start
    for each in started:
        each.close()
