"""Looking after the collection as a whole."""

from fastapi import Request, Response
from fastapi.responses import PlainTextResponse, StreamingResponse
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from indexer.settings import EngineName
from operations import exports
from operations.jobs import JobSummary
from operations.reindexing import reindex_request
from operations.status import Status, status
from search_api.guards.operator_route import operator_router
from search_api.routes.categories import queue
from search_api.service import Served, service_of

router = operator_router(tags=["Collection"])

_EXPORTS = {
    "jsonl": ("application/jsonl", "pages.jsonl"),
    "csv": ("text/csv", "pages.csv"),
    "warc": ("application/warc", "pages.warc"),
}


@router.get("/api/status")
def show_status(collection: Served) -> Status:
    """Pages, categories, recent jobs, the engine and its lag."""
    return status(collection)


@router.get(
    "/api/export",
    response_class=StreamingResponse,
    responses={200: {"content": {media_type: {} for media_type, _ in _EXPORTS.values()}}},
)
def export(collection: Served, format: exports.Format = "jsonl", category: str = "") -> Response:
    """Download the pages, or those of one category."""
    media_type, name = _EXPORTS[format]
    pieces = exports.export(collection, format, category or None)
    return StreamingResponse(pieces, 200, {"Content-Disposition": f'attachment; filename="{name}"'}, media_type)


@router.post("/api/reindex", status_code=202)
def reindex(collection: Served, engine: EngineName | None = None) -> JobSummary:
    """Queue a rebuild of the index, on the same engine or another."""
    return queue(collection, reindex_request(collection, engine))


@router.get("/metrics", response_class=PlainTextResponse)
def metrics(request: Request) -> Response:
    """This process's requests and the collection's size, for Prometheus."""
    return Response(generate_latest(service_of(request).monitor.registry), media_type=CONTENT_TYPE_LATEST)
