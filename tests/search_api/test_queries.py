"""What each kind of query finds, on every engine."""

from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import update

from preprocessor.errors import InvalidInput, NotFound
from store import outbox
from store.tables.pages import pages
from tests.support.pages import html
from tests.support.search import ENGINES, Shelf, counts, highlighted

PAGES = {
    "red": html("Red fox", "The quick red fox jumps over running dogs"),
    "grey": html("Grey hunter", "A grey fox, quick at night"),
    "wolf": html("Wolves", "The wolf howls <nav>burrow menu</nav>"),
    "cpp": "Templates in C++ are long",
    "csharp": "Generics in C#, too",
    "dotnet": "The .NET runtime",
    "net": "A net for fish, on sunny days",
    "r": "Statistics in R",
    "c": "Pointers in C.",
    "cafe": "Un Café à emporter, s'il vous plaît, Straße",
    "chinese": html("文章", "我们正在开发一个搜索引擎来查找网页", lang="zh"),
    "japanese": html("記事", "私は東京でラーメンを食べました。", lang="ja"),
    "kyoto": html("旅", "京都の東にある寺", lang="ja"),
    "german": html("Wohnen", "Die Häuser der Stadt", lang="de"),
    "russian": html("Чтение", "Мы читаем интересные книги", lang="ru"),
    "dump": "Call pg_dump --force to save it",
    "apart": "A dump of the pg files",
    "logic": "To be or not to be, said the hatter's friend",
    "https://www.docs.b.test/guide/intro.html": "Otters swim",
    "https://docs.b.test/api/otter.html": "Otters dive",
    "https://notb.test:8080/": "Otters sleep",
}
INTRO, API, OTHER = list(PAGES)[-3:]


@pytest.fixture(scope="module", params=ENGINES)
def shelf(request, tmp_path_factory):
    shelf = Shelf(tmp_path_factory.mktemp("queries"), request.param)
    shelf.add(PAGES, indexed=False)
    with shelf.collection.database.write() as connection:
        changes = {"red": date(2020, 1, 1), "grey": date(2021, 6, 30)}
        for name, day in changes.items():
            connection.execute(update(pages).where(pages.c.id == shelf.ids[name]).values(published=day))
        connection.execute(update(pages).where(pages.c.id == shelf.ids["wolf"]).values(type="pdf"))
        outbox.add(connection, list(shelf.ids.values()))
    shelf.label("animals/foxes", ["red", "grey"])
    shelf.label("animals/wild dogs", ["wolf", "grey"])
    shelf.label("code", ["cpp", "csharp", "dotnet", "r", "c"])
    return shelf


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("FOX", "red grey"),
        ("foxes", "red grey"),
        ("run", "red"),
        ("burrow", "wolf"),
        ("fox wolf", "red grey wolf"),
        ("the wolf", "wolf"),
        ("+fox night howls", "grey"),
        ("fox -red", "grey"),
        ("fox −red", "grey"),
        ('fox -"red fox"', "grey"),
        ('"quick red fox"', "red"),
        ("“grey fox”", "grey"),
        ("«grey fox»", "grey"),
        ('"fox quick red"', ""),
        ('"fox the"', ""),  # the title ends with one word and the text starts with the other
        ('"red fox" jumps howls', "red"),
        ('"red fox" OR "grey fox"', "red grey"),
        ("howls OR jumps", "red wolf"),
        ("runn*", "red"),
        ("templates*", "cpp"),
        ("wol* -howl*", ""),
        ("title:fox", "red"),
        ('title:"grey hunter"', "grey"),
        ("title:hunte*", "grey"),
        ("fox -title:fox", "grey"),
        ("c++", "cpp"),
        ("C#", "csharp"),
        (".net", "dotnet"),
        ("r", "r"),
        ("c", "c"),
        ("fish days:", "net"),
        ("hatter'", "logic"),
        ('"open howls', "wolf"),
        ("NOT OR", "logic"),
        ("be or not", "logic"),
        ("(", ""),
        ("*", ""),
        ("(howls)", "wolf"),
        ("cafe", "cafe"),
        ("CAFE\u0301", "cafe"),
        ("strasse", "cafe"),
        ("ｆｏｘ", "red grey"),
        ("搜索引擎", "chinese"),
        ("网页搜索", "chinese"),
        ("東京", "japanese"),
        ("ラーメン", "japanese"),
        ("ﾗｰﾒﾝ", "japanese"),
        ("寺", "kyoto"),
        ("haus", "german"),
        ("книга", "russian"),
        ("pg_dump", "dump"),
        ("files_dump", "dump apart"),
        ("--force", "dump"),
        ("otter site:b.test", f"{INTRO} {API}"),
        ("site:https://www.Docs.b.test/", f"{INTRO} {API}"),
        ("site:docs.b.test/guide", INTRO),
        ("site:docs.b.test/guide/intro.html", INTRO),
        ("site:notb.test", OTHER),
        ("site:notb.test:8080 OR site:docs.b.test/api/", f"{OTHER} {API}"),
        ("otter -site:b.test", OTHER),
        (f"site:a.test/{'é' * 300}", ""),
        ("lang:de", "german"),
        ("lang:ja-JP", "japanese kyoto"),
        ("type:PDF", "wolf"),
        ("category:animals", "red grey wolf"),
        ('category:animals/foxes category:"Animals/wild dogs"', "grey"),
        ("fox category:nothing", ""),
        ("after:2021", "grey"),
        ("fox after:2020-01-01", "red grey"),
        ("before:2021-06-30", "red"),
        ("date:2021-06", "grey"),
        ("date:..2020", "red"),
        ("before:0001", ""),
        ("after:night", "grey"),
        ('what is it that a "purple hairy" wolf does when it is alone in the woods', "wolf"),
    ],
)
def test_finds(shelf, query, expected):
    results = shelf.search(query, limit=100)
    assert set(shelf.find(query)) == set(expected.split())
    assert results.total == len(results.hits)


