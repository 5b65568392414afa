"""Looking after the collection as a whole."""

from typing import Annotated

from fastapi import Query, Request, Response
from fastapi.responses import PlainTextResponse, StreamingResponse
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from pydantic import BaseModel, Field

from indexer.settings import EngineName
from operations import exports, forgetting, thesaurus
from operations.forgetting import Forgotten
from operations.jobs import JobSummary
from operations.reindexing import reindex_request
from operations.status import Status, status
from operations.thesaurus import LISTED_ENTRIES, ThesaurusEntry
from operations.why import Why, why
from search_api.guards.operator_route import operator_router
from search_api.routes.categories import Body, queue
from search_api.service import Served, service_of

router = operator_router(tags=["Collection"])

_EXPORTS = {
    "jsonl": ("application/jsonl", "pages.jsonl"),
    "csv": ("text/csv", "pages.csv"),
    "warc": ("application/warc", "pages.warc"),
}


class Target(Body):
    target: str = Field(description="A page's address, or a bare host such as `example.org`.")


class ThesaurusLines(Body):
    lines: str = Field(description="In Solr's synonym format: `puma, cougar` or `amp => amplifier`.")


class Added(BaseModel):
    entries: int


@router.get("/api/status")
def show_status(collection: Served) -> Status:
    """Pages, categories, recent jobs, the engine and its lag."""
    return status(collection)


@router.get("/api/why")
def explain_address(collection: Served, url: str) -> Why:
    """What happened to an address, and why."""
    return why(collection, url)


@router.get("/api/forgotten")
def list_forgotten(collection: Served) -> list[str]:
    """The addresses and sites that are kept out."""
    return forgetting.list_forgotten(collection)


@router.post("/api/forgotten")
def forget(collection: Served, given: Target) -> Forgotten:
    """Remove a page, or all pages of a bare host, and keep them out."""
    return forgetting.forget(collection, given.target)


@router.delete("/api/forgotten")
def undo_forgetting(collection: Served, target: str) -> Forgotten:
    """Let a page or a site be crawled again."""
    return forgetting.forget(collection, target, undo=True)


@router.get("/api/thesaurus")
def list_thesaurus(
    collection: Served, start: str = "", limit: Annotated[int, Query(ge=1, le=10_000)] = LISTED_ENTRIES
) -> list[ThesaurusEntry]:
    """The entries whose term begins with `start`."""
    return thesaurus.list_entries(collection, start, limit)


@router.post("/api/thesaurus")
def add_to_thesaurus(collection: Served, given: ThesaurusLines) -> Added:
    """Add entries. Searches follow at once."""
    return Added(entries=thesaurus.add_entries(collection, given.lines))


@router.delete("/api/thesaurus", status_code=204)
def remove_from_thesaurus(collection: Served, term: str, related: str) -> None:
    """Stop searches for `term` from looking for `related`."""
    thesaurus.remove_entry(collection, term, related)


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
