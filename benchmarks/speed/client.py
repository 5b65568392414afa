"""HTTP as the benchmark speaks it, with the standard library's client, which adds least to either side's time."""

import json
import subprocess
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from typing import IO, Any
from urllib.parse import urlencode, urlsplit

from benchmarks.support import Scenthound, free_port, server

IDLE_SECONDS = 4  # uvicorn closes a connection after five
POLL_SECONDS = 0.1


class Client:
    """One kept-alive connection."""

    def __init__(self, address: str, token: str | None = None) -> None:
        self.address = address
        self._connection = HTTPConnection(urlsplit(address).netloc, timeout=600)
        self._headers = {"content-type": "application/json"} | ({"authorization": f"Bearer {token}"} if token else {})
        self._used = 0.0

    def send(self, method: str, path: str, body: str | None = None) -> bytes:
        if time.monotonic() - self._used > IDLE_SECONDS:
            self.close()
        self._used = time.monotonic()
        self._connection.request(method, path, body and body.encode(), self._headers)
        response = self._connection.getresponse()
        answer = response.read()
        if response.status >= 300:
            raise RuntimeError(f"{method} {path}: {response.status} {answer[:500]!r}")
        return answer

    def get(self, path: str, **parameters: object) -> Any:
        return json.loads(self.send("GET", f"{path}?{urlencode(parameters)}"))

    def post(self, path: str, body: object = None) -> Any:
        return json.loads(self.send("POST", path, None if body is None else json.dumps(body)))

    def run_job(self, path: str, body: object = None) -> None:
        """Returns when its effects are searchable."""
        job = self.post(path, body)
        while job["state"] in ("queued", "running"):
            time.sleep(POLL_SECONDS)
            job = self.get(f"/api/jobs/{job['id']}")
        if job["state"] != "finished":
            raise RuntimeError(f"{path}: {job}")

    def close(self) -> None:
        self._connection.close()


@contextmanager
def serve(scenthound: Scenthound, log: IO[str] | int = subprocess.DEVNULL) -> Iterator[tuple[Client, int]]:
    """Yields an operator's client and the server's process id."""
    port, token = free_port(), "the-token-of-a-benchmark"
    command = [*scenthound.command, "serve", "--port", port]
    with (
        server(command, port, scenthound.env | {"SCENTHOUND_TOKEN": token}, log=log) as process,
        closing(Client(f"http://127.0.0.1:{port}", token)) as client,
    ):
        yield client, process.pid
