"""Routes for operators only."""

import hmac
from collections.abc import Callable, Coroutine
from typing import Any

import orjson
from fastapi import APIRouter, HTTPException, Request, Response, Security
from fastapi.routing import APIRoute
from fastapi.security import HTTPBearer

from search_api.guards.access import caller_of, unauthorized

_BEARER = HTTPBearer(scheme_name="token", description="The operator's token.", auto_error=False)


class _StrictRequest(Request):
    async def json(self) -> Any:
        """Unlike the standard parser, orjson refuses NaN and halves of surrogate pairs, which no database stores."""
        return orjson.loads(await self.body())


class OperatorRoute(APIRoute):
    """Checks the caller before the body is read, which a dependency cannot."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def guarded(request: Request) -> Response:
            request = _StrictRequest(request.scope, request.receive)
            caller = caller_of(request)
            if not caller.operator:
                raise unauthorized("This needs the operator's token, sent as `Authorization: Bearer TOKEN`")
            if caller.csrf and request.method not in ("GET", "HEAD"):
                sent = request.headers.get("x-csrf-token") or (await request.form()).get("csrf")
                if not hmac.compare_digest(str(sent).encode(errors="replace"), caller.csrf.encode()):
                    raise HTTPException(403, "This form is from another session. Load the page again and repeat it")
            return await handle(request)

        return guarded


def operator_router(**options: Any) -> APIRouter:
    # The dependency only puts the token into the OpenAPI description.
    return APIRouter(route_class=OperatorRoute, dependencies=[Security(_BEARER)], **options)
