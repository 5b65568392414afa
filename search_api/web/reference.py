"""What describes or follows the search: tips, the API's page, the OpenSearch description and Atom feeds."""

import time
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.responses import PlainTextResponse

from search_api.guards.access import caller_of
from search_api.results import SearchRequest
from search_api.routes.search import Categories, Words
from search_api.service import service_of
from search_api.web.rendering import prefix_of, render

router = APIRouter()

FEED_ENTRIES = 50


@router.get("/help")
async def help_page(request: Request) -> Response:
    return render(request, "help.html")


@router.get("/docs")
def api_page(request: Request) -> Response:
    description = request.app.openapi()
    by_tag: dict[str, list[dict[str, Any]]] = {}
    for path, methods in description["paths"].items():
        for method, operation in methods.items():
            by_tag.setdefault(operation["tags"][0], []).append(operation | {"path": path, "method": method.upper()})
    return render(request, "api.html", by_tag=by_tag, schemas=description["components"]["schemas"])


@router.get("/opensearch.xml")
async def opensearch_description(request: Request) -> Response:
    return render(request, "opensearch.xml", 200, "application/opensearchdescription+xml", origin=_origin(request))


@router.get("/feed.atom")
async def feed(request: Request, q: Words = "", category: Categories = ()) -> Response:
    service = service_of(request)
    asked = SearchRequest(q, category, FEED_ENTRIES, operator=caller_of(request).operator, order="added")
    hits = (await service.run(lambda: service.searcher.search(asked))).hits
    updated = max((hit.added_at for hit in hits), default=time.time())
    shown = {"q": q, "categories": category, "hits": hits, "updated": updated, "origin": _origin(request)}
    return render(request, "feed.xml", 200, "application/atom+xml", **shown)


@router.get("/robots.txt")
async def robots(request: Request) -> Response:
    """Filters and paging make endless addresses."""
    closed = ("/?", "/api/", "/pages/", "/console", "/sign-in")
    return PlainTextResponse("User-agent: *\n" + "".join(f"Disallow: {prefix_of(request)}{path}\n" for path in closed))


def _origin(request: Request) -> str:
    settings = service_of(request).collection.settings
    if settings.public_url:
        return settings.public_url.removesuffix(settings.path_prefix)
    return f"{request.url.scheme}://{request.url.netloc}"
