"""Ranking, paging, privacy, copies and the helpers around a search."""

import random

import pytest

from operations import link_analysis, thesaurus
from preprocessor.errors import NotFound
from tests.support.pages import html
from tests.support.search import ENGINES, SITE, Shelf, counts, highlighted, names


@pytest.fixture(params=ENGINES)
def shelf(request, tmp_path):
    return Shelf(tmp_path, request.param)


def filler(seed, length=60):
    return " ".join(random.Random(seed).choices([f"w{number}" for number in range(300)], k=length))


def test_pages_with_all_the_words_come_first(shelf):
    shelf.add({"one": html("Zebra", "zebra " * 9), "both": f"zebra {filler(0, 500)} crossing", "other": "crossing"})
    assert shelf.find("zebra crossing")[0] == "both"


def test_zones_weigh_title_over_heading_over_text_over_furniture(shelf):
    shelf.add(
        {
            "furniture": html("A", f"<nav>lynx</nav><main><h2>x</h2>{filler(1)} x</main>"),
            "text": html("B", f"<main><h2>x</h2>{filler(2)} lynx</main>"),
            "heading": html("C", f"<main><h2>lynx</h2>{filler(3)} x</main>"),
            "title": html("Lynx facts", f"<main><h2>x</h2>{filler(4)}</main>"),
        }
    )
    assert shelf.find("lynx") == ["title", "heading", "text", "furniture"]


def test_neighbouring_words_rank_higher(shelf):
    shelf.add({"apart": "hot one two dog", "together": "one hot dog two"})
    assert shelf.find("hot dog") == ["together", "apart"]


def test_a_title_typed_whole_finds_its_page(shelf):
    shelf.add(
        {name: html(f"vector::operator{name}", "vector operator " * times) for name, times in [("+", 9), ("=", 1)]}
    )
    assert shelf.find("vector::operator=")[0] == "="


@pytest.mark.parametrize("rest", [" — The 3.2 manual", " | Site", "(1)"])
def test_a_pages_name_finds_it_without_the_rest_of_its_title(shelf, rest):
    shelf.add(
        {"other": html(f"Notes 1.3.2{rest}", "notes 1.3.2 " * 9), "named": html(f"Notes 3.2{rest}", filler(0, 99))}
    )
    assert shelf.find("notes 3.2") == ["named", "other"]


def test_the_category_score_counts_when_filtering_and_orders_browsing(shelf):
    shelf.add({"unsure": "jaguar one", "sure": "jaguar two", "neither": "jaguar three"})
    shelf.label("cats", {"unsure": 0.6, "sure": 0.99})
    assert shelf.find("jaguar") == ["unsure", "sure", "neither"]
    assert shelf.find("jaguar", categories=["cats"]) == shelf.find(categories=["cats"]) == ["sure", "unsure"]


def test_browsing_a_parent_pages_through_copies_and_children_once(shelf):
    text = "the same ten words or more stand in each of these copies"
    shelf.add({f"copy{n}": text for n in range(9)} | {f"own{n}": f"own page {n}" for n in range(6)})
    shelf.label("pets/cats", {f"copy{n}": 0.99 for n in range(9)} | {"own0": 0.6, "own1": 0.7, "own2": 0.7})
    shelf.label("pets/dogs", {"own0": 0.9, "own3": 0.7, "own4": 0.5})
    expected = ["copy0", "own0", "own3", "own2", "own1", "own4"]
    assert shelf.find(categories=["pets"]) == expected
    assert [name for n in range(7) for name in shelf.find(categories=["pets"], limit=1, offset=n)] == expected


def test_only_the_published_model_shows(shelf):
    shelf.add({"a": "fox", "b": "fox"})
    shelf.label("pets/foxes", ["a"])
    shelf.label("pets/foxes", ["b"], published=False)
    results = shelf.search("fox")
    assert [[label.name for label in hit.categories] for hit in results.hits] == [["pets/foxes"], []]
    assert counts(results.facets.categories) == {"pets": 1, "pets/foxes": 1}
    assert shelf.find("fox", categories=["pets"]) == ["a"]


def test_a_long_query_lifts_pages_that_are_like_its_best_hits(shelf):
    query, subject = "wing flutter speed tests", "aileron torsion stiffness damping"
    shelf.add({f"best{n}": f"wing flutter speed {subject} {filler(n, 20)}" for n in range(5)})
    shelf.add({f"unlike{n}": f"wing {filler(10 + n, 24)}" for n in range(10)})
    shelf.add({"alike": f"wing {subject} {filler(30, 20)}"} | {f"rest{n}": filler(40 + n) for n in range(20)})
    assert shelf.find(query)[5] == "alike"
    assert shelf.find("wing")[5] != "alike"


