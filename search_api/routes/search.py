"""What anyone may ask."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

import orjson
from fastapi import APIRouter, Query, Request, Response

from search_api.guards.access import caller_of
from search_api.results import MAX_LIMIT, MAX_QUERY_LENGTH, Count, Hit, Order, PageDetails, Results, SearchRequest
from search_api.searcher import Searcher
from search_api.service import Served, service_of

router = APIRouter(tags=["Search"])

MAX_CATEGORIES = 100

Words = Annotated[str, Query(max_length=MAX_QUERY_LENGTH, description="The query. Without one, browse.")]
Categories = Annotated[tuple[str, ...], Query(max_length=MAX_CATEGORIES, description="Repeat for any of several.")]
Limit = Annotated[int, Query(ge=0, le=MAX_LIMIT, description="How many to return.")]


@dataclass
class Health:
    status: str


@router.get("/api/search", response_model=Results)
async def search(
    request: Request,
    q: Words = "",
    category: Categories = (),
    limit: Limit = 10,
    offset: Annotated[int, Query(ge=0, description="How many hits to skip.")] = 0,
    order: Annotated[Order, Query(description="By merit, by the page's date, or by when it was stored.")] = "best",
    expand: Annotated[bool, Query(description="Also look for synonyms and related terms.")] = True,
    group: Annotated[bool, Query(description="Also give the best hits of each category.")] = False,
    explain: Annotated[bool, Query(description="Give the parts of each score.")] = False,
) -> Response:
    """Hits with snippets, and exact counts by category, site, language and type."""
    asked = SearchRequest(q, category, limit, offset, caller_of(request).operator, order, expand, explain, group)
    return await _answer(request, lambda searcher, _: searcher.search(asked))


@router.get("/api/categories", response_model=list[Count])
async def categories(request: Request) -> Response:
    """Every category and every parent, with its number of pages."""
    return await _answer(request, Searcher.categories)


@router.get("/api/suggest", response_model=list[str])
async def suggest(request: Request, q: Words = "", category: Categories = (), limit: Limit = 8) -> Response:
    """Whole queries that finish the last word of `q`."""
    return await _answer(request, lambda searcher, operator: searcher.suggest(q, category, limit, operator))


@router.get("/api/pages/{id}", response_model=PageDetails)
async def page(request: Request, id: int) -> Response:
    """One page's main text, categories and copies."""
    return await _answer(request, lambda searcher, operator: searcher.page(id, operator))


@router.get("/api/pages/{id}/similar", response_model=list[Hit])
async def similar_pages(request: Request, id: int, limit: Limit = 10) -> Response:
    """The pages that share most of this page's telling words."""
    return await _answer(request, lambda searcher, operator: searcher.similar(id, limit, operator))


@router.get("/healthz")
def health(collection: Served) -> Health:
    """200 while the database answers."""
    collection.index.status()
    return Health("ok")


async def _answer(request: Request, ask: Callable[[Searcher, bool], object]) -> Response:
    """The searcher's answer goes straight to orjson. `response_model` only describes it."""
    service = service_of(request)
    answer = await service.run(lambda: ask(service.searcher, caller_of(request).operator))
    return Response(orjson.dumps(answer), media_type="application/json")
