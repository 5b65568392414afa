"""Running the application under uvicorn."""

import logging

import uvicorn
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from operations.collection import Collection
from search_api import monitoring
from search_api.app import create_app

GRACE_SECONDS = 5
MAX_HEAD_BYTES = 500_000


class _Protocol(HttpToolsProtocol):
    """httptools alone keeps reading a request's headers for as long as they come."""

    _head_bytes: int | None = None

    def on_message_begin(self) -> None:
        self._head_bytes = 0
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        self._head_bytes = None
        super().on_headers_complete()

    def data_received(self, data: bytes | memoryview) -> None:
        super().data_received(data)
        if self._head_bytes is not None:
            self._head_bytes += len(data)
            if self._head_bytes > MAX_HEAD_BYTES:
                self.transport.close()


def make_server(collection: Collection) -> uvicorn.Server:
    config = uvicorn.Config(
        create_app(collection),
        http=_Protocol,
        lifespan="off",
        ws="none",
        log_config=None,
        access_log=False,
        server_header=False,
        forwarded_allow_ips=collection.settings.trusted_proxies,
        timeout_graceful_shutdown=GRACE_SECONDS,
    )
    return uvicorn.Server(config)


def log_as_json() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(monitoring.JsonFormatter())
    logging.basicConfig(handlers=[handler], force=True)
    monitoring.logger.setLevel(logging.INFO)
