"""What every request passes first. It is plain ASGI, since it stands in the way of each search."""

import time

from fastapi import FastAPI, Request
from starlette.exceptions import HTTPException
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.types import Message, Receive, Scope, Send

from search_api.guards.access import Caller
from search_api.guards.rates import LOOPBACK, client_of
from search_api.problems import answer_error
from search_api.service import Service

MAX_BODY_BYTES = 4_000_000

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = [
    (b"content-security-policy", _POLICY.encode()),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),  # a result's site does not learn the query
]
_FOR_VISITORS = [*_HEADERS, (b"vary", b"Authorization, Cookie")]
_FOR_OPERATORS = [*_HEADERS, (b"cache-control", b"private, no-store")]
_UNCOUNTED = ("/static/", "/healthz")


class Gate:
    def __init__(self, app: FastAPI, service: Service) -> None:
        self.app = app
        self._limited = RequestBodyLimitMiddleware(app, MAX_BODY_BYTES)  # for a body that states no length
        self._service = service
        self._prefix = service.collection.settings.path_prefix

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started = time.perf_counter()
        status = 500
        # A proxy may pass its prefix on or take it off.
        if self._prefix and f"{scope['path']}/".startswith(f"{self._prefix}/"):
            scope["path"] = scope["path"].removeprefix(self._prefix) or "/"
        scope["service"], scope["caller"] = self._service, Caller()

        async def send_guarded(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                message["headers"] = [*message["headers"], *_headers_for(scope)]
            await send(message)

        try:
            self._admit(scope)
        except HTTPException as refusal:
            answer = await answer_error(Request(scope), refusal)
            await answer(scope, receive, send_guarded)
        else:
            app = self.app if scope["method"] == "GET" else self._limited
            await app(scope, receive, send_guarded)
        finally:
            self._service.monitor.record(scope, status, time.perf_counter() - started)

    def _admit(self, scope: Scope) -> None:
        headers: dict[bytes, bytes] = dict(scope["headers"])
        client = client_of(scope["client"][0] if scope.get("client") else "")
        authorization, cookies = (headers.get(name, b"").decode("latin-1") for name in (b"authorization", b"cookie"))
        scope["caller"] = caller = self._service.access.identify(client, authorization, cookies)
        direct = client == LOOPBACK and headers.keys().isdisjoint((b"x-forwarded-for", b"forwarded", b"x-real-ip"))
        if not (caller.operator or direct or scope["path"].startswith(_UNCOUNTED)):
            self._service.rates.count_request(client)
        if int(headers.get(b"content-length", 0)) > MAX_BODY_BYTES:
            raise HTTPException(413, f"A request's body may have at most {MAX_BODY_BYTES:,} bytes")


def _headers_for(scope: Scope) -> list[tuple[bytes, bytes]]:
    if scope["path"].startswith("/static/"):
        return _HEADERS
    return _FOR_OPERATORS if scope["caller"].operator else _FOR_VISITORS
