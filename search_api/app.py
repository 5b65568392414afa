"""The FastAPI application: routes, error answers, and the gate before them."""

from importlib.metadata import version

from fastapi import FastAPI
from fastapi.middleware.cors import CORSMiddleware

from operations.collection import Collection
from search_api import problems
from search_api.guards.gate import MAX_BODY_BYTES, Gate
from search_api.routes import categories, crawls, search, upkeep
from search_api.service import Service
from search_api.web import directory, reference, search_pages, sign_in
from search_api.web.console import crawling, housekeeping, overview, teaching
from search_api.web.rendering import Assets


def create_app(collection: Collection) -> Gate:
    settings = collection.settings
    app = FastAPI(
        title="Scenthound",
        summary="Search by category, and run the crawls and categories behind it.",
        version=version("scenthound"),
        servers=[{"url": settings.path_prefix or "/"}],
        docs_url=None,  # FastAPI's own pages load scripts from other hosts
        redoc_url=None,
        redirect_slashes=False,
        form_limits={"max_part_size": MAX_BODY_BYTES, "max_files": 0},
        exception_handlers=dict.fromkeys(problems.HANDLED, problems.answer_error),
        generate_unique_id_function=lambda route: route.name,
    )
    for api in (search, crawls, categories, upkeep):
        app.include_router(api.router, responses=problems.RESPONSES)
    for pages in (search_pages, directory, reference, sign_in, overview, crawling, teaching, housekeeping):
        app.include_router(pages.router, include_in_schema=False)
    app.mount("/static", Assets())
    if settings.cors_origins:
        app.add_middleware(
            CORSMiddleware, allow_origins=settings.cors_origins, allow_methods=["*"], allow_headers=["Authorization"]
        )
    return Gate(app, Service(collection))
