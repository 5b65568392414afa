"""Guards and limits. Every address here is a loopback server that the test starts."""

import gzip

import psutil
import trustme

from preprocessor.limits import MAX_BODY_BYTES
from tests.support.command import wait_until
from tests.support.site import Reply, page, redirect, tree


def test_links_and_redirects_cannot_reach_an_unnamed_private_service(scenthound, site):
    inner = site({"*": page("inner")})
    spellings = [
        f"http://{host}:{inner.port}/" for host in ("127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]")
    ]
    web = site(
        {
            "/robots.txt": f"Sitemap: {inner.url}/map.xml",
            "/": page("home", *spellings, "/jump"),
            "/jump": redirect(f"{inner.url}/jumped"),
        }
    )
    tricky = site({"/robots.txt": redirect(f"{inner.url}/robots.txt")})
    scenthound.crawl(web.url, tricky.url, "--scope", "web")

    assert inner.requests == []
    assert scenthound.json("why", f"{inner.url}/jumped")["state"] == "private"

    scenthound.crawl(web.url, tricky.url, "--scope", "web", "--allow-network", "127.0.0.0/8")
    assert "/jumped" in inner.asked


def test_certificates_are_verified(scenthound, site, tmp_path):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    scenthound.env["SSL_CERT_FILE"] = str(tmp_path / "authority.pem")
    good = site(tree(2), certificate=authority.issue_cert("127.0.0.1"))
    misnamed = site(tree(2), certificate=authority.issue_cert("other.test"))
    unknown = site(tree(2), certificate=trustme.CA().issue_cert("127.0.0.1"))

    summary = scenthound.crawl(good.url, misnamed.url, unknown.url)["summary"]

    assert summary["sites"] == {good.host: 2}
    assert misnamed.requests == unknown.requests == []
    assert "for another host" in summary["barren_sites"][misnamed.host]
    assert "not trusted" in summary["barren_sites"][unknown.host]


def test_a_crawl_listens_on_no_port(scenthound, site):
    web = site({"/": Reply(wait=300)})
    crawl = psutil.Process(scenthound.start("crawl", web.url, "--delay", 0).pid)
    wait_until(lambda: web.asked)
    sockets = [each for process in (crawl, *crawl.children(recursive=True)) for each in process.net_connections()]
    assert sockets and not [each for each in sockets if each.status == psutil.CONN_LISTEN]


def test_pages_past_a_limit_are_refused_with_a_reason_and_the_crawl_goes_on(scenthound, site):
    long = "/" + "x" * 2000
    bad = {
        "/huge": (Reply("x", headers={"Content-Length": MAX_BODY_BYTES + 1}), "too large"),
        "/bomb": (
            Reply(gzip.compress(bytes(MAX_BODY_BYTES + 1), 1), headers={"Content-Encoding": "gzip"}),
            "too large",
        ),
        "/deep": ("<div>" * 100_000, "nest"),
        "/picture": (Reply(b"\x89PNG", headers={"Content-Type": "image/png"}), "image/png"),
        "/hop0": (redirect("/hop1"), "redirected"),
        "/hop10": (redirect("/hop11"), "too many redirects"),
    }
    hops = {f"/hop{number}": redirect(f"/hop{number + 1}") for number in range(20)}
    links = ["/huge", "/bomb", "/deep", "/picture", "/hop0", long, "/cut", "/" + "y" * 9000]
    web = site({"/": page("home", *links), long: page("long"), "/cut": "<title>cut</title><p>short<meta"} | hops)
    web.routes |= {path: reply for path, (reply, _) in bad.items()}

    scenthound.crawl(web.url)

    assert scenthound.paths() == ["/", "/cut", long]
    for path, (_, reason) in bad.items():
        assert reason in scenthound.json("why", web.url + path)["reason"]


def test_a_download_has_a_time_limit(scenthound, site):
    web = site({"/": Reply(wait=300)})
    scenthound.env["SCENTHOUND_TIMEOUT"] = "0.5"
    assert "within 0.5 s" in scenthound("crawl", web.url, "--delay", 0, status=1).stderr


def test_a_login_goes_to_its_host_only_and_its_pages_to_operators_only(scenthound, site, collection, tmp_path):
    from search_api.searcher import Searcher, SearchRequest

    other = site({"/": page("open secret"), "/landed": page("landed")})
    pages = {"/": page("closed secret", "/out"), "/out": redirect(f"{other.url}/landed")}
    closed = site(
        {"*": lambda ask: pages.get(ask.path) if ask.headers.get("cookie") == "sid=s3cr3t" else Reply(status=401)}
    )
    (tmp_path / "scenthound.toml").write_text(
        f'[logins."{closed.host}"]\ncookies = {{sid = "s3cr3t"}}\nheaders = {{X-Key = "s3cr3t"}}\n'
    )
    result = scenthound("crawl", closed.url, other.url, "--delay", 0)

    assert "/landed" in other.asked
    assert "s3cr3t" not in str([request.headers for request in other.requests]) + result.stdout + result.stderr
    assert not any(b"s3cr3t" in path.read_bytes() for path in (tmp_path / "data").rglob("*") if path.is_file())
    searcher = Searcher(collection)
    assert searcher.search(SearchRequest(q="secret", operator=True)).total == 2
    assert [hit.url for hit in searcher.search(SearchRequest(q="secret")).hits] == [f"{other.url}/"]


def test_a_proxy_is_used_only_when_set_and_hosts_are_still_checked(scenthound, site):
    web, inner = site(tree(1)), site({})
    proxy = site({f"{web.url}/": page("by proxy", f"{inner.url}/")})
    scenthound.env["http_proxy"] = proxy.url
    assert "SCENTHOUND_PROXY" in scenthound("crawl", web.url, "--delay", 0).stderr
    assert proxy.requests == []

    web.requests.clear()
    scenthound.env["SCENTHOUND_PROXY"] = proxy.url
    scenthound.crawl(web.url, "--refresh", "--scope", "web")
    assert web.requests == []
    assert f"{web.url}/" in proxy.asked
    assert not [path for path in proxy.asked if inner.host in path]
