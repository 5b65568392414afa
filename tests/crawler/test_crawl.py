"""Scope, budgets and redirects, through the real command."""

import socket

from tests.support.site import Reply, page, redirect, tree


def test_a_site_is_crawled_whole_once_and_is_searchable(scenthound, site):
    web = site(tree(40))
    web.routes["/p1.html"] = page(
        "otter", "/p5.html#top", " /p6.html?utm_source=x ", "p7.html", "/p8.html", "/lost", "/a.png"
    )

    result = scenthound("crawl", web.host, "--delay", 0)

    assert "40 pages fetched" in result.stdout
    assert "1  not found" in result.stdout
    assert sorted(web.asked) == sorted([*tree(40), "/lost"])
    assert [hit["url"] for hit in scenthound.json("search", "otter")["hits"]] == [f"{web.url}/p1.html"]
    status = scenthound.json("status")
    assert (status["pages"], status["index_lag"], status["jobs"][0]["state"]) == (40, 0, "finished")


def test_the_same_command_goes_on_with_a_new_budget(scenthound, site):
    web = site(tree(30))
    first = scenthound.crawl(web.url, "--max-pages", 12)
    assert (first["fetched"], first["summary"]["limits"], len(web.asked)) == (12, ["max_pages"], 12)

    assert scenthound.crawl(web.url, "--max-pages", 12)["fetched"] == 12
    assert scenthound.crawl(web.url)["fetched"] == 6
    assert sorted(web.asked) == sorted(tree(30))


def test_depth_is_limited_and_can_be_raised_later(scenthound, site):
    web = site(tree(30))
    assert scenthound.crawl(web.url, "--max-depth", 1)["summary"]["limits"] == ["max_depth"]
    assert len(web.asked) == 5
    scenthound.crawl(web.url, "--max-depth", 2)
    assert len(web.asked) == 21


def test_held_pages_give_their_links_without_a_request(scenthound, site):
    web = site(tree(10))
    scenthound.crawl(web.url, "--exclude", "*/p9.html")
    web.requests.clear()
    assert scenthound.crawl(web.url)["summary"]["outcomes"] == {"stored": 1, "held": 9}
    assert web.asked == ["/p9.html"]


def test_prefix_include_and_exclude(scenthound, site):
    links = ["/docs/a.html", "/docs/a-old.html", "/docs/b.html", "/blog/a.html"]
    web = site({"/docs/": page("docs", *links), "*": lambda request: page(request.path)})
    scenthound.crawl(f"{web.url}/docs/", "--scope", "prefix", "--include", "*/a*", "--exclude", "*-old*")
    assert web.asked == ["/docs/", "/docs/a.html"]


def test_scope_and_robots_hold_at_every_hop(scenthound, site):
    other = site({"/": page("elsewhere")})
    web = site(
        {
            "/robots.txt": "\ufeffUser-agent: *\r\nDisallow: /secret\r\nDisallow: /find?a=b\r\n",
            "/": page("home", "/away", "/hidden", "/file", "/loop", "/find?a=b", "/find?a=c", "/meta"),
            "/away": redirect(other.url),
            "/hidden": redirect("/secret"),
            "/file": redirect("file:///etc/hostname"),
            "/loop": redirect("/loop2"),
            "/loop2": redirect("/loop"),
            "/find?a=c": page("found"),
            "/meta": '<meta http-equiv="refresh" content="0; url=/there">',
            "/there": page("there"),
        }
    )
    scenthound.crawl(web.url, "--allow-network", "127.0.0.1/32")

    assert other.requests == []
    assert not {"/secret", "/find?a=b"} & set(web.asked)
    assert scenthound.paths() == ["/", "/find?a=c", "/there"]
    blocked = scenthound.json("why", f"{web.url}/secret")
    assert (blocked["state"], blocked["parent"]) == ("robots", f"{web.url}/hidden")
    assert "Disallow: /secret" in blocked["reason"]
    assert scenthound.json("why", other.url)["state"] == "out_of_scope"
    assert "never seen" in scenthound("why", f"{web.url}/nowhere").stdout


def test_a_seeds_own_redirect_moves_the_scope(scenthound, site):
    new = site(tree(5))
    old = site({"/": redirect(new.url, 301)})
    assert scenthound.crawl(old.url, "--allow-network", "127.0.0.1/32")["fetched"] == 5


def test_a_redirect_that_only_adds_a_session_is_followed(scenthound, site):
    web = site({"/": redirect("/?PHPSESSID=abc"), "/?PHPSESSID=abc": page("home")})
    scenthound.crawl(web.url)
    assert scenthound.paths() == ["/"]


def test_nofollow_and_noindex_are_obeyed(scenthound, site):
    web = site(
        {
            "/": page("home", "/header", "/meta", text='<a rel="noopener,nofollow" href="/no">x</a>'),
            "/header": Reply(page("header", "/beyond"), headers={"X-Robots-Tag": "noindex"}),
            "/meta": page("meta", "/never", head='<meta name="robots" content="nofollow">'),
            "*": lambda request: page(request.path),
        }
    )
    scenthound.crawl(web.url)
    assert scenthound.paths() == ["/", "/beyond", "/meta"]
    assert scenthound.json("why", f"{web.url}/no")["state"] == "nofollow"


