"""The real server on a loopback port: in a thread with no worker, or as the real command."""

import re
import socket
import threading
from contextlib import contextmanager

import httpx

from operations.collection import Collection
from search_api.server import make_server

TOKEN = "a-token-for-the-tests"
OPERATOR = {"Authorization": f"Bearer {TOKEN}"}


@contextmanager
def served(collection, **settings):
    """Yields a client. Keywords are the server's settings."""
    own = Collection(type(collection.settings)(**collection.settings.model_dump() | {"token": TOKEN} | settings))
    server = make_server(own)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread.start()
        try:
            with httpx.Client(base_url=address, timeout=60, trust_env=False) as client:
                yield client
        finally:
            server.should_exit = True
            thread.join()
            own.close()


def sign_in(client, prefix=""):
    """Give the client a session, and return what its forms must send."""
    assert client.post(f"{prefix}/sign-in", data={"token": TOKEN}).status_code == 303
    return {"csrf": re.search(r'name="csrf" value="([^"]+)"', client.get(f"{prefix}/console").text)[1]}


def address_in(stream):
    """The first loopback address that a command prints."""
    said = ""
    for line in stream:
        if found := re.search(r"http://127\.0\.0\.1:\d+", line):
            return found[0]
        said += line
    raise AssertionError(f"The command named no address: {said}")
