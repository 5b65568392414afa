"""Running the server: in this process for `serve`, and in a child beside a crawl."""

import logging
import os
import signal
import socket
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from typing import BinaryIO

from operations import processes
from operations.collection import Collection
from operations.settings import Settings
from operations.tokens import operator_token, token_file
from preprocessor.errors import ScenthoundError
from scenthound.terminal import note

logger = logging.getLogger(__name__)

BACKLOG = 2048
RESTART_SECONDS = 1
WORKER_NICENESS = 10  # when cores are short, searches go before the worker and its jobs
SHORT_TOKEN = 16


def listen(settings: Settings, remedy: str = "--port") -> socket.socket:
    host, port = settings.host.strip("[]"), settings.port
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=BACKLOG)
    except (OSError, TypeError) as error:  # TypeError: a host name that cannot be encoded
        cause = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise ScenthoundError(f"Cannot listen on {host} port {port}: {cause}. Choose another with {remedy}") from None


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def announce(collection: Collection, listener: socket.socket) -> None:
    token = operator_token(collection)
    note(f"Serving at {address_of(listener)}/ until Ctrl-C.")
    if not collection.settings.token:
        note(f"The operator's token is in {token_file(collection)}")
    if len(token) < SHORT_TOKEN:
        note(f"The operator's token is short enough to guess. Use {SHORT_TOKEN} random characters or more.")


def run_server(
    collection: Collection, listener: socket.socket, *, worker: bool = True, parent: BinaryIO | None = None
) -> None:
    """Until Ctrl-C or SIGTERM, or until the pipe from the `parent` closes. Requests under way are answered first."""
    from search_api.server import log_as_json, make_server

    log_as_json()
    server = make_server(collection)

    def stop(*_: object) -> None:
        server.should_exit = True

    def stop_with(pipe: BinaryIO) -> None:
        pipe.read()
        stop()

    # uvicorn hands each signal on to these once it has stopped, so that the worker is stopped too.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop)
    if parent:
        threading.Thread(target=stop_with, args=(parent,), daemon=True).start()
    with _working(collection) if worker else nullcontext():
        server.run([listener])


@contextmanager
def _working(collection: Collection) -> Iterator[None]:
    stopping = threading.Event()

    def keep() -> None:
        while not stopping.is_set():
            with processes.running(collection, "worker") as child:
                with suppress(ProcessLookupError):
                    os.setpriority(os.PRIO_PROCESS, child.pid, os.nice(0) + WORKER_NICENESS)
                while child.poll() is None and not stopping.wait(RESTART_SECONDS):
                    pass
            if not stopping.wait(RESTART_SECONDS):
                logger.warning("The worker ended with status %s, and is started again", child.returncode)

    keeper = threading.Thread(target=keep)
    keeper.start()
    try:
        yield
    finally:
        stopping.set()
        keeper.join()


@contextmanager
def until_stopped() -> Iterator[None]:
    """Ctrl-C and SIGTERM both end the block, and neither is a failure."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))  # a crawl has its own way to stop
    with suppress(KeyboardInterrupt):
        yield


@contextmanager
def serving(collection: Collection) -> Iterator[None]:
    """Serve from a child process during the block, and after it until Ctrl-C or SIGTERM, unless the block raises."""
    with listen(collection.settings, "SCENTHOUND_PORT") as listener:
        announce(collection, listener)
        address = address_of(listener)
        child = processes.start_module(__name__, collection.settings, listener.fileno(), pass_fds=[listener.fileno()])
    try:
        yield
        with until_stopped():
            note(f"Still serving at {address}/ until Ctrl-C.")
            if child.wait():
                raise ScenthoundError(f"The server ended with status {child.returncode}")
    finally:
        processes.stop(child)


if __name__ == "__main__":
    settings, pipe = processes.hear_parent()
    run_server(Collection(settings), socket.socket(fileno=int(sys.argv[1])), parent=pipe)
