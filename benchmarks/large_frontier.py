"""The cost of leasing addresses and of adding links on PostgreSQL, at 50,000 frontier rows and at 5 million.

Usage: python -m benchmarks.large_frontier
"""

import random
import tempfile
import time
from pathlib import Path
from statistics import median

from sqlalchemy import text

from crawler.crawl import Crawl
from crawler.dispatch import Capacity
from crawler.ledger import Batch, Ledger
from crawler.visits import Visit
from operations import runs
from operations.collection import Collection
from operations.crawls import CrawlPlan, crawl_request
from operations.settings import Settings
from preprocessor.page import Link
from store import frontier
from store.sites import Pace
from tests.support.postgres import Postgres

ROWS_A_HOST = 50
FILL = [
    """INSERT INTO frontier (crawl_id, key, url, site, state, rank, depth, hops, listing, attempts, job_id)
    SELECT :crawl, hashtextextended(n::text, 0), 'http://h' || n % :hosts || '.test/' || md5(n::text),
        'h' || n % :hosts || '.test', 'queued', 1 + n % 7, 1 + n % 7, 0, false, 0, 1
    FROM generate_series(1, :rows) n""",
    "INSERT INTO sites (site) SELECT 'h' || n || '.test' FROM generate_series(0, :hosts - 1) n",
    "INSERT INTO crawl_sites (crawl_id, site, head, turn) SELECT :crawl, site, 1, 0 FROM sites ON CONFLICT DO NOTHING",
    "ANALYZE",
]


class Trial:
    def __init__(self, collection: Collection, rows: int) -> None:
        plan = CrawlPlan(seeds=["http://seed.test/"], scope="web", max_pages=10**9)
        _, run = runs.begin(collection, crawl_request(collection, plan))
        with run.write() as connection:
            crawl_id = frontier.open_crawl(connection, plan.identity())
        self.ledger = Ledger(Crawl(crawl_id, plan, collection.settings, collection.database, run))
        self.ledger.prepare()
        self.rows, self.hosts = rows, rows // ROWS_A_HOST
        with run.write() as connection:
            for statement in FILL:
                connection.execute(text(statement), {"crawl": crawl_id, "rows": rows, "hosts": self.hosts})
        self.leasing, self.adding = [], []

    def step(self, chance: random.Random) -> None:
        """Lease 100 addresses on 50 sites, then record them with 20 new links each."""
        start = time.perf_counter()
        work = self.ledger.exchange(Batch([], [], {}, Capacity({}, 2, 100)))
        self.leasing.append(time.perf_counter() - start)
        visits = [
            Visit(task.entry, "stored", links=[Link(self._new_address(chance)) for _ in range(20)])
            for tasks in work.tasks.values()
            for task in tasks
        ]
        start = time.perf_counter()
        self.ledger.exchange(Batch(visits, [], dict.fromkeys(work.paces, Pace(0, 0, 0, None)), None))
        self.adding.append(time.perf_counter() - start)

    def _new_address(self, chance: random.Random) -> str:
        return f"http://h{chance.randrange(1000) * (self.hosts // 1000)}.test/{chance.getrandbits(64):x}"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, Postgres("-c fsync=off -c shared_buffers=1GB") as postgres:
        large, small = (
            Trial(Collection(Settings(data=Path(folder), database_url=postgres.new_database())), rows)
            for rows in (5_000_000, 50_000)
        )
        chance = random.Random(0)
        for _ in range(15):  # turn about, so that both meet the same noise
            small.step(chance)
            large.step(chance)
        for name in ("leasing", "adding"):
            times = [median(getattr(trial, name)) * 1000 for trial in (small, large)]
            print(f"{name}: {times[0]:.0f} ms at {small.rows:,} rows, {times[1]:.0f} ms at {large.rows:,}")
