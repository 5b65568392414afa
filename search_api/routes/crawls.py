"""Starting and watching crawls, and steering any job."""

from typing import Annotated

from fastapi import Query, Response

from operations import crawls, jobs
from operations.crawls import CrawlPlan, CrawlReport
from operations.jobs import JobSummary
from search_api.guards.operator_route import operator_router
from search_api.service import Served

router = operator_router(tags=["Crawls and jobs"])

Limit = Annotated[int, Query(ge=1, le=1000, description="How many to return, the newest first.")]


@router.post("/api/crawls", status_code=202)
def start_crawl(collection: Served, plan: CrawlPlan, response: Response) -> JobSummary:
    """Queue a crawl. The same plan again takes up its unfinished job, and `every` repeats it on a schedule."""
    job = jobs.submit(collection, crawls.crawl_request(collection, plan))
    response.headers["Location"] = f"{collection.settings.path_prefix}/api/crawls/{job.id}"
    return jobs.summarize(job)


@router.get("/api/crawls")
def list_crawls(collection: Served, limit: Limit = 50) -> list[JobSummary]:
    """Recent and scheduled crawls."""
    return jobs.list_jobs(collection, limit, "crawl")


@router.get("/api/crawls/{id}")
def show_crawl(collection: Served, id: int) -> CrawlReport:
    """A crawl's state, and its outcomes by reason and by site."""
    return crawls.report_crawl(collection, id)


@router.get("/api/jobs")
def list_jobs(collection: Served, limit: Limit = 50) -> list[JobSummary]:
    """Recent jobs of every kind."""
    return jobs.list_jobs(collection, limit)


@router.get("/api/jobs/{id}")
def show_job(collection: Served, id: int) -> JobSummary:
    """One job's state and progress. A crawl's id is its job's id."""
    return jobs.summarize(jobs.get_job(collection, id))


@router.post("/api/jobs/{id}/pause")
def pause_job(collection: Served, id: int) -> JobSummary:
    """Stop a job and keep its place."""
    return jobs.pause(collection, id)


@router.post("/api/jobs/{id}/resume")
def resume_job(collection: Served, id: int) -> JobSummary:
    """Queue a paused or failed job again."""
    return jobs.resume(collection, id)


@router.post("/api/jobs/{id}/cancel")
def cancel_job(collection: Served, id: int) -> JobSummary:
    """End a job for good, and its schedule with it. What it stored stays."""
    return jobs.cancel(collection, id)
