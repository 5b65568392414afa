"""The frontier's states under random webs, failures and crashes, with a real database and no network."""

import random

import pytest
from sqlalchemy import select

from crawler.crawl import Crawl
from crawler.dispatch import Capacity
from crawler.ledger import Batch, Ledger
from crawler.plan import CrawlPlan
from crawler.visits import Visit
from operations import runs
from operations.crawls import crawl_request
from preprocessor.page import Link
from store import frontier
from store import jobs as job_rows
from store.sites import Pace
from store.tables.crawls import frontier as rows

pytestmark = pytest.mark.both_databases


class Process:
    """Stands where the spider would."""

    def __init__(self, collection, plan):
        _, self.run = runs.begin(collection, crawl_request(collection, plan))
        with self.run.write() as connection:
            crawl_id = frontier.open_crawl(connection, plan.identity())
        self.ledger = Ledger(Crawl(crawl_id, plan, collection.settings, collection.database, self.run))
        self.ledger.prepare()
        self.entries, self.sites = [], set()

    def exchange(self, visits):
        self.entries = [entry for entry in self.entries if entry not in [visit.entry for visit in visits]]
        busy = {entry.site for entry in self.entries}
        released = {site: Pace(0, 0, 0, None) for site in self.sites - busy}
        work = self.ledger.exchange(Batch(visits, [], released, Capacity(dict.fromkeys(busy, 2), 3, 8)))
        self.entries += [task.entry for tasks in work.tasks.values() for task in tasks]
        self.sites = busy | set(work.paces)
        return work.is_over

    def die(self):
        with self.run.collection.database.write() as connection:
            job_rows.drop_leases(connection, [self.run.lease_id])


@pytest.mark.parametrize("seed", range(6))
def test_each_reachable_address_is_fetched_once_within_the_budget(collection, seed):
    chance = random.Random(seed)
    urls = [f"http://site{chance.randrange(4)}.test/{number}" for number in range(50)]
    web = {url: chance.sample(urls, 3) for url in urls}
    reachable = [urls[0]]
    for url in reachable:
        reachable += [target for target in web[url] if target not in reachable]
    plan = CrawlPlan(seeds=urls[:1], scope="web", max_pages=chance.choice([20, 1000]))

    process = Process(collection, plan)
    fetched, visits = [], []
    while not process.exchange(visits):
        fetched += [visit.entry.url for visit in visits if visit.state == "stored"]
        assert len(fetched) + len(process.entries) <= plan.max_pages
        assert not set(fetched) & {entry.url for entry in process.entries}
        visits = [
            Visit(entry, "stored", links=[Link(url) for url in web[entry.url]])
            if chance.random() < 0.8
            else Visit(entry, "queued")
            for entry in process.entries
            if chance.random() < 0.6
        ]
        if chance.random() < 0.1:
            process.die()
            with pytest.raises(runs.Stopped):
                process.exchange(visits)
            process, visits = Process(collection, plan), []
    fetched += [visit.entry.url for visit in visits if visit.state == "stored"]

    assert len(fetched) == len(set(fetched)) == min(len(reachable), plan.max_pages)
    with collection.database.read() as connection:
        states = dict(connection.execute(select(rows.c.url, rows.c.state)).all())
    assert {url for url, state in states.items() if state != "queued"} == set(fetched)
