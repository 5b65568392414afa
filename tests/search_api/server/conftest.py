import pytest

from tests.support.jaguars import jaguars
from tests.support.server import OPERATOR, served, sign_in


@pytest.fixture
def shelf(tmp_path):
    made = jaguars(tmp_path)
    yield made
    made.collection.close()


@pytest.fixture
def client(shelf):
    with served(shelf.collection) as opened:
        yield opened


@pytest.fixture
def operator(client):
    client.headers.update(OPERATOR)
    return client


@pytest.fixture
def submit(client):
    """Sign in, and give a function that posts a console form and returns the page that it leads to."""
    csrf = sign_in(client)
    return lambda path, **fields: client.post(path, data=csrf | fields, follow_redirects=True)
