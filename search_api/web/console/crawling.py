"""Launching, watching and steering crawls."""

from typing import Literal

from fastapi import Request, Response

from operations import crawls, jobs
from operations.collection import Collection
from search_api.guards.operator_route import operator_router
from search_api.service import Served
from search_api.web.console.forms import Filled, attempt, show
from search_api.web.console.plot import plot_harvest
from search_api.web.rendering import redirect, redirect_back
from search_api.web.taught import taught

router = operator_router(prefix="/console")

_VALUES = ("scope", "max_pages", "max_pages_per_site", "max_depth", "delay", "every", "only_matching", "refresh")
_LISTS = ("seeds", "include", "exclude", "allow_network")
_MOVES = {"pause": jobs.pause, "resume": jobs.resume, "cancel": jobs.cancel}


@router.get("/crawls")
def crawls_page(request: Request, collection: Served) -> Response:
    recent = jobs.list_jobs(collection, kind="crawl")
    return show(request, "crawls.html", jobs=recent, categories=taught(collection))


@router.post("/crawls")
def start_crawl(request: Request, collection: Served, form: Filled) -> Response:
    def act() -> Response:
        options = {name: form[name] or None for name in _VALUES} | {name: form.lines(name) for name in _LISTS}
        return launch(request, collection, crawls.make_plan(focus=form.every("focus"), **options))

    return attempt(request, act, lambda: crawls_page(request, collection))


@router.get("/crawls/{id}")
def crawl_page(request: Request, collection: Served, id: int) -> Response:
    report, job = crawls.report_crawl(collection, id), jobs.summarize(jobs.get_job(collection, id))
    # A focus may also name a parent, or a category that is gone, and these have no page in the console.
    names = {name.casefold(): name for name in taught(collection)}
    return show(request, "crawl.html", report=report, job=job, plot=plot_harvest(report.harvest), taught=names)


@router.post("/crawls/{id}")
def crawl_further(request: Request, collection: Served, id: int) -> Response:
    """The same plan again goes on from the stored frontier, with a new budget."""
    return launch(request, collection, crawls.make_plan(**crawls.report_crawl(collection, id).plan))


@router.post("/jobs/{id}/{move}")
def steer(
    request: Request, collection: Served, id: int, move: Literal["pause", "resume", "cancel"], form: Filled
) -> Response:
    _MOVES[move](collection, id)
    return redirect_back(request, form["next"], "/console")


def launch(request: Request, collection: Collection, plan: crawls.CrawlPlan) -> Response:
    crawl = jobs.submit(collection, crawls.crawl_request(collection, plan))
    return redirect(request, f"/console/crawls/{crawl.id}")
