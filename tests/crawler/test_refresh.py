from tests.support.command import wait_until
from tests.support.site import Reply, page, redirect, tree


def titles(scenthound, query):
    return [hit["title"] for hit in scenthound.json("search", query)["hits"]]


def test_a_refresh_follows_the_site_and_an_outage_deletes_nothing(scenthound, site):
    def unchanged(request):
        if request.headers.get("if-none-match") == '"one"':
            return Reply(status=304)
        return Reply(page("same", "/behind"), headers={"ETag": '"one"'})

    names = ["changed", "gone", "removed", "down", "moved", "orphan", "behind"]
    web = site({f"/{name}": page(name, text="elder") for name in names} | {"/same": unchanged})
    web.routes["/"] = page("home", "/same", *names[:-1])
    scenthound.crawl(web.url)
    web.routes |= {
        "/": page("home", "/same", "/changed", "/gone", "/removed", "/down", "/moved", "/new"),
        "/changed": page("changed", text="younger"),
        "/gone": Reply(status=404),
        "/removed": Reply(status=410),
        "/orphan": Reply(status=404),
        "/down": Reply(status=503),
        "/moved": redirect("/new", 301),
        "/new": page("new"),
    }

    outcomes = scenthound.crawl("--refresh")["summary"]["outcomes"]

    assert outcomes == {"stored": 4, "unchanged": 1, "redirected": 1, "gone": 3, "failed": 1}
    assert scenthound.paths() == ["/", "/behind", "/changed", "/down", "/new", "/same"]
    assert titles(scenthound, "younger") == ["changed"]
    assert sorted(titles(scenthound, "elder")) == ["behind", "down"]


def test_a_refresh_with_a_small_budget_takes_the_longest_unvisited_first(scenthound, site):
    names = [f"/{letter}" for letter in "abcdef"]
    web = site({"/": page("home", *names)} | {name: page(name) for name in names})
    scenthound.crawl(web.url)
    web.requests.clear()
    for _ in range(2):
        scenthound.crawl(web.url, "--refresh", "--max-pages", 4)
    assert sorted(web.asked) == ["/", "/", *names]


def test_a_worker_refreshes_on_the_schedule_until_it_is_cancelled(scenthound, site):
    web = site({"/": page("first")})
    scenthound.crawl(web.url, "--every", "1s")
    web.routes["/"] = page("second")
    worker = scenthound.start("worker")
    wait_until(lambda: titles(scenthound, "second"))
    worker.terminate()
    assert worker.wait(60) == 0

    scenthound("jobs", "cancel", scenthound.json("jobs")[0]["id"])
    assert not [job for job in scenthound.json("jobs") if job["state"] in ("queued", "running")]


def test_stored_pages_go_before_what_an_earlier_crawl_left_and_dead_crawls_are_dropped(scenthound, site):
    web = site(tree(60))
    scenthound.crawl(web.url, "--max-pages", 10)
    scenthound("crawl", f"{web.url}/mistyped", "--delay", 0, status=1)
    held = scenthound.paths()
    web.requests.clear()
    scenthound.crawl("--refresh")
    assert sorted(web.asked) == held
