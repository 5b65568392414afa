import os

import pytest
from hypothesis import settings

from operations.collection import Collection
from operations.settings import Settings
from tests.support.command import Command
from tests.support.site import Site

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def no_outside_settings(monkeypatch):
    for name in os.environ:
        if name.startswith("SCENTHOUND_") or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)


@pytest.fixture
def collection(tmp_path):
    opened = Collection(Settings(data=tmp_path / "data"))
    yield opened
    opened.close()


@pytest.fixture
def scenthound(tmp_path):
    """The real command, on the same folder as `collection`."""
    command = Command(tmp_path)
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