def test_a_query_without_words_does_not_browse_a_category(shelf):
    assert shelf.find("(", categories=["code"]) == []


def test_only_an_exclusion_finds_the_rest(shelf):
    assert set(shelf.find("-fox")) == set(PAGES) - {"red", "grey"}


@pytest.mark.parametrize("address", [INTRO, "docs.b.test/guide/intro.html", INTRO + "#top"])
def test_a_pasted_address_finds_its_page_first(shelf, address):
    assert shelf.find(address)[0] == INTRO


@pytest.mark.parametrize(("query", "page"), [("c++", "cpp"), ("c#", "csharp"), (".net", "dotnet"), ("r", "r")])
def test_names_with_signs_work_under_a_filter_and_are_highlighted(shelf, query, page):
    assert shelf.find(query, categories=["code"]) == [page]
    assert highlighted(shelf.search(query).hits[0]) == [query.upper()]


def test_repeated_categories_mean_any_and_a_parent_counts_a_page_once(shelf):
    results = shelf.search(categories=["animals/foxes", "animals/wild dogs"])
    assert results.total == 3
    assert counts(results.facets.categories) == {"animals": 3, "animals/foxes": 2, "animals/wild dogs": 2}
    assert counts(results.facets.types) == {"html": 2, "pdf": 1}
    assert counts(results.facets.languages) == {"en": 3}
    assert counts(shelf.search("otter").facets.sites) == {"docs.b.test": 2, "notb.test:8080": 1}
    assert counts(shelf.searcher.categories()) == counts(results.facets.categories) | {"code": 5}


def test_groups_hold_the_best_hits_of_each_category(shelf):
    groups = shelf.search("red fox", group=True).groups
    assert [(group.name, group.count, [hit.title for hit in group.hits]) for group in groups] == [
        ("animals", 2, ["Red fox", "Grey hunter"]),
        ("animals/foxes", 2, ["Red fox", "Grey hunter"]),
        ("animals/wild dogs", 1, ["Grey hunter"]),
    ]


def test_orders(shelf):
    assert shelf.find("red fox", order="newest") == ["grey", "red"]
    assert shelf.find(order="added", limit=2) == [OTHER, API]
    assert shelf.find()[-2:] == ["grey", "red"]


def test_an_unknown_category_is_not_found(shelf):
    with pytest.raises(NotFound, match="animals"):
        shelf.search("fox", categories=["plants"])


@pytest.mark.parametrize(
    "options", [{"q": "a" * 4001}, {"limit": -1}, {"limit": 1001}, {"offset": -1}, {"offset": 9995}]
)
def test_limits(shelf, options):
    with pytest.raises(InvalidInput):
        shelf.search(**options)


def test_a_limit_of_zero_gives_counts_only(shelf):
    results = shelf.search("fox", limit=0)
    assert (results.total, results.hits) == (2, [])


FRAGMENTS = [
    "fox",
    "the",
    " ",
    " ",
    " OR ",
    "-",
    "+",
    '"',
    "*",
    "site:",
    "title:",
    "category:",
    "lang:",
    "after:",
    "date:",
]
FRAGMENTS += ["2020", "..", "/", "東京", "c++", "\0", "\ud800", "\u0301", "İ", "ǅ", "\u00ad", "½"]


@given(st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=3), max_size=12).map("".join))
def test_no_typed_text_is_an_error(shelf, query):
    results = shelf.search(query, limit=100, explain=True)
    assert results.total == len(results.hits)
    assert all(0 <= start < end <= len(hit.snippet) for hit in results.hits for start, end in hit.highlights)
    assert all(shelf.search(suggestion) for suggestion in shelf.searcher.suggest(query))


@pytest.mark.parametrize("piece", ["w{} ", "fo{}* ", '"fox {}" ', "-x{} ", "a{} OR ", "東{}", "fox-{} ", "site:a/{} "])
def test_the_longest_queries_are_answered(shelf, piece):
    query = ("fox " + "".join(map(piece.format, range(2000))))[:4000]
    results = shelf.search(query, limit=100)
    assert results.total == len(results.hits)
