import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from sqlalchemy import event, select

from store import copies, pages
from store.tables.pages import pages as table
from tests.support.pages import html, store_pages

pytestmark = pytest.mark.both_databases
A, B, C = (f"http://site.test/{name}" for name in "abc")


def words(stem, count=120):
    return " ".join(f"{stem}{number}" for number in range(count))


TEXT = words("word")


def page(body=TEXT, title="Title", canonical=""):
    return html(title, f"<p>{body}", f'<link rel=canonical href="{canonical}">' if canonical else "")


def folded(collection):
    """{copy: original}"""
    with collection.database.read() as connection:
        rows = {row.id: row for row in connection.execute(select(table.c["id", "url", "copy_of"]))}
    return {row.url: rows[row.copy_of].url for row in rows.values() if row.copy_of}


FOLDED = {
    "exact": ({A: page(), B: page(), C: page()}, {B: A, C: A}),
    "near": ({A: page(f"{TEXT} visitor 17"), B: page(f"Monday {TEXT} visitor 18")}, {B: A}),
    "canonical wins": ({A: page(f"{TEXT} {words('print', 40)}", "Print", B), B: page()}, {A: B}),
    "trailing slash, short": ({A: page("Hello"), f"{A}/": page("Hello")}, {f"{A}/": A}),
    "www": ({A: page(), "https://www.site.test/a": page(f"{TEXT} {words('ad', 30)}")}, {"https://www.site.test/a": A}),
}
DISTINCT = {
    "nearly empty": {A: page("Not here"), B: page("Not here")},
    "names": {A: page(f"<h1>floor</h1>{TEXT}"), B: page(f"<h1>ceil</h1>{TEXT}")},
    "numbered pages": {f"{A}?page={n}": page(f"{TEXT} page {n}", canonical=A) for n in (2, 3)},
    "list points at its first page": {A: page(), f"{A}?p=2": page(words("item"), canonical=A)},
    "all point home": {"http://site.test/": page(), A: page(f"{TEXT} {words('own', 40)}", canonical="/")},
}


def store(collection, documents, together):
    for batch in [documents] if together else [dict([item]) for item in documents.items()]:
        store_pages(collection, batch)


@pytest.mark.parametrize("together", [True, False])
@pytest.mark.parametrize("case", FOLDED)
def test_copies_fold(collection, case, together):
    store(collection, FOLDED[case][0], together)
    assert folded(collection) == FOLDED[case][1]


@pytest.mark.parametrize("case", DISTINCT)
def test_distinct_pages_do_not(collection, case):
    store_pages(collection, DISTINCT[case])
    assert folded(collection) == {}


@pytest.mark.parametrize("options", [{"private": True}, {"role": "background"}, {"role": "hidden"}])
def test_only_served_pages_of_one_audience_fold(collection, options):
    store_pages(collection, {A: page()}, **options)
    store_pages(collection, {B: page()})
    assert folded(collection) == {}


def test_changed_or_removed_original_hands_over(collection):
    ids = store_pages(collection, dict.fromkeys([A, B, C], page()))
    store_pages(collection, {A: page(words("new"))})
    assert folded(collection) == {C: B}
    with collection.database.write() as connection:
        pages.remove(connection, [ids[B]])
    assert folded(collection) == {}


def test_affected_pages_are_returned(collection):
    a, b, c = store_pages(collection, dict.fromkeys([A, B, C], page())).values()
    with collection.database.write() as connection:
        assert copies.release(connection, [c]) == [a]
        assert copies.fold(connection, [c]) == {a, c}
        assert copies.release(connection, [a]) == [b, c]


@pytest.mark.parametrize(("shared_title", "most"), [(False, 1), (True, 3)])
def test_a_batch_costs_a_few_queries(collection, shared_title, most):
    documents = {f"{A}{n}": page(words(f"w{n}x", 20), "Title" if shared_title else n) for n in range(1000)}
    ids = list(store_pages(collection, documents).values())
    statements = []
    with collection.database.write() as connection:
        event.listen(connection, "before_cursor_execute", lambda *arguments: statements.append(arguments[2]))
        copies.fold(connection, ids[-100:])
        assert len(statements) <= most
    assert folded(collection) == {}


@settings(max_examples=30, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.dictionaries(st.integers(0, 5), st.sampled_from(["x", "y", None]), min_size=1), max_size=6))
def test_any_history_leaves_one_original_for_each_text(collection, history):
    held = {}
    with collection.database.write() as connection:
        pages.remove(connection, connection.scalars(select(table.c.id)).all())
    for step in history:
        changes = {f"{A}{number}": text for number, text in step.items()}
        with collection.database.write() as connection:
            pages.remove(connection, pages.ids_of(connection, [url for url in changes if not changes[url]]).values())
        store_pages(collection, {url: page(words(text)) for url, text in changes.items() if text})
        held = {url: text for url, text in (held | changes).items() if text}
        groups = folded(collection)
        assert sorted(text for url, text in held.items() if url not in groups) == sorted(set(held.values()))
        assert all(held[copy] == held[original] and original not in groups for copy, original in groups.items())
