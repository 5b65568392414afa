"""Jobs across processes: pausing, crashing, and running out of disk."""

import json
import resource
import signal

from operations import jobs, runs
from operations.crawls import CrawlPlan, crawl_request
from store import jobs as job_rows
from store import pages
from tests.support.command import wait_until
from tests.support.site import tree


def stored(collection):
    with collection.database.read() as connection:
        return pages.count(connection)


def assert_whole(scenthound, count):
    urls = [record["url"] for record in scenthound.exported()]
    assert len(urls) == len(set(urls)) == scenthound.json("search", "")["total"] == count


def test_a_killed_crawl_ends_with_the_same_pages(scenthound, site, collection):
    web = site(tree(300), wait=0.02)
    for moment in (1, 60, 150):
        crawl = scenthound.start("crawl", web.url, "--delay", 0, "--max-pages", 280)
        wait_until(lambda moment=moment: len(web.asked) >= moment)
        crawl.kill()
        crawl.wait()
    report = scenthound.crawl(web.url, "--max-pages", 280)
    assert (report["id"], report["fetched"]) == (1, 280)
    assert_whole(scenthound, 280)


def test_a_killed_import_ends_with_the_same_pages(scenthound, collection, tmp_path):
    lines = (json.dumps({"url": f"http://site.test/{n}", "title": f"T{n}", "text": f"word{n}"}) for n in range(3000))
    (tmp_path / "pages.jsonl").write_text("\n".join(lines))
    importing = scenthound.start("import", "pages.jsonl")
    wait_until(lambda: stored(collection))
    importing.kill()
    importing.wait()
    scenthound("import", "pages.jsonl")
    assert_whole(scenthound, 3000)


def test_ctrl_c_pauses_and_only_resume_gives_the_job_to_a_worker(scenthound, site, collection):
    web = site(tree(60), wait=0.1)
    crawl = scenthound.start("crawl", web.url, "--delay", 0, "--connections-per-host", 1)
    wait_until(lambda: stored(collection))
    crawl.send_signal(signal.SIGINT)
    assert "Job 1 is paused" in crawl.communicate()[1]

    scenthound.start("worker")
    other = jobs.submit(collection, crawl_request(collection, CrawlPlan(seeds=[site(tree(1)).url], delay=0)))
    wait_until(lambda: jobs.get_job(collection, other.id).state == "finished")
    assert jobs.get_job(collection, 1).state == "paused"

    web.wait = 0
    scenthound("jobs", "resume", 1)
    wait_until(lambda: jobs.get_job(collection, 1).state == "finished")
    assert_whole(scenthound, 61)
    assert "cannot be resumed" in scenthound("jobs", "resume", 1, status=1).stderr
    assert "no job 99" in scenthound("jobs", "pause", 99, status=1).stderr


def test_another_process_cancels_a_running_job(scenthound, site, collection):
    web = site(tree(500))
    crawl = scenthound.start("crawl", web.url, "--delay", 0.2)
    wait_until(lambda: stored(collection))
    scenthound("jobs", "cancel", 1)
    assert "cancelled" in crawl.communicate()[1]
    assert crawl.returncode == 1


def test_a_worker_adopts_the_job_of_a_dead_process(scenthound, site, collection):
    web = site(tree(40), wait=0.05)
    crawl = scenthound.start("crawl", web.url, "--delay", 0, "--connections-per-host", 1)
    wait_until(lambda: stored(collection))
    crawl.kill()
    crawl.wait()
    scenthound.start("worker")
    wait_until(lambda: jobs.get_job(collection, 1).state == "finished")
    assert_whole(scenthound, 40)


def test_a_live_lease_is_respected_and_one_that_ran_out_is_not(collection, monkeypatch):
    request = jobs.Request("reindex", "any", "any", {})
    job_id, first = runs.begin(collection, request)
    assert runs.begin(collection, request) == (job_id, None)
    monkeypatch.setattr(job_rows, "LEASE_SECONDS", -1)
    with first.write():
        pass
    assert runs.claim(collection, job_id).lease_id != first.lease_id


def test_a_full_disk_stops_the_job_and_harms_nothing(scenthound, site, collection):
    def limit_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (900_000, 900_000))

    web = site(tree(400))
    crawl = scenthound.start("crawl", web.url, "--delay", 0, preexec_fn=limit_files)
    error = crawl.communicate()[1]
    assert crawl.returncode == 1
    assert "disk is full" in error and "Traceback" not in error
    scenthound.crawl(web.url)
    assert_whole(scenthound, 400)
