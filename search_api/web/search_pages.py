"""The front page, results, and one page with those like it."""

from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from search_api.guards.access import caller_of
from search_api.results import SearchRequest
from search_api.service import service_of
from search_api.web.rendering import render
from search_api.web.search_state import SearchState, tree_of
from search_api.web.taught import teachable

router = APIRouter()


@router.get("/")
async def results_page(request: Request, state: Annotated[SearchState, Query()]) -> Response:
    if not request.query_params:
        return await service_of(request).run(lambda: _front_page(request))
    return await service_of(request).run(lambda: _results(request, state))


@router.get("/pages/{id}")
async def similar_page(request: Request, id: int) -> Response:
    service, operator = service_of(request), caller_of(request).operator

    def answer() -> Response:
        page, similar = service.searcher.page(id, operator), service.searcher.similar(id, operator=operator)
        return render(request, "page.html", page=page, similar=similar, teachable=teachable(request))

    return await service.run(answer)


def _front_page(request: Request) -> Response:
    everything = service_of(request).searcher.search(SearchRequest(limit=0, operator=caller_of(request).operator))
    return render(request, "front.html", total=everything.total, tree=tree_of(everything.facets.categories))


def _results(request: Request, state: SearchState) -> Response:
    searcher = service_of(request).searcher
    asked = state.request(caller_of(request).operator)
    results = overall = searcher.search(asked)
    if state.category:  # the other meanings of the query stay in sight, with their counts
        overall = searcher.search(replace(asked, categories=(), limit=0, offset=0, group=False))
    shown = {"results": results, "overall": overall.total, "tree": tree_of(overall.facets.categories)}
    return render(request, "results.html", state=state, teachable=teachable(request), **shown)
