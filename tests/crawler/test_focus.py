"""The focused crawl, on an invented web whose wanted pages hang under listings that are not wanted themselves."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.focus import hound as policy
from crawler.focus.hound import Hound
from crawler.focus.reasons import EVEN, unpack
from tests.support.command import wait_until
from tests.support.pages import html, packed

TOPICS = {
    "birds": "wing feather nest beak egg song flock migrate plumage perch",
    "cars": "engine wheel brake petrol gearbox sedan tyre piston clutch exhaust",
    "soups": "broth simmer onion ladle stock garlic carrot pepper bowl noodle",
    "chess": "pawn rook bishop gambit castle knight endgame opening board mate",
    "tides": "moon shore current ebb flood coast harbour wave estuary neap",
}
COMMON = ["the", "of", "and", "page", "about", "with", "some", "more", "very", "often", "seen", "known"]


def invent(size=30):
    """Articles with addresses and anchors that give nothing away. Returns the routes, and each topic's articles."""
    chance = random.Random(0)
    numbers = iter(chance.sample(range(1000, 9999), 1000))
    articles = {topic: [f"/a{next(numbers)}" for _ in range(size)] for topic in TOPICS}
    listings = {topic: f"/l{next(numbers)}" for topic in TOPICS}

    def links(paths):
        return "<ul>" + "".join(f'<li><a href="{path}">more</a>' for path in paths) + "</ul>"

    routes = {"/": html("Home", "<p>Welcome.</p>" + links(sorted(listings.values())))}
    for topic, paths in articles.items():
        routes[listings[topic]] = html(f"List {listings[topic]}", "<p>A list of pages.</p>" + links(paths))
        for path in paths:
            text = " ".join(chance.choices(TOPICS[topic].split() + COMMON, k=80))
            routes[path] = html(f"Article {path}", f"<p>{text}</p>" + links(["/"]))
    return routes, articles


ROUTES, ARTICLES = invent()


def page_at(path):
    return packed(f"http://site.test{path}", ROUTES[path]).page


def hound_for(*topics, examples=4):
    return Hound([list(map(page_at, ARTICLES[topic][:examples])) for topic in topics], lambda _: True, lambda _: True)


def simulate(hound, budget):
    ranks, fetched = {"http://site.test/": 0}, []
    while ranks and len(fetched) < budget:
        for url in sorted(ranks, key=ranks.get)[:3]:
            del ranks[url]
            fetched.append(url.removeprefix("http://site.test"))
            hound.saw(page_at(fetched[-1]), {"l": 1, "a": 2}.get(fetched[-1][1:2], 0))
        ranks |= {ranked.url: ranked.rank for ranked in hound.rescore()}
    return fetched


@pytest.mark.parametrize("topic", TOPICS)
def test_it_tunnels_through_listings_and_learns_which_list_is_wanted(topic):
    fetched = simulate(hound_for(topic), 70)
    assert set(ARTICLES[topic][4:]) <= set(fetched)
    assert len(fetched) == len(set(fetched))


def test_several_categories_mean_any_of_them():
    assert set(ARTICLES["birds"][4:] + ARTICLES["chess"][4:]) <= set(simulate(hound_for("birds", "chess"), 90))


def test_a_round_changes_a_bounded_number_of_ranks(monkeypatch):
    monkeypatch.setattr(policy, "RESCORED", 10)
    hound = hound_for("birds")
    for path in ROUTES:
        if not path.startswith("/a"):
            hound.saw(page_at(path), 1)
    assert len(hound.rescore()) == 146
    hound.saw(page_at(ARTICLES["birds"][9]), 2)
    assert len(hound.rescore()) == 10


@settings(max_examples=30)
@given(st.integers(1, 3), st.lists(st.tuples(st.sampled_from(sorted(ROUTES)), st.sampled_from("sdr")), max_size=12))
def test_whatever_is_visited_a_rank_is_the_sum_of_its_reasons(examples, visits):
    hound = hound_for("cars", examples=examples)
    hound.saw(page_at("/"), 0)
    for path, kind in visits:
        url = f"http://site.test{path}"
        {
            "s": lambda: hound.saw(page_at(path), 1),  # noqa: B023
            "d": lambda: hound.passed(url, 1, dead=True),  # noqa: B023
            "r": lambda: hound.redirected(url, f"{url}/", 1),  # noqa: B023
        }[kind]()
        for ranked in hound.rescore():
            assert ranked.rank == pytest.approx(EVEN - sum(unpack(ranked.reasons).values()), abs=0.1)


@pytest.fixture
def web(scenthound, site):
    web = site(dict(ROUTES))
    scenthound.env["SCENTHOUND_DELAY"] = "0"
    scenthound("category", "add", "nature/birds", *(web.url + path for path in ARTICLES["birds"][:6]))
    web.requests.clear()
    return web


def test_from_the_examples_alone_it_spends_the_budget_on_wanted_pages(scenthound, web):
    report = scenthound.crawl("--focus", "Nature", "--max-pages", 70)

    assert len(web.asked) == 70
    assert set(ARTICLES["birds"][6:]) <= set(web.asked)
    assert report["harvest"][-1][0] == 70 and 20 <= report["harvest"][-1][1] <= 28
    waiting = next(path for path in ARTICLES["cars"] if path not in web.asked)
    why = scenthound.json("why", web.url + waiting)
    assert why["state"] == "queued" and why["priority"] < 0.5
    assert why["reasons"]["how the links beside it turned out"] < 0


def test_only_matching_pages_are_searchable_until_another_crawl_wants_them(scenthound, web):
    scenthound.crawl("--focus", "nature/birds", "--only-matching", "--max-pages", 70)
    served = set(scenthound.paths())
    assert len(served & set(ARTICLES["birds"])) >= 26 and len(served) <= 34
    assert scenthound.json("search", "")["total"] == len(served)
    assert scenthound.json("why", f"{web.url}/")["state"] == "unlisted"

    scenthound.crawl(web.url)
    assert scenthound.json("search", "")["total"] == len(ROUTES)


def test_a_killed_crawl_keeps_its_budget_and_its_scent(scenthound, web):
    web.wait = 0.05
    crawl = scenthound.start("crawl", "--focus", "nature", "--max-pages", 70)
    wait_until(lambda: len(web.asked) > 25)
    crawl.kill()
    crawl.wait()
    assert scenthound.crawl("--focus", "nature", "--max-pages", 70)["fetched"] == 70
    assert set(ARTICLES["birds"]) <= set(scenthound.paths())


def test_when_the_scope_runs_dry_it_points_outside(scenthound, web):
    for listing, anchor in ((ARTICLES["birds"][-1], "feather nest wing"), (ARTICLES["cars"][-1], "engine wheel brake")):
        away = (f'<a href="http://away.test/{anchor[:3]}/{number}">{anchor}</a>' for number in range(5))
        web.routes[listing] += f"<p>{' '.join(away)}</p>"
    summary = scenthound("crawl", "--focus", "nature").stdout
    assert "5 promising links outside it. To follow them, add --scope web" in summary
    scenthound("category", "rename", "nature", "wild")
    assert scenthound.crawl("--refresh", "--max-pages", 1)["plan"]["focus"] == ["wild"]
    assert "no category 'fish'" in scenthound("crawl", "--focus", "fish", status=1).stderr