def test_sitemaps_and_feeds_lead_to_unlinked_pages(scenthound, site):
    web = site({})
    xml = {"Content-Type": "application/xml"}
    web.routes |= {
        "/robots.txt": f"Sitemap: {web.url}/index.xml\nSitemap: file:///etc/hostname",
        "/index.xml": Reply(
            f"<sitemapindex><sitemap><loc>{web.url}/map?from=1</loc></sitemap></sitemapindex>", headers=xml
        ),
        "/map?from=1": Reply(f"<urlset><url><loc>{web.url}/mapped</loc></url></urlset>", headers=xml),
        "/": page("home", head='<link rel="alternate" type="application/rss+xml" href="/feed">'),
        "/feed": Reply(f"<rss><channel><item><link>{web.url}/news</link></item></channel></rss>", headers=xml),
        "/mapped": page("mapped"),
        "/news": page("news"),
    }
    assert scenthound.crawl(web.url)["fetched"] == 3
    assert scenthound.paths() == ["/", "/mapped", "/news"]


def test_traps_wait_while_real_pages_do(scenthound, site):
    def endless(request):
        if "month=" in request.path:
            month = int(request.path.rpartition("=")[2])
            return page(f"month {month}", f"?month={2 * month}", f"?month={2 * month + 1}")
        return page(request.path, "a/b/") if request.path.startswith("/loop") else None

    chain = {f"/story-{chr(97 + n)}": page(f"story{n}", f"/story-{chr(98 + n)}") for n in range(20)}
    web = site({"/": page("home", "/events?month=1", "/loop/", "/story-a"), "*": endless} | chain)

    assert scenthound.crawl(web.url, "--max-pages", 30)["fetched"] == 30
    assert set(chain) <= set(web.asked)


def test_sites_share_the_budget_whatever_their_speed(scenthound, site):
    fast, slow, small = site(tree(200, fan=50)), site(tree(200), wait=0.05), site(tree(4))
    report = scenthound.crawl(fast.url, slow.url, small.url, "--max-pages", 44)
    assert report["summary"]["sites"] == {fast.host: 20, slow.host: 20, small.host: 4}


def test_a_cap_for_each_site(scenthound, site):
    one, two = site(tree(30)), site(tree(30))
    summary = scenthound.crawl(one.url, two.url, "--max-pages-per-site", 7)["summary"]
    assert (summary["sites"], summary["limits"]) == ({one.host: 7, two.host: 7}, ["max_pages_per_site"])


def test_when_every_seed_fails_each_cause_is_named(scenthound, site):
    missing, closed = site({}), site({"/robots.txt": "User-agent: *\nDisallow: /"})
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        result = scenthound(
            "crawl", missing.url, closed.url, f"127.0.0.1:{unheard.getsockname()[1]}", "--delay", 0, status=1
        )
    assert all(cause in result.stderr for cause in ("HTTP 404", "Disallow: /", "connection was refused"))

    missing.routes["/"] = page("back")
    assert scenthound.crawl(missing.url)["fetched"] == 1


def test_the_summary_names_sites_that_gave_nothing(scenthound, site):
    app = site({"/": '<title>App</title><div id="root"></div><script src="/app.js"></script>'})
    closed, good = site({"/robots.txt": "User-agent: scenthound\nDisallow: /"}), site(tree(2))
    barren = scenthound.crawl(app.url, closed.url, good.url)["summary"]["barren_sites"]
    assert barren == {app.host: "empty without JavaScript", closed.host: "blocked by robots.txt (Disallow: /)"}


def test_bad_input_gets_one_line(scenthound):
    for args, cause in [
        (["ftp://127.0.0.1/x"], "not an http or https address"),
        (["http://"], "not an http or https address"),
        (["--from", "missing.txt"], "missing.txt"),
        (["127.0.0.1:1", "--every", "often"], "not an interval"),
        (["127.0.0.1:1", "--allow-network", "home"], "network"),
        (["--refresh"], "no earlier crawl"),
    ]:
        [line] = scenthound("crawl", *args, status=1).stderr.splitlines()
        assert cause in line
    scenthound("crawl", status=2)


def test_redirects_that_set_a_cookie_or_are_not_utf_8_or_come_from_a_sitemaps_address(scenthound, site):
    def checking(request):
        if request.headers.get("cookie") == "seen=1":
            return page("home", "/old", "/a")
        return Reply(status=302, headers={"Location": "/", "Set-Cookie": "seen=1; Path=/"})

    chain = {"/a": page("a", "/b"), "/b": page("b", "/help"), "/help": page("help", "/deep"), "/deep": page("deep")}
    moved = {"/old": redirect("/caf\xe9"), "/caf%E9": page("cafe"), "/sitemap.xml": redirect("/help")}
    scenthound.crawl(site({"/": checking} | chain | moved).url)
    assert scenthound.paths() == sorted(["/", "/caf%E9", *chain])


def test_depth_counts_the_shortest_way_even_when_it_is_found_last(scenthound, site):
    links = {"/": ["/slow", "/a"], "/a": ["/b"], "/b": ["/x"], "/x": ["/y"], "/y": []}
    web = site({path: page(path, *targets) for path, targets in links.items()})
    web.routes["/slow"] = Reply(page("slow", "/x"), wait=2)
    scenthound.crawl(web.url, "--max-depth", 3)
    assert sorted(web.asked) == sorted([*links, "/slow"])
