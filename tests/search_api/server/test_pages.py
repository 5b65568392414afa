from xml.etree import ElementTree

import httpx
import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from classifier.reporting import advise
from crawler.summary import MEANINGS
from search_api.web.console.plot import plot_harvest
from search_api.web.console.wording import for_console
from search_api.web.search_state import LAST_PAGE, PAGE_SIZE, SearchState
from tests.support.jaguars import HOSTILE_TITLE
from tests.support.search import SITE
from tests.support.server import TOKEN, served

ATOM = "{http://www.w3.org/2005/Atom}"


def texts(response, selector):
    return [" ".join(node.text().split()) for node in LexborHTMLParser(response.text).css(selector)]


def follow(client, response, start):
    links = (link for link in LexborHTMLParser(response.text).css("main a") if link.text().strip().startswith(start))
    return client.get(next(links).attributes["href"])


def test_a_chosen_category_leaves_the_others_in_sight(client):
    page = follow(client, client.get("/?q=jaguar"), "cars")
    assert texts(page, ".hit h2") == ["Jaguar E-Type"]
    assert texts(page, ".categories a") == ["All 4", "animals 2", "cats 2", "cars 1"]
    assert texts(page, ".categories [aria-current]") == ["cars 1"]
    assert texts(page, "mark") == ["jaguar"]


def test_filters_go_on_and_come_off(client):
    narrowed = follow(client, follow(client, client.get("/?q=jaguar"), "b.test"), "DE")
    assert (narrowed.url.params["q"], texts(narrowed, ".hit h2")) == ("jaguar site:b.test lang:de", ["Der Jaguar"])
    assert follow(client, narrowed, "b.test").url.params["q"] == "jaguar lang:de"


def test_paging_reaches_every_result_once(client):
    pages = [client.get("/?q=ledger")]
    while texts(pages[-1], "[rel=next]"):
        pages.append(follow(client, pages[-1], "Next"))
    assert sorted(title for page in pages for title in texts(page, ".hit h2")) == sorted(
        f"Ledger {n}" for n in range(23)
    )
    assert texts(follow(client, client.get("/?q=ledger&page=9"), "Go back"), ".hit h2") == texts(pages[0], ".hit h2")


def test_the_grouped_view_and_did_you_mean(client):
    grouped = follow(client, follow(client, client.get("/?q=jaguer"), "jaguar"), "By category")
    assert texts(grouped, ".group h2") == ["animals/cats", "cars"]


def test_a_snippet_does_not_repeat_the_title(client):
    assert texts(client.get("/?q=rainforest"), ".snippet") == ["A jaguar hunts in the rainforest."]


def test_empty_and_error_states_lead_on(client, collection):
    assert texts(follow(client, client.get("/?q=owl&category=cars"), "See 1 result"), ".hit h2") == ["Barn owl"]
    for path, status in (("/?q=zzzzqq", 200), ("/?category=boats", 404), ("/?page=x", 422), ("/?page=5000", 422)):
        page = client.get(path)
        assert (page.status_code, follow(client, page, "browse the directory").status_code) == (status, 200)


def test_an_empty_collection_points_to_the_console(collection):
    with served(collection) as client:
        assert follow(client, client.get("/"), "Set up").headers["location"] == "/sign-in?next=/console"
        assert texts(client.get("/directory"), "h1") == ["No categories yet"]


def test_the_directory_nests_and_shows_words(client):
    top = client.get("/directory")
    assert texts(top, ".terms a") == ["voles", "rainforest"]
    cats = follow(client, follow(client, top, "animals"), "cats")
    assert (texts(cats, ".crumbs a"), texts(cats, ".terms a")) == (["Directory", "animals"], ["rainforest"])
    assert sorted(texts(cats, ".hit h3")) == ["Der Jaguar", "The jaguar"]


def test_crawled_text_stays_text_and_only_web_addresses_link(client, submit):
    page = client.get("/", params={"q": 'wombat "><img src=x>'})
    assert sorted(texts(page, ".hit h2")) == [HOSTILE_TITLE, "Imported file"]
    assert texts(page, ".hit h2 a") == [HOSTILE_TITLE]
    similar = [client.get(link.attributes["href"]) for link in LexborHTMLParser(page.text).css("[href^='/pages/']")]
    for each in (page, *similar, client.get("/console/addresses?url=javascript:alert(1)")):
        assert each.status_code == 200
        assert not texts(each, "main script, main img, [onerror], [href^=javascript]")


def test_a_feed_is_well_formed_with_the_latest_first(client, shelf):
    shelf.add({"late": "A wombat that came late."})
    feed = ElementTree.fromstring(client.get("/feed.atom", params={"q": "wombat \x0b<&"}).content)
    links = [entry.find(f"{ATOM}link").get("href") for entry in feed.iter(f"{ATOM}entry")]
    assert links[0] == f"{SITE}late" and len(links) == 3
    assert all(link.startswith("http") for link in links)
    assert HOSTILE_TITLE in [title.text for title in feed.iter(f"{ATOM}title")]
    assert client.get("/feed.atom?category=cars").text.count("<entry>") == 1


def test_the_opensearch_template_searches(client):
    template = ElementTree.fromstring(client.get("/opensearch.xml").content).find("{*}Url").get("template")
    assert texts(client.get(template.replace("{searchTerms}", "owl")), ".hit h2") == ["Barn owl"]


def test_the_api_page_lists_every_operation(client):
    paths = client.get("/openapi.json").json()["paths"]
    listed = set(texts(client.get("/docs"), "summary code"))
    assert listed > {f"{method.upper()} {path}" for path in paths for method in paths[path]}


