"""Running the application under uvicorn."""

import logging

import uvicorn

from operations.collection import Collection
from search_api import monitoring
from search_api.app import create_app

GRACE_SECONDS = 5


def make_server(collection: Collection) -> uvicorn.Server:
    config = uvicorn.Config(
        create_app(collection),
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