@pytest.mark.parametrize("query", ["c++", "c++ w1 w2 w3 w4", ""])
def test_paging_never_skips_or_repeats(shelf, query):
    shelf.add({f"p{n}": f"C++ {filler(n % 40, 10 + n % 3)} n{n}" for n in range(130)})
    shelf.label("code", {f"p{n}": 0.5 + n % 7 / 20 for n in range(120)})
    whole = shelf.search(query, categories=["code"], limit=200)
    paged = [
        hit for at in range(0, 140, 7) for hit in shelf.search(query, categories=["code"], limit=7, offset=at).hits
    ]
    assert paged == whole.hits
    assert len({hit.id for hit in paged}) == whole.total == 120
    assert [hit.score for hit in paged] == sorted((hit.score for hit in paged), reverse=True)


def test_an_explanation_adds_up_to_the_score(shelf):
    shelf.add({"a": html("Red fox den", "<h1>Red fox</h1>"), "b": '<a href="/a">red fox</a>'})
    shelf.label("foxes", ["a"])
    link_analysis.refresh(shelf.collection)
    (hit,) = shelf.search("red fox", categories=["foxes"], explain=True).hits
    parts = {"text", "title", "headings", "proximity", "all words", "anchor text", "authority", "category"}
    assert set(hit.explanation) == parts
    assert sum(hit.explanation.values()) == pytest.approx(hit.score, abs=0.01)


def test_links_give_authority_and_words(shelf):
    shelf.add({"lonely": "otter one", "cited": "otter two"})
    shelf.add(
        {f"fan{n}": f'<a href="/cited">lutra</a> <a href="/lonely" rel="nofollow">spam</a> {n}' for n in range(3)}
    )
    shelf.add({"secret": '<a href="/lonely" >codename</a>'}, private=True)
    link_analysis.refresh(shelf.collection)
    assert shelf.collection.index.drain() == 1  # only the page that gained a word
    assert shelf.find("otter") == ["cited", "lonely"]
    assert "cited" in shelf.find("lutra")
    assert "lonely" not in shelf.find("spam codename")
    link_analysis.refresh(shelf.collection)
    assert shelf.collection.index.drain() == 0

    shelf.add({f"fan{n}": f"no links {n}" for n in range(3)})
    link_analysis.refresh(shelf.collection)
    shelf.collection.index.catch_up()
    assert shelf.find("lutra") == []


def test_a_text_that_links_to_many_pages_names_none(shelf):
    shelf.add({f"p{n}": f"page {n}" for n in range(25)})
    shelf.add({"list": "".join(f'<a href="/p{n}">more</a> ' for n in range(25))})
    link_analysis.refresh(shelf.collection)
    shelf.collection.index.catch_up()
    assert shelf.find("more") == ["list"]


def test_copies_fold_into_one_hit_with_their_words_and_categories(shelf):
    text = filler(0, 400)
    shelf.add({"a": html("Report", text), "copy-of-a": html("Report", f"{text} postscript")})
    shelf.label("reports", ["copy-of-a"])
    results = shelf.search("report")
    assert (results.total, results.hits[0].copies, results.hits[0].categories[0].name) == (1, 1, "reports")
    assert shelf.find("postscript") == shelf.find(categories=["reports"]) == ["a"]
    assert shelf.searcher.page(shelf.ids["a"]).copies == [SITE + "copy-of-a"]
    with pytest.raises(NotFound):
        shelf.searcher.page(shelf.ids["copy-of-a"])


@pytest.mark.parametrize("operator", [False, True])
def test_private_pages_exist_for_operators_only(shelf, operator, tmp_path):
    shelf.add({"open": "merger rumours"})
    shelf.add({"closed": "merger rumours zanzibar"}, private=True)
    shelf.label("deals", ["open", "closed"])
    (tmp_path / "synonyms.txt").write_text("island, zanzibar")
    thesaurus.load(shelf.collection, [tmp_path / "synonyms.txt"])
    searcher, pages = shelf.searcher, 1 + operator

    results = shelf.search("merger", operator=operator)
    assert (results.total, len(results.hits), counts(results.facets.sites)) == (pages, pages, {"a.test": pages})
    assert len(shelf.find(categories=["deals"], operator=operator)) == pages
    assert counts(searcher.categories(operator)) == {"deals": pages}
    assert searcher.suggest("zan", operator=operator) == ["zanzibar"] * operator
    assert shelf.search("zanzibaar", operator=operator).did_you_mean == ("zanzibar" if operator else None)
    assert len(shelf.search("island", operator=operator).rewrite) == operator
    assert names(searcher.similar(shelf.ids["open"], operator=operator)) == ["closed"] * operator
    for ask in (searcher.page, searcher.similar):
        if operator:
            assert ask(shelf.ids["closed"], operator=True)
        else:
            with pytest.raises(NotFound):
                ask(shelf.ids["closed"])


