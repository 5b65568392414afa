"""The crawl job."""

import logging
from dataclasses import asdict
from urllib.request import getproxies

from crawler import summary
from crawler.crawl import Crawl
from crawler.plan import CrawlPlan
from crawler.spider import run_spider
from operations import jobs
from operations.settling import settle
from preprocessor.errors import ScenthoundError
from store import frontier
from store.frontier import FETCHED

logger = logging.getLogger(__name__)

LISTED_SEEDS = 10


def run_crawl(run: jobs.Run) -> None:
    collection = run.collection
    plan = CrawlPlan(**run.job.spec)
    if not collection.settings.proxy and getproxies().keys() & {"http", "https", "all"}:
        logger.warning("The proxy in the environment is not used. To crawl through one, set SCENTHOUND_PROXY.")
    is_errand = run.job.kind == "fetch"  # named pages only, for a training or for `classify`
    with run.write() as connection:
        crawl_id = frontier.open_crawl(connection, f"job {run.job.id}" if is_errand else plan.identity())
    with jobs.pausing_on_interrupt(run):
        run_spider(Crawl(crawl_id, plan, collection.settings, collection.database, run))
    run.check()
    with collection.database.read() as connection:
        account = summary.summarize(connection, crawl_id, run.job.id, plan)
        ends = summary.ends(connection, crawl_id, plan.seeds)
    with run.write() as connection:
        run.report(connection, summary=asdict(account))
    if is_errand:
        collection.index.catch_up()
        return
    settle(run)
    if not account.sites and not any(end.state in (*FETCHED, "held", "listing") for end in ends.values()):
        causes = [f"{url}: {summary.describe_end(url, end)}" for url, end in ends.items()]
        more = f"; and {len(causes) - LISTED_SEEDS} more" if len(causes) > LISTED_SEEDS else ""
        raise ScenthoundError(f"No seed could be fetched. {'; '.join(causes[:LISTED_SEEDS])}{more}")
