"""The collection at a glance."""

from dataclasses import dataclass

from operations import jobs
from operations.categories import CategorySummary, list_categories
from operations.collection import Collection
from store import pages

LISTED_JOBS = 10
TANTIVY_FROM_PAGES = 10_000  # near where Whoosh's searches come to take twice as long; see docs/speed.md


@dataclass(frozen=True)
class Status:
    data: str
    pages: int
    categories: list[CategorySummary]
    jobs: list[jobs.JobSummary]
    engine: str
    index_lag: int  # changes that search does not show yet
    advice: list[str]


def status(collection: Collection) -> Status:
    index = collection.index.status()
    with collection.database.read() as connection:
        count = pages.count(connection)
    recent = jobs.list_jobs(collection, LISTED_JOBS)
    data, advice = str(collection.settings.data), advice_for(index.engine, count)
    return Status(data, count, list_categories(collection), recent, index.engine, index.lag, advice)


def advice_for(engine: str, page_count: int) -> list[str]:
    if engine != "whoosh" or page_count < TANTIVY_FROM_PAGES:
        return []
    return ["At this size, search is faster on Tantivy. To move while serving: scenthound reindex --engine tantivy"]
