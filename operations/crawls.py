"""Asking for crawls, and reading how they went."""

from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError
from sqlalchemy import Connection

from crawler.plan import CrawlPlan
from crawler.summary import Summary, summarize
from operations import jobs
from operations.collection import Collection
from operations.settings import describe
from preprocessor.errors import InvalidInput, NotFound
from preprocessor.urls import is_web
from store import categories, examples, labels
from store import jobs as job_rows
from store.categories import Category
from store.jobs import State

__all__ = ["CrawlPlan", "CrawlReport", "crawl_request", "focus_of", "make_plan", "refresh_requests", "report_crawl"]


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
    # For a focused crawl: points of pages fetched and wanted pages among them. An estimate until the crawl ends.
    harvest: list[list[int]]
    promising_outside: int  # good links out of scope, once no link is left within it


def make_plan(**options: object) -> CrawlPlan:
    """An option that is None was not given."""
    try:
        return CrawlPlan.model_validate({name: value for name, value in options.items() if value is not None})
    except ValidationError as error:
        raise InvalidInput(describe(error).removeprefix("seeds: ")) from None


def crawl_request(collection: Collection, plan: CrawlPlan) -> jobs.Request:
    with collection.database.read() as connection:
        chosen = focus_of(connection, plan)
        seeds = plan.seeds or _web_examples(connection, chosen)
    if not seeds:
        reason = ", since the category has no example on the web" if plan.focus else ""
        raise InvalidInput(f"A crawl needs at least one address to start from{reason}")
    plan = plan.model_copy(update={"seeds": seeds, "focus": sorted(set(map(labels.fold, plan.focus)))})
    more = f" and {len(plan.seeds) - 1:,} more" if len(plan.seeds) > 1 else ""
    title = f"{'refresh' if plan.refresh else 'crawl'} {plan.seeds[0][:100]}{more}"
    title += f" for {', '.join(plan.focus)[:100]}" if plan.focus else ""
    identity = f"{plan.identity()} {plan.refresh} {plan.every is not None}"
    return jobs.Request("crawl", identity, title, plan.model_dump())


def _web_examples(connection: Connection, chosen: list[Category]) -> list[str]:
    said = (each for category in chosen for each in examples.of_category(connection, category.id))
    return sorted({each.url for each in said if each.wanted and is_web(each.url)})


def focus_of(connection: Connection, plan: CrawlPlan) -> list[Category]:
    """The categories that the plan names, and those under them."""
    known = labels.models_by_name(connection)
    for name in plan.focus:
        labels.models_under(known, name)  # raises for an unknown name
    prefixes = tuple(f"{labels.fold(name)}/" for name in plan.focus)
    return [found for found in categories.every(connection) if f"{found.name.casefold()}/".startswith(prefixes)]


def refresh_requests(collection: Collection, **changes: object) -> list[jobs.Request]:
    """A refresh of each crawl that the collection has had, with its own scope and limits unless these change them."""
    with collection.database.read() as connection:
        begun = [job for job in job_rows.recent(connection, None, "crawl") if job.progress.get("done")]
        latest = {job.progress["crawl"]: job.id for job in reversed(begun)}
        specs = [job_rows.spec_of(connection, job_id) for job_id in latest.values()]
        known = {name.casefold() for name in labels.models_by_name(connection)}
    specs = [spec for spec in specs if known.issuperset(spec["focus"])]  # a removed category's crawls end with it
    if not specs:
        raise InvalidInput("There is no earlier crawl to refresh; name the addresses to start from")
    given = {"refresh": True, "every": None} | {name: value for name, value in changes.items() if value is not None}
    return [crawl_request(collection, make_plan(**spec | given)) for spec in specs]


def report_crawl(collection: Collection, job_id: int) -> CrawlReport:
    with collection.database.read() as connection:
        job = job_rows.get(connection, job_id)
        if job.kind != "crawl":
            raise NotFound(f"Job {job_id} is not a crawl")
        spec, summary = job_rows.spec_of(connection, job_id), None
        if job.ended_at and "summary" in job.progress:
            summary = Summary(**job.progress["summary"])  # a later job may have moved the frontier on
        elif "crawl" in job.progress:
            summary = summarize(connection, job.progress["crawl"], job.id, spec["max_pages"])
    has_run_dry = job.state == "finished" and summary is not None and "max_pages" not in summary.limits
    return CrawlReport(
        job.id,
        job.state,
        job.error,
        job.progress.get("done", 0),
        spec,
        job.due_at,
        job.started_at,
        job.ended_at,
        summary,
        job.progress.get("harvest", []),
        job.progress.get("promising", 0) if has_run_dry else 0,
    )