def test_a_refused_first_run_keeps_what_was_typed_and_makes_nothing(client, submit):
    page = submit("/console/start", name="boats", examples=f"{SITE}list1", seeds="ftp://a.test/")
    assert page.status_code == 422
    assert "not an http or https address" in texts(page, "[role=alert]")[0]
    assert texts(page, "textarea") == [f"{SITE}list1", "ftp://a.test/"]
    assert client.get("/api/categories/boats").status_code == 404


def test_a_crawl_is_scheduled_and_steered(client, submit):
    page = submit("/console/crawls", seeds="a.test\r\n\r\nb.test", every="12h", max_depth="0", exclude="*.pdf")
    assert "repeats every 12 hours" in page.text
    plan = client.get(page.url.path.replace("console", "api")).json()["plan"]
    assert (len(plan["seeds"]), plan["max_depth"], plan["exclude"]) == (2, 0, ["*.pdf"])
    for move, state in (("pause", "paused"), ("resume", "queued"), ("cancel", "cancelled")):
        assert texts(submit(f"/console/jobs/1/{move}", next=page.url.path), ".state") == [state]
    assert submit("/console/crawls/1").url.path == "/console/crawls/2"
    assert client.get("/api/crawls/2").json()["plan"] == plan


def test_a_category_is_managed_by_its_forms(submit):
    path = submit("/console/categories", name="Bücher / 50% off?", examples=f"{SITE}list1").url.raw_path.decode()
    assert texts(submit(path, do="add", examples=f"{SITE}list2"), "#examples a") == ["a.test/list1", "a.test/list2"]
    assert texts(submit(path, do="take_back", url=f"{SITE}list1"), "#examples a") == ["a.test/list2"]
    assert submit(path, do="take_back", url=f"{SITE}list2").status_code == 409
    assert texts(submit(path, do="train", method="svm"), "option[selected]") == ["SVM only"]
    assert texts(submit(path, do="rename", name="books"), "h1") == ["books"]
    assert "books" not in submit("/console/categories/books", do="remove").text


def test_a_name_with_signs_survives_the_way_back(client, submit):
    page = submit("/console/categories", name="50% off?", examples=f"{SITE}list1")
    with httpx.Client(base_url=client.base_url, follow_redirects=True) as stranger:
        back = stranger.get(page.url).url.params["next"]
        assert texts(stranger.post("/sign-in", data={"token": TOKEN, "next": back}), "h1") == ["50% off?"]

    submit("/console/categories/cars", do="rename", name="c#")
    shelf = client.get("/directory/c%23")
    back = LexborHTMLParser(shelf.text).css_first("[name=next]").attributes["value"]
    assert submit("/console/labels", url=f"{SITE}list1", inside="c#", next=back).url == shelf.url


def test_the_console_speaks_of_its_own_controls(client, submit):
    said = [*MEANINGS.values(), *advise(9, 1, np.zeros(9), None, None), *advise(9, 0, np.eye(3).ravel(), 0.5, 0.5)]
    assert any("`" in text for text in said)
    assert [text for text in map(for_console, said) if "`" in text or "--" in text] == []
    submit("/console/addresses", target="b.test")
    assert texts(client.get("/console/addresses?url=b.test/x"), ".verdict h2") == [
        "Forgotten; its button under “Kept out” lets it back in"
    ]


def test_a_category_is_found_as_its_name_was_first_typed(client, submit):
    typed = "Cafe\N{COMBINING ACUTE ACCENT} /  racers"
    submit("/console/categories/cars", do="rename", name=typed)
    assert texts(client.get("/", params={"category": typed}), ".hit h2") == ["Jaguar E-Type"]
    assert texts(client.get(f"/directory/{typed}"), "h1") == ["racers"]


def test_a_focus_is_known_however_it_is_padded(operator):
    job = operator.post("/api/crawls", json={"seeds": ["a.test"], "focus": ["\tCars/\n"]}).json()
    assert operator.get(f"/api/crawls/{job['id']}").json()["plan"]["focus"] == ["cars"]


def test_forgetting_and_the_thesaurus_by_their_forms(client, submit):
    page = submit("/console/addresses", target="b.test")
    assert (texts(page, "[role=status]"), texts(page, ".rows div")) == (["Forgotten, with 2 stored pages."], ["b.test"])
    assert not texts(submit("/console/addresses", undo="b.test"), ".rows div")
    assert client.get("/console/addresses?url=/etc").status_code == 422
    assert texts(submit("/console/thesaurus", lines="hood => bonnet"), ".rows div") == ["hood → bonnet synonym"]
    widened = client.get("/?q=hood")
    assert texts(widened, ".hit h2") == ["Jaguar E-Type"]
    assert not texts(follow(client, widened, "Use my words only"), ".hit")
    assert not texts(submit("/console/thesaurus", remove="hood=>bonnet"), ".rows div")


@given(st.integers(1, 10**6), st.data())
def test_the_pages_offered_exist_and_hold_the_present_one(total, data):
    last = min(-(-total // PAGE_SIZE), LAST_PAGE)
    state = SearchState(page=data.draw(st.integers(1, last)))
    assert state.page in state.pages(total)
    assert set(state.pages(total)) <= set(range(1, last + 1))


@given(st.lists(st.tuples(st.integers(1, 10**7), st.integers(0, 10**7)), min_size=1))
def test_the_plot_stays_inside_its_frame(harvest):
    plot = plot_harvest(harvest)
    assert all(0 <= place <= 100 for point in plot.points for place in point)
    assert plot.across[-1][1] >= max(fetched for fetched, _ in harvest)