def test_page_details(shelf):
    shelf.add({"a": html("Title", "<nav>menu</nav><main><p>One</p><p>Two</p></main>")})
    shelf.add({"sample": "text"}, role="background")
    shelf.label("things", {"a": 0.75})
    page = shelf.searcher.page(shelf.ids["a"])
    assert (page.title, page.url, page.text, page.categories[0].score) == ("Title", SITE + "a", "One\nTwo", 0.75)
    for page_id in (shelf.ids["sample"], 99, -1, 2**70):
        with pytest.raises(NotFound):
            shelf.searcher.page(page_id, operator=True)


def test_similar_pages(shelf):
    shelf.add({"a": "otter river fish holt", "b": "otter river fish swim", "c": "fish market", "d": "tax forms"})
    assert names(shelf.searcher.similar(shelf.ids["a"]))[:2] == ["b", "c"]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("Databse -tabel site:a.test", "database -tabel site:a.test"),
        ("idnex, tabel", "index, table"),
        ("ondex", "index"),
        ("ndex", "index"),
        ("dattabse", "database"),
        ("cable", None),
        ("indexing", None),
        ("qqqqq", None),
    ],
)
def test_spelling(shelf, query, expected):
    shelf.add({"a": "database table index", "b": "table cable"})
    assert shelf.search(query).did_you_mean == expected


def test_completions_lead_to_pages(shelf):
    shelf.add({"a": "create index", "b": "indent create", "c": "indent india", "d": "indigo"})
    shelf.add({"d": "violet"})
    shelf.label("places", ["c"])
    suggest = shelf.searcher.suggest
    assert suggest("Ind") == ["indent", "index", "india"]
    assert suggest("ind", limit=1) == ["indent"]
    assert suggest("Create ind") == ["Create index", "Create indent"]
    assert suggest("ind", ["places"]) == ["indent", "india"]
    assert suggest("") == suggest("zz") == []


def test_a_name_is_completed_only_by_parts_that_follow_there(shelf):
    shelf.add({f"p{n}": f"pg {n} does the dumping, dummy; create the os or path" for n in range(3)})
    shelf.add({"a": "pg_dump dumps", "b": "pg_dump; create table; os.path.join", "c": "a path.jar on this os"})
    suggest = shelf.searcher.suggest
    assert suggest("pg_d") == suggest("pg_dum") == ["pg_dump"]
    assert suggest("os.path.j") == ["os.path.join"]
    assert suggest("create t") == ["create table", "create the"]


def test_the_thesaurus_rewrites_a_query_and_typed_words_rank_first(shelf, tmp_path):
    shelf.add({"exact": f"car {filler(0, 900)}", "synonym": html("Automobile", "automobile " * 9), "kind": "a jeep"})
    shelf.add({"phrase": "the motor vehicle", "reversed": "vehicle motor"})
    (tmp_path / "terms.txt").write_text("car, automobile, motor vehicle, horseless carriage\n# narrower\ncar => jeep")
    assert thesaurus.load(shelf.collection, [tmp_path / "terms.txt"]) == 5
    results = shelf.search("cars")
    assert names(results.hits) == ["exact", "synonym", "phrase", "kind"]
    assert highlighted(results.hits[3]) == ["jeep"]
    assert [(each.word, each.term, each.relation) for each in results.rewrite] == [
        ("cars", "automobile", "synonym"),
        ("cars", "motor vehicle", "synonym"),
        ("cars", "jeep", "narrower"),
    ]
    assert shelf.find("jeep") == ["kind", "exact"]
    assert "exact" in shelf.find("motor vehicle")
    assert shelf.find("car", expand=False) == shelf.find('"car"') == ["exact"]


def test_a_categorys_rules_favour_related_terms_and_keep_the_count(shelf):
    shelf.add({"a": "jaguars hunt", "b": "jaguars rainforest", "c": "rainforest tours"})
    rule = {"terms": ["jaguar"], "implies": ["rainforest"], "support": 0.5, "confidence": 0.9}
    shelf.label("animals", ["a", "b", "c"], report={"associations": [rule]})
    results = shelf.search("jaguars", categories=["animals"])
    assert (names(results.hits), results.rewrite[0].term) == (["b", "a"], "rainforest")
    assert shelf.find("jaguars") == shelf.find("jaguars", categories=["animals"], expand=False) == ["a", "b"]
