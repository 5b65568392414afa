"""Several workers on one PostgreSQL database."""

import signal
import time

import psutil
import pytest
from sqlalchemy import select, update

from operations import jobs
from operations.crawls import CrawlPlan, crawl_request
from store import pages
from store.tables.crawls import frontier, sites
from store.tables.jobs import leases
from tests.support.command import wait_until
from tests.support.site import tree

pytestmark = pytest.mark.postgresql


def rows(collection, query):
    with collection.database.read() as connection:
        return connection.execute(query).all()


def stored(collection):
    with collection.database.read() as connection:
        return pages.count(connection)


def share_a_crawl(scenthound, collection, webs, **options):
    """Two workers with room for two sites each. Returns the job's id once both hold sites."""
    scenthound.env["SCENTHOUND_CONNECTIONS"] = "1"
    for _ in range(2):
        scenthound.start("worker")
    plan = CrawlPlan(seeds=[web.url for web in webs], **options)
    job = jobs.submit(collection, crawl_request(collection, plan))
    wait_until(
        lambda: len(rows(collection, select(frontier.c.lease_id).where(frontier.c.state == "stored").distinct())) == 2
    )
    return job.id


def a_holder(collection):
    [(lease_id, pid), *_] = wait_until(lambda: rows(collection, select(leases.c.id, leases.c.pid).join(sites)))
    return lease_id, psutil.Process(pid)


def await_end(collection, job_id):
    wait_until(lambda: jobs.get_job(collection, job_id).state not in jobs.ACTIVE, seconds=150)
    assert jobs.get_job(collection, job_id).state == "finished"


def test_workers_share_the_budget_and_the_delay_and_outlive_each_other(scenthound, collection, site):
    webs = [site(tree(60)) for _ in range(4)]
    job_id = share_a_crawl(scenthound, collection, webs, delay=0.4, max_pages=120)
    a_holder(collection)[1].kill()
    await_end(collection, job_id)

    assert len({page["url"] for page in scenthound.exported()}) == stored(collection) == 120
    assert min(gap for web in webs for gap in web.gaps) > 0.2


def test_a_stalled_worker_that_wakes_up_writes_nothing(scenthound, collection, site):
    webs = [site(tree(30), wait=0.1) for _ in range(4)]
    job_id = share_a_crawl(scenthound, collection, webs, delay=0.2)
    lease_id, stalled = a_holder(collection)
    with collection.database.write(alone=True) as connection:  # so that it is stopped outside a transaction
        stalled.send_signal(signal.SIGSTOP)
        connection.execute(update(leases).where(leases.c.id == lease_id).values(expires_at=0))
    try:
        await_end(collection, job_id)
        before = rows(collection, select(frontier).order_by(frontier.c.id))
    finally:
        stalled.send_signal(signal.SIGCONT)
    wait_until(lambda: not stalled.is_running())

    assert rows(collection, select(frontier).order_by(frontier.c.id)) == before
    assert stored(collection) == 120


def test_a_crawl_waits_while_the_database_restarts(scenthound, collection, site, postgres):
    web = site(tree(80), wait=0.05)
    crawl = scenthound.start("crawl", web.url, "--delay", 0, "--connections-per-host", 1)
    wait_until(lambda: stored(collection))
    postgres.stop()
    try:
        assert "cannot be reached" in scenthound("status", status=1).stderr
        time.sleep(1)
    finally:
        postgres.start()
    error = crawl.communicate(timeout=150)[1]

    assert crawl.returncode == 0 and "Traceback" not in error, error
    assert len(scenthound.exported()) == scenthound.json("search", "")["total"] == 80


def test_a_collection_moves_from_sqlite_and_back(scenthound, site, tmp_path, database_url):
    from tests.crawler.test_focus import ARTICLES, ROUTES

    def use(name, url=""):
        scenthound.env |= {"SCENTHOUND_DATA": str(tmp_path / name), "SCENTHOUND_DATABASE_URL": url}

    def state():
        facets = scenthound.json("search", "wing")["facets"]
        return scenthound.exported(), scenthound.json("category", "show", "birds"), facets

    web = site(ROUTES)
    use("small")
    scenthound.crawl(web.url, "--max-pages", 120)
    scenthound.env["SCENTHOUND_DELAY"] = "0"
    scenthound("category", "add", "birds", *(web.url + path for path in ARTICLES["birds"][:8]))
    scenthound("category", "review", "birds", "--no", f"{web.url}/")
    before = state()
    scenthound("backup", "one")

    use("large", database_url)
    scenthound("restore", "one")
    assert state() == before
    scenthound.crawl(web.url, "--focus", "birds", "--only-matching")
    after = state()
    assert len(after[0]) >= len(before[0]) and after[1]["size"] >= 28
    scenthound("backup", "two")

    use("small again")
    scenthound("restore", "two")
    assert scenthound.exported() == after[0]
