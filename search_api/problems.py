"""Errors as RFC 9457 problem documents for programs, and as pages for people."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any

import orjson
from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import TypeAdapter
from sqlalchemy.exc import DBAPIError
from starlette.exceptions import HTTPException

from operations.failures import explain
from preprocessor.errors import Conflict, InvalidInput, NotFound, ScenthoundError, Unavailable
from search_api.web.rendering import place_of, redirect, render

logger = logging.getLogger(__name__)

MEDIA_TYPE = "application/problem+json"
HANDLED = (HTTPException, RequestValidationError, ScenthoundError, DBAPIError, OSError, Exception)
RETRY_SECONDS = 5
LISTED_FAULTS = 5

_STATUSES = {InvalidInput: 422, NotFound: 404, Conflict: 409}
_FOR_PROGRAMS = ("/api/", "/healthz", "/metrics", "/openapi.json")


@dataclass
class Problem:
    status: int
    title: str
    detail: str
    type: str = "about:blank"


_CONTENT = {MEDIA_TYPE: {"schema": TypeAdapter(Problem).json_schema()}}
RESPONSES: dict[int | str, dict[str, Any]] = {
    "4XX": {"description": "The request is refused, and `detail` says why.", "content": _CONTENT},
    503: {"description": "The database or the index cannot answer now. See Retry-After.", "content": _CONTENT},
}


async def answer_error(request: Request, error: Exception) -> Response:
    status, detail, headers = describe(error)
    problem = Problem(status, HTTPStatus(status).phrase, detail.encode(errors="replace").decode())
    path = request.scope["path"]
    if path.startswith(_FOR_PROGRAMS):
        return Response(orjson.dumps(problem), status, headers, MEDIA_TYPE)
    if status == 401 and path.startswith("/console") and "authorization" not in request.headers:
        return redirect(request, "/sign-in", next=place_of(request) if request.method == "GET" else None)
    response = render(request, "error.html", status, problem=problem)
    response.headers.update(headers)
    return response


def describe(error: Exception) -> tuple[int, str, Mapping[str, str]]:
    """The status, the cause in one line, and the headers that go with them."""
    if isinstance(error, HTTPException):
        return error.status_code, error.detail, error.headers or {}
    if isinstance(error, RequestValidationError):
        return 422, "; ".join(map(_fault, error.errors()[:LISTED_FAULTS])), {}
    retry = {"Retry-After": str(RETRY_SECONDS)}
    if isinstance(error, Unavailable):
        return 503, str(error), retry
    if isinstance(error, ScenthoundError):
        return _STATUSES.get(type(error), 422), str(error), {}
    if cause := explain(error):
        logger.error("%s", cause)  # it may name hosts and files, so the caller is not told
        return 503, "The collection cannot be reached just now", retry
    return 500, "The server met a fault, and has logged it", {}  # Starlette raises it again, for uvicorn to log


def _fault(fault: dict[str, Any]) -> str:
    if fault["type"] == "json_invalid":
        return f"The body is not valid JSON: {fault['ctx']['error']}"
    place = ".".join(map(str, fault["loc"][1:] or fault["loc"]))[:100]
    return f"{place}: {fault['msg'].removeprefix('Value error, ')}"
