"""The crawl job."""

import logging
from dataclasses import asdict
from itertools import accumulate
from urllib.request import getproxies

from crawler import summary
from crawler.crawl import Crawl
from crawler.plan import CrawlPlan
from crawler.spider import run_spider
from operations import runs
from operations.crawls import focus_of
from operations.settling import finish_trainings, settle
from preprocessor.errors import ScenthoundError
from store import examples, focus, frontier
from store import jobs as job_rows
from store.frontier import FETCHED

logger = logging.getLogger(__name__)

LISTED_SEEDS = 10
CURVE_POINTS = 100


def run_crawl(run: runs.Run) -> None:
    collection = run.collection
    plan = CrawlPlan(**run.spec)
    if not collection.settings.proxy and getproxies().keys() & {"http", "https", "all"}:
        logger.warning("The proxy in the environment is not used. To crawl through one, set SCENTHOUND_PROXY.")
    is_errand = run.job.kind == "fetch"  # named pages only, for a training or for `classify`
    with run.write() as connection:
        crawl_id = frontier.open_crawl(connection, f"job {run.job.id}" if is_errand else plan.identity())
        focus_ids = [category.id for category in focus_of(connection, plan)]
    if focus_ids:
        _await_examples(run, focus_ids)
    with runs.pausing_on_interrupt(run):
        run_spider(Crawl(crawl_id, plan, collection.settings, collection.database, run, focus_ids))
    run.check()
    _leave_unless_last(run)
    with collection.database.read() as connection:
        account = summary.summarize(connection, crawl_id, run.job.id, plan.max_pages)
        ends = {} if account.sites else summary.ends(connection, crawl_id, plan.seeds)
    with run.write() as connection:
        run.report(connection, summary=asdict(account))
    if is_errand:
        collection.index.catch_up()
        return
    settle(run)
    if focus_ids:
        _record_harvest(run, crawl_id, focus_ids)
    if ends and not any(end.state in (*FETCHED, "held", "listing") for end in ends.values()):
        waits = {url: account.waiting_sites.get(end.site) for url, end in ends.items() if end.state == "queued"}
        causes = [f"{url}: {waits.get(url) or summary.describe_end(url, end)}" for url, end in ends.items()]
        more = f"; and {len(causes) - LISTED_SEEDS} more" if len(causes) > LISTED_SEEDS else ""
        raise ScenthoundError(f"No seed could be fetched. {'; '.join(causes[:LISTED_SEEDS])}{more}")


def _leave_unless_last(run: runs.Run) -> None:
    """Of the processes that shared the crawl, the last to stop fetching does the rest."""
    with run.write() as connection:
        run.report(connection, shared=False)
        if others := len(job_rows.leases_of(connection, run.job.id)) > 1:
            job_rows.drop_leases(connection, [run.lease_id])
    if others:
        raise runs.Stopped


def _await_examples(run: runs.Run, category_ids: list[int]) -> None:
    """A category that was posted a moment ago has its examples only once its first training has fetched them."""
    with run.collection.database.read() as connection:
        said = [each for category_id in category_ids for each in examples.of_category(connection, category_id)]
    if any(each.page_id is None and not each.problem for each in said):
        finish_trainings(run)


def _record_harvest(run: runs.Run, crawl_id: int, category_ids: list[int]) -> None:
    """Replace the estimate made on the way by what the trained categories say."""
    with run.collection.database.read() as connection:
        totals = list(accumulate(map(int, focus.harvest(connection, crawl_id, run.job.id, category_ids))))
    step = len(totals) // CURVE_POINTS + 1
    with run.write() as connection:
        run.report(connection, harvest=[[count, totals[count - 1]] for count in range(len(totals), 0, -step)][::-1])
