"""Fetching named addresses, such as a category's examples, with all the care of a crawl."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from crawler import summary
from crawler.plan import CrawlPlan
from operations import jobs, processes
from operations.collection import Collection
from preprocessor.errors import ScenthoundError, Unreadable
from preprocessor.page import Page
from preprocessor.urls import typed_url
from store import pages


def fetch_pages(collection: Collection, urls: Sequence[str]) -> dict[str, int | str]:
    """Store what is not held yet. For each normalized address, its page's id after redirects, or why it has none."""
    with collection.database.read() as connection:
        found: dict[str, int | str] = dict(pages.ids_of(connection, urls))
    missing = [url for url in urls if url not in found]
    if not missing:
        return found
    plan = CrawlPlan(seeds=missing, max_depth=0, max_pages=len(missing))
    title = f"fetch {len(missing):,} named page{'s' * (len(missing) > 1)}"
    request = jobs.Request("fetch", plan.identity(), title, plan.model_dump())
    job = processes.perform_in_child(collection, request)
    if "summary" not in job.progress:
        raise ScenthoundError(job.error or f"Fetching the pages was {job.state} (job {job.id})")
    with collection.database.read() as connection:
        ends = summary.ends(connection, job.progress["crawl"], missing)
        ids = pages.ids_of(connection, [end.url for end in ends.values()])
    return found | {url: ids.get(end.url) or summary.describe_end(url, end) for url, end in ends.items()}


def preview(collection: Collection, url: str) -> Page:
    """Fetch one page and store nothing."""
    url = typed_url(url)
    with tempfile.TemporaryDirectory(prefix="scenthound-") as folder:
        scratch = Collection(collection.settings.scratch(Path(folder)))
        try:
            result = fetch_pages(scratch, [url])[url]
            if isinstance(result, str):
                raise Unreadable(f"{url}: {result}")
            with scratch.database.read() as connection:
                return pages.load(connection, [result])[result]
        finally:
            scratch.close()
