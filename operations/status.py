"""The collection at a glance."""

from dataclasses import dataclass

from operations import jobs
from operations.categories import CategorySummary, list_categories
from operations.collection import Collection
from store import pages

LISTED_JOBS = 10


@dataclass(frozen=True)
class Status:
    data: str
    pages: int
    categories: list[CategorySummary]
    jobs: list[jobs.JobSummary]
    engine: str
    index_lag: int  # changes that search does not show yet


def status(collection: Collection) -> Status:
    index = collection.index.status()
    with collection.database.read() as connection:
        count = pages.count(connection)
    recent = jobs.list_jobs(collection, LISTED_JOBS)
    return Status(str(collection.settings.data), count, list_categories(collection), recent, index.engine, index.lag)
