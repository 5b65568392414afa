import pytest

from tests.support.opensearch import Proxy
from tests.support.search import Shelf


@pytest.fixture
def proxy():
    with Proxy() as started:
        yield started


@pytest.fixture
def machine(tmp_path, database_url, monkeypatch):
    """Opens the collection from a data folder of its own: `machine(name, engine, **settings)`."""
    opened = []

    def open_shelf(name, engine="opensearch", **settings):
        for setting, value in {"database_url": database_url or "", **settings}.items():
            monkeypatch.setenv(f"SCENTHOUND_{setting.upper()}", str(value))
        opened.append(Shelf(tmp_path / name, engine))
        return opened[-1]

    yield open_shelf
    for each in opened:
        each.collection.close()


@pytest.fixture
def shelf(machine, proxy):
    return machine("one", opensearch_url=proxy.url)
