"""Asking for crawls, and reading how they went."""

from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from crawler.plan import CrawlPlan
from crawler.summary import Summary, summarize
from operations import jobs
from operations.collection import Collection
from operations.settings import describe
from preprocessor.errors import InvalidInput, NotFound
from store import jobs as job_rows
from store.jobs import State

__all__ = ["CrawlPlan", "CrawlReport", "crawl_request", "make_plan", "refresh_requests", "report_crawl"]


@dataclass(frozen=True)
class CrawlReport:
    id: int
    state: State
    error: str | None
    fetched: int
    plan: dict[str, Any]
    due_at: float
    started_at: float | None
    ended_at: float | None
    summary: Summary | None  # None until the crawl has begun


def make_plan(**options: object) -> CrawlPlan:
    """An option that is None was not given."""
    try:
        return CrawlPlan.model_validate({name: value for name, value in options.items() if value is not None})
    except ValidationError as error:
        raise InvalidInput(describe(error).removeprefix("seeds: ")) from None


def crawl_request(collection: Collection, plan: CrawlPlan) -> jobs.Request:
    if not plan.seeds:
        raise InvalidInput("A crawl needs at least one address to start from")
    more = f" and {len(plan.seeds) - 1:,} more" if len(plan.seeds) > 1 else ""
    title = f"{'refresh' if plan.refresh else 'crawl'} {plan.seeds[0][:100]}{more}"
    identity = f"{plan.identity()} {plan.refresh} {plan.every is not None}"
    return jobs.Request("crawl", identity, title, plan.model_dump())


def refresh_requests(collection: Collection, **changes: object) -> list[jobs.Request]:
    """A refresh of each crawl that the collection has had, with its own scope and limits unless these change them."""
    with collection.database.read() as connection:
        plans = [CrawlPlan(**job.spec) for job in job_rows.recent(connection, None, "crawl") if "crawl" in job.progress]
    latest = {plan.identity(): plan for plan in reversed(plans)}
    if not latest:
        raise InvalidInput("There is no earlier crawl to refresh; name the addresses to start from")
    given = {"refresh": True, "every": None} | {name: value for name, value in changes.items() if value is not None}
    return [crawl_request(collection, make_plan(**plan.model_dump() | given)) for plan in latest.values()]


def report_crawl(collection: Collection, job_id: int) -> CrawlReport:
    with collection.database.read() as connection:
        job = job_rows.get(connection, job_id)
        if job.kind != "crawl":
            raise NotFound(f"Job {job_id} is not a crawl")
        summary = None
        if job.ended_at and "summary" in job.progress:
            summary = Summary(**job.progress["summary"])  # a later job may have moved the frontier on
        elif "crawl" in job.progress:
            summary = summarize(connection, job.progress["crawl"], job.id, CrawlPlan(**job.spec))
    done = job.progress.get("done", 0)
    return CrawlReport(job.id, job.state, job.error, done, job.spec, job.due_at, job.started_at, job.ended_at, summary)
