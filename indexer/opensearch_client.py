"""Talking to OpenSearch, and telling an outage from a lost index and from a wrong setting."""

import logging
import random
import time
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

import orjson

from indexer.settings import IndexSettings
from preprocessor.errors import InvalidInput, Unavailable

try:
    from opensearchpy import OpenSearch, exceptions
    from urllib3 import Timeout
except ModuleNotFoundError:
    raise InvalidInput("OpenSearch needs the `cluster` extra: install scenthound[cluster]") from None

BULK_BYTES = 5_000_000
BACK_OFF_SECONDS = (0.1, 0.2, 0.5, 1, 2, 4, 8)
CONNECTIONS = 16
TIMEOUT = Timeout(connect=5, read=60)

# The library logs each failed request with its address and a traceback. Ours says it once, in a line.
logging.getLogger("opensearch").disabled = True


class Busy(Unavailable):
    """Status 429: a queue is full, or memory or disk is short."""


class IndexMissing(OSError):
    """OpenSearch itself says that it has no such index. A proxy's 404 does not count."""


class Client:
    """Safe to share between threads. No error names the address, which may hold a password."""

    def __init__(self, settings: IndexSettings) -> None:
        if not settings.opensearch_url:
            raise InvalidInput("The opensearch engine needs SCENTHOUND_OPENSEARCH_URL, like https://HOST:9200")
        authority = settings.opensearch_ca_file
        if authority and not authority.is_file():
            raise InvalidInput(f"opensearch_ca_file: {authority} is not a file")
        login = (settings.opensearch_user, settings.opensearch_password or "") if settings.opensearch_user else None
        self._transport = _connect(settings.opensearch_url, login, authority and str(authority)).transport

    def call(self, method: str, path: str, body: object = None, **parameters: str) -> Any:
        data = body if body is None or isinstance(body, bytes) else orjson.dumps(body)
        try:
            answer = self._transport.perform_request(method, path, parameters, data)
        except exceptions.SSLError as error:
            if reason := getattr(next(iter(error.info.args), None), "verify_message", None):  # type: ignore[union-attr]
                raise OSError(f"OpenSearch's certificate is not trusted: {reason}. See opensearch_ca_file") from None
            raise Unavailable("OpenSearch cannot be reached: TLS failed") from None
        except exceptions.ConnectionError:
            raise Unavailable("OpenSearch cannot be reached") from None
        except exceptions.TransportError as error:
            cause = error.info.get("error") if isinstance(error.info, dict) else None
            raise _failure(int(error.status_code), cause) from None
        except exceptions.SerializationError:
            answer = None
        if not isinstance(answer, dict):
            raise OSError("What answers at opensearch_url is not OpenSearch")
        if answer.get("timed_out") or answer.get("_shards", {}).get("failed"):
            raise Unavailable("A part of the OpenSearch index did not answer")
        return answer

    def bulk(self, alias: str, actions: Iterable[bytes]) -> None:
        """Each action is its two lines. Without `require_alias`, a write would make a deleted index anew, empty."""
        for chunk in _chunks(actions):
            pauses = iter(BACK_OFF_SECONDS)
            while chunk := self._refused(alias, chunk):
                if (pause := next(pauses, None)) is None:
                    raise _failure(429, None)
                time.sleep(pause * random.uniform(0.5, 1.5))

    def _refused(self, alias: str, actions: list[bytes]) -> list[bytes]:
        """Send the actions, and return those that met a 429. A bulk request answers 200 even if every item fails."""
        try:
            answer = self.call("POST", f"/{alias}/_bulk", b"".join(actions), require_alias="true")
        except Busy:
            return actions
        refused = []
        for action, item in zip(actions, answer["items"], strict=True):
            outcome = item["index"]
            if outcome["status"] == 429:
                refused.append(action)
            elif "error" in outcome and outcome["status"] != 409:  # 409: a later version is there, and stays
                raise _failure(outcome["status"], outcome["error"])
        return refused


@cache
def _connect(url: str, login: tuple[str, str] | None, authority: str | None) -> OpenSearch:
    return OpenSearch(
        url,
        http_auth=login,
        verify_certs=True,
        ca_certs=authority,
        timeout=TIMEOUT,
        max_retries=1,
        pool_maxsize=CONNECTIONS,
    )


def _failure(status: int, cause: object) -> Exception:
    """What time may cure is `Unavailable`. The rest is an `OSError`, which fails a job and is kept from visitors."""
    kind, reason = (cause.get("type"), cause.get("reason")) if isinstance(cause, dict) else (None, None)
    if kind == "index_not_found_exception":
        return IndexMissing("OpenSearch does not have the index")
    if "maxClauseCount" in str(cause):
        return InvalidInput("The query is too long for OpenSearch's indices.query.bool.max_clause_count")
    if status == 429:
        return Busy("OpenSearch is overloaded or short of disk")
    if status >= 500 or kind in ("cluster_block_exception", "index_closed_exception"):
        return Unavailable(f"OpenSearch cannot answer now: {kind or status}")
    if status in (401, 403):
        return OSError(f"OpenSearch refused the login ({status}). See opensearch_user and opensearch_password")
    return OSError(f"OpenSearch answered {status}" + (f", {kind}: {reason!s:.200}" if kind else ""))


def _chunks(actions: Iterable[bytes]) -> Iterator[list[bytes]]:
    chunk: list[bytes] = []
    size = 0
    for action in actions:
        if chunk and size + len(action) > BULK_BYTES:
            yield chunk
            chunk, size = [], 0
        chunk.append(action)
        size += len(action)
    if chunk:
        yield chunk
