"""The console's front page, and the first run."""

from fastapi import Request, Response

from operations import categories, crawls, jobs
from operations.status import status
from search_api.guards.operator_route import operator_router
from search_api.service import Served
from search_api.web.console.crawling import launch
from search_api.web.console.forms import Filled, attempt, show

router = operator_router(prefix="/console")


@router.get("")
def overview_page(request: Request, collection: Served) -> Response:
    now = status(collection)
    if not (now.pages or now.categories or now.jobs):
        return start_page(request)
    return show(request, "overview.html", now=now)


@router.get("/start")
def start_page(request: Request) -> Response:
    return show(request, "start.html")


@router.post("/start")
def start(request: Request, collection: Served, form: Filled) -> Response:
    def act() -> Response:
        name, examples = categories.clean_name(form["name"]), form.lines("examples")
        options = {option: form[option] or None for option in ("scope", "max_pages", "delay")}
        # Made first, so that a mistake in it leaves no category behind.
        plan = crawls.make_plan(seeds=form.lines("seeds"), focus=[name], **options)
        jobs.submit(collection, categories.add_category(collection, name, examples))
        return launch(request, collection, plan)

    return attempt(request, act, lambda: start_page(request))
