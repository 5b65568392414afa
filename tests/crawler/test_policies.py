"""The crawler's pure rules, as tables and properties."""

from ipaddress import IPv4Address, ip_network

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler import politeness, robots, traps
from crawler.addresses import NetworkPolicy
from crawler.plan import CrawlPlan
from crawler.robots import Robots
from crawler.scope import Scope
from crawler.sharing import fair_level

CLOSED = NetworkPolicy.of([], [])
PRIVATE_V4 = "0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.168.0.0/16 224.0.0.0/3"


@given(st.sampled_from(PRIVATE_V4.split()), st.integers(min_value=0))
def test_private_addresses_are_refused_in_every_ipv6_disguise(network, offset):
    block = ip_network(network)
    address = IPv4Address(int(block[0]) + offset % block.num_addresses)
    high, low = divmod(int(address), 65536)
    for spelled in (address, f"::ffff:{address}", f"::{address}", f"64:ff9b::{address}", f"2002:{high:x}:{low:x}::1"):
        assert not CLOSED.allows(("example.test", 80), str(spelled))


@pytest.mark.parametrize("address", ["::1", "::", "fe80::1%eth0", "fc00::1", "fec0::1", "ff02::1", "2001::1"])
def test_private_ipv6_is_refused(address):
    assert not CLOSED.allows(("example.test", 80), address)


@pytest.mark.parametrize("address", ["93.184.216.34", "172.32.0.1", "2606:2800::1", "::ffff:93.184.216.34"])
def test_public_addresses_pass(address):
    assert CLOSED.allows(("example.test", 80), address)


def test_naming_opens_that_host_and_port_only():
    policy = NetworkPolicy.of(["http://wiki.test:8080/a", "http://intra.test/", "http://[::1]:81/"], ["10.1.0.0/16"])
    assert policy.allows(("wiki.test", 8080), "10.9.0.1")
    assert policy.allows(("intra.test", 443), "10.9.0.1")
    assert policy.allows(("::1", 81), "::1")
    assert policy.allows(("other.test", 22), "10.1.2.3")
    assert not policy.allows(("wiki.test", 22), "10.9.0.1")
    assert not policy.allows(("other.test", 8080), "10.9.0.1")


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("User-agent: *\nDisallow: /\nDisallow: /a\nAllow: /b", "Disallow: /a"),
        ("User-agent: *\nDisallow: /a\nAllow: /a", None),
        ("User-agent: *\nDisallow: /\n\nUser-agent: ScentHound/1.0\nDisallow:", None),
        ("User-agent: scent\nDisallow: /", None),
        ("User-agent: scenthound\nCrawl-delay: 1\nUser-agent: other\nDisallow: /a", "Disallow: /a"),
        ("User-agent: scenthound\nDisallow: /b\nUser-agent: other\nDisallow: /a", None),
        ("User-agent: scenthound\nDisallow: /b\nUser-agent: scenthound\nDisallow: /*.html$ # no", "Disallow: /*.html$"),
        ("Disallow: /", None),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_robots_groups_and_rules(text, rule, encoding):
    assert Robots(text.encode(encoding)).forbidding("http://site.test/a.html") == rule


def test_robots_status_size_and_delay():
    closed = b"User-agent: *\nCrawl-delay: 2.5\nDisallow: /\n"
    assert robots.from_answer(503, b"") is robots.from_answer(429, b"") is None
    assert robots.from_answer(403, closed).forbidding("http://site.test/") is None
    large = robots.from_answer(200, closed + b"# padding\n" * 100_000 + b"Allow: /a")
    assert (large.delay, large.forbidding("http://site.test/a")) == (2.5, "Disallow: /")


@given(
    st.lists(
        st.sampled_from([b"User-agent:", b"*", b"\n", b"Disallow:", b"/", b"$", b"%", b"Crawl-delay:", b"9e9"])
        | st.binary()
    )
)
def test_any_bytes_are_a_robots_txt(pieces):
    rules = Robots(b"".join(pieces))
    assert 0 <= rules.delay < 1e10
    assert rules.forbidding("http://site.test/robots.txt") is None


@pytest.mark.parametrize(
    ("scope", "url", "refusal"),
    [
        ("host", "https://www.a.example.co.uk/x", None),
        ("host", "http://b.example.co.uk/", "out_of_scope"),
        ("host", "http://a.example.co.uk:81/", "out_of_scope"),
        ("domain", "http://b.example.co.uk/", None),
        ("domain", "http://other.co.uk/", "out_of_scope"),
        ("prefix", "http://a.example.co.uk/docs/deep/x", None),
        ("prefix", "http://a.example.co.uk/docs2/", "out_of_scope"),
        ("web", "http://other.test/", None),
        ("web", "http://other.test/a.JPG", "not_a_page"),
        ("web", "http://other.test/wiki/File:A.jpg", None),
        ("web", "http://other.test/list?sort=1", "excluded"),
        ("web", "http://other.test/resort=1", None),
        ("web", "http://other.test/caf%C3%A9", "excluded"),
    ],
)
@pytest.mark.parametrize("seed", ["/docs", "/docs/", "/docs/index.html"])
def test_scopes(scope, url, refusal, seed):
    plan = CrawlPlan(seeds=[f"http://a.example.co.uk{seed}"], scope=scope, exclude=["*?sort=*", "*/café"])
    assert Scope(plan).refusal(url) == refusal


@pytest.mark.parametrize(
    ("path", "parent", "suspect"),
    [
        ("/a/b/a/b/", "/", True),
        ("/x/y/x/z/x", "/", True),
        ("/events?year=2031&month=2", "/events?year=2031&month=1", True),
        ("/events/2031/02/", "/events/2031/01/", True),
        ("/calendar/18", "/calendar/17", True),
        ("/events/2031/02/", "/", False),
        ("/blog/2020/01/01/new-year", "/blog/2020/01/", False),
        ("/java/util/java/List.html", "/", False),
        ("/item/18", "/item/17", False),
    ],
)
def test_suspected_traps(path, parent, suspect):
    assert traps.is_suspect(f"http://site.test{path}", f"http://site.test{parent}") == suspect


@pytest.mark.parametrize(
    ("failures", "retry_after", "seconds"),
    [
        (1, None, 1),
        (4, None, 8),
        (99, None, 3600),
        (1, "120", 120),
        (1, "Thu, 01 Jan 1970 00:05:00 GMT", 300),
        (2, "nan", 2),
    ],
)
def test_pauses(failures, retry_after, seconds):
    assert politeness.pause_after(failures, 0, retry_after, now=0) == seconds


@given(st.lists(st.integers(0, 50), min_size=1), st.integers(1, 500))
def test_the_fair_level_is_the_lowest_that_spends_the_budget(taken, remaining):
    level = fair_level(taken, remaining)
    assert (
        sum(max(0, level - 1 - pages) for pages in taken) < remaining <= sum(max(0, level - pages) for pages in taken)
    )
