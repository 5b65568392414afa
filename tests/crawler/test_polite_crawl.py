"""Pace and back-off, as the site sees them. Gaps are checked with some slack for the server's own threads."""

from statistics import median

from operations import jobs
from tests.support.command import wait_until
from tests.support.site import Reply, page, tree


def assert_paced(web, seconds):
    assert min(web.gaps) > seconds / 2
    assert sum(web.gaps) > seconds * (len(web.gaps) - 0.5)


def test_by_default_one_request_a_second_under_an_honest_name(scenthound, site):
    web = site(tree(2))
    scenthound.env["SCENTHOUND_CONTACT"] = "https://example.org/bot"
    scenthound("crawl", web.url)
    assert web.requests[0].path == "/robots.txt"
    assert_paced(web, 1)
    agent = web.requests[1].headers["user-agent"]
    assert agent.startswith("Scenthound/") and agent.endswith("(+https://example.org/bot)")


def test_delay_never_undercuts_crawl_delay(scenthound, site):
    brisk = site(tree(5) | {"/robots.txt": "User-agent: *\nCrawl-delay: 0.4"})
    slow = site({"/": page("slow"), "/robots.txt": "User-agent: *\nCrawl-delay: 2"})
    assert scenthound.crawl(brisk.url, slow.url)["fetched"] == 6
    assert_paced(brisk, 0.4)
    assert_paced(slow, 2)


def test_two_processes_take_turns_at_one_site(scenthound, site):
    names = {side: [f"/{side}/{number}" for number in range(12)] for side in "ab"}
    web = site({f"/{side}/": page(side, *names[side]) for side in "ab"} | {"*": lambda request: page(request.path)})
    crawls = [scenthound.start("crawl", f"{web.url}/{side}/", "--delay", 0.3) for side in "ab"]
    assert [crawl.wait(120) for crawl in crawls] == [0, 0]

    assert len(web.asked) == 26
    assert_paced(web, 0.3)
    sides = [path[1] for path in web.asked]
    assert sides != sorted(sides) and sides != sorted(sides, reverse=True)


def test_retry_after_is_obeyed_and_the_page_is_not_lost(scenthound, site):
    replies = iter([Reply(status=429, headers={"Retry-After": "3"}), page("at last")])
    web = site({"/robots.txt": "Sitemap: http://elsewhere.test/map", "/": lambda _: next(replies)})
    assert scenthound.crawl(web.url)["fetched"] == 1
    assert web.gaps[-1] >= 3


def test_a_long_retry_after_ends_the_crawl_and_binds_the_next(scenthound, site):
    web = site(tree(3) | {"/p1.html": Reply(status=503, headers={"Retry-After": "7200"})})
    result = scenthound("crawl", web.url, "--delay", 0, "--connections-per-host", 1)
    assert "HTTP 503" in result.stdout and "120 minutes" in result.stdout
    web.requests.clear()
    scenthound("crawl", f"{web.url}/p2.html", "--delay", 0, status=1)
    assert web.requests == []


def test_a_broken_page_is_tried_less_and_less_often_and_spares_the_rest(scenthound, site):
    web = site(tree(10) | {"/p4.html": Reply(status=500)})
    assert scenthound.crawl(web.url)["summary"]["outcomes"] == {"stored": 9, "failed": 1}
    first, second, third = (request.at for request in web.requests if request.path == "/p4.html")
    assert second - first >= 1 and third - second >= 2


def test_a_site_whose_every_page_is_broken_is_given_up(scenthound, site):
    paths = [f"/{number}" for number in range(200)]
    web = site({"/": page("home", *paths)} | dict.fromkeys(paths, Reply(status=500)))
    summary = scenthound.crawl(web.url, "--connections-per-host", 40)["summary"]
    assert summary["outcomes"].keys() == {"stored", "queued"}
    assert "HTTP 500" in summary["waiting_sites"][web.host]
    assert len(web.asked) < 100


def test_a_site_waits_while_its_robots_txt_fails(scenthound, site):
    down, good = site(tree(3) | {"/robots.txt": Reply("User-agent: *\nAllow: /", 503)}), site(tree(3))
    result = scenthound("crawl", down.url, good.url, "--delay", 0)
    assert down.asked == []
    assert f"Nothing from {down.host}: waiting, since robots.txt could not be read: HTTP 503" in result.stdout

    down.routes["/robots.txt"] = Reply("User-agent: *\nDisallow: /", 404)
    assert scenthound.crawl(down.url, good.url)["fetched"] == 3


def test_robots_txt_is_followed_through_redirects(scenthound, site):
    moved = {"/robots.txt": Reply(status=301, headers={"Location": "/rules"}), "/rules": "User-agent: *\nDisallow: /p1"}
    web = site(tree(3) | moved)
    scenthound("crawl", web.url, "--delay", 0.1)
    assert scenthound.paths() == ["/", "/p2.html"]


def test_a_stalled_site_holds_up_no_other(scenthound, site):
    stalled, good = site(tree(50, fan=49)), site(tree(60))
    stalled.routes |= {path: Reply(wait=300) for path in stalled.routes if path != "/"}
    scenthound.start("crawl", stalled.url, good.url, "--delay", 0)
    wait_until(lambda: len(good.asked) == 60, seconds=50)
    assert len(stalled.asked) <= 5
    assert median(good.gaps) < 1


def test_a_corrected_delay_applies_at_once_and_a_long_wait_is_named(scenthound, site, collection):
    web = site(tree(2))
    crawl = scenthound.start("crawl", web.url, "--delay", 1000)
    wait_until(lambda: web.requests)
    scenthound("jobs", "pause", 1)
    crawl.wait()
    assert scenthound.crawl(web.url)["fetched"] == 2

    busy = site({"/robots.txt": Reply(status=503, headers={"Retry-After": "500"})})
    scenthound.start("crawl", busy.url)
    wait_until(lambda: len(jobs.list_jobs(collection)) == 2)
    wait_until(lambda: "HTTP 503; it is not to be asked" in jobs.get_job(collection, 2).progress.get("note", ""))
