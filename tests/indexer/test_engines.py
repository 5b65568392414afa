"""The contract of an engine. Each is compared with a plain model of the query tree, and so with the others."""

import secrets
import tempfile
from collections import Counter
from contextlib import contextmanager
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from indexer.engine import ADAPTERS, COUNTED_SITES, FIELDS, K1, TEXT_FIELDS, B, Document, Search, open_engine
from indexer.query import EVERYTHING, And, Bonus, Boost, Days, Ids, Not, Or, Phrase, Prefix, Term
from indexer.settings import IndexSettings
from tests.support.opensearch import delete_family, opensearch_url

pytestmark = pytest.mark.parametrize("name", ADAPTERS)

terms = st.sampled_from(["a", "ab", "b", "c++", ".net", "é", "東", "𠀀", "site:x/y?z=(1)"])
ids = st.sampled_from([*range(1, 16), 2**39])
documents = st.builds(
    Document,
    id=ids,
    day=st.sampled_from([1, 2, 3, 3_652_059]),
    site=st.sampled_from(["", "a.test", "b.test:81"]),
    group=st.sampled_from(["en/html/", "en/html/1,2", "/pdf/2"]),
    terms=st.fixed_dictionaries({field: st.lists(terms, max_size=6) for field in FIELDS}),
)
writes = st.lists(
    st.tuples(st.sets(ids, max_size=3), st.lists(documents, max_size=6, unique_by=lambda each: each.id)), max_size=8
)
scorable = st.builds(Term, st.sampled_from(TEXT_FIELDS), terms) | st.builds(
    Phrase, st.sampled_from(TEXT_FIELDS), st.lists(terms, min_size=2, max_size=3).map(tuple)
)
queries = st.recursive(
    scorable
    | st.builds(Term, st.sampled_from(["words", "marks"]), terms)
    | st.builds(Prefix, st.sampled_from(FIELDS), st.sampled_from(["a", "c+", ".", "site:x/y?", "東", "z"]))
    | st.builds(Days, st.integers(1, 3), st.sampled_from([0, 1, 2, 3_652_059]))
    | st.builds(Ids, st.lists(ids, max_size=3).map(tuple)),
    lambda inner: (
        st.builds(Not, inner)
        | st.builds(And, st.lists(inner, max_size=3).map(tuple))
        | st.builds(Or, st.lists(inner, max_size=3).map(tuple))
    ),
    max_leaves=6,
)


def occurrences(query, document):
    wanted = list(query.terms) if isinstance(query, Phrase) else [query.text]
    text = document.terms[query.field]
    return sum(text[at : at + len(wanted)] == wanted for at in range(len(text)))


def matches(query, document):
    match query:
        case Term() | Phrase():
            return occurrences(query, document) > 0
        case Prefix(field, text):
            return any(term.startswith(text) for term in document.terms[field])
        case Days(first, last):
            return first <= document.day <= last
        case Ids(wanted):
            return document.id in wanted
        case And(parts):
            return all(matches(part, document) for part in parts)
        case Or(parts):
            return any(matches(part, document) for part in parts)
        case Not(part):
            return not matches(part, document)


@contextmanager
def new_engine(name, folder):
    url = opensearch_url() if name == "opensearch" else None
    index = f"{name}-{secrets.token_hex(6)}-1"
    engine = open_engine(name, Path(folder) / index, IndexSettings(opensearch_url=url))
    engine.create()
    try:
        yield engine
    finally:
        if url:
            delete_family(index)


@pytest.fixture
def engine(name, tmp_path):
    with new_engine(name, tmp_path) as made:
        yield made


def document(page_id, body="a", site="a.test"):
    text = body.split()
    return Document(page_id, 1, site, "en/html/", {field: [] for field in FIELDS} | {"body": text, "words": [*{*text}]})


def every_id(snapshot, query=EVERYTHING):
    return sorted(page_id for page_id, _ in snapshot.search(Search(query, limit=10_000)).hits)


@settings(max_examples=20)
@given(writes, st.lists(queries, min_size=8, max_size=16))
def test_matches_counts_and_orders_after_any_writes(name, writes, queries):
    with tempfile.TemporaryDirectory() as folder, new_engine(name, folder) as engine:
        held = {}
        for removed, added in writes:
            engine.write(removed | {each.id for each in added}, added)
            held = {key: each for key, each in held.items() if key not in removed} | {each.id: each for each in added}
        snapshot = engine.snapshot()
        assert engine.is_sound()
        assert snapshot.counts(queries) == [sum(matches(query, each) for each in held.values()) for query in queries]
        for query in queries:
            expected = [each for each in held.values() if matches(query, each)]
            found = snapshot.search(Search(query, limit=50, counted=True))
            assert [page_id for page_id, _ in found.hits] == sorted(each.id for each in expected)
            assert found.groups == Counter(each.group for each in expected)
            assert found.sites == Counter(each.site for each in expected)
            for order, key in (("id", lambda each: each.id), ("recency", lambda each: (each.day, each.id))):
                first = [(each.id, 0) for each in sorted(expected, key=key, reverse=True)[:3]]
                assert snapshot.search(Search(query, limit=3, order=order)).hits == first


@settings(max_examples=20)
@given(
    st.lists(documents, min_size=1, max_size=10, unique_by=lambda each: each.id),
    st.lists(st.builds(Boost, scorable, st.floats(0.5, 5)) | st.builds(Bonus, queries, st.floats(0.5, 5)), max_size=8),
)
def test_scores_are_bm25_sums(name, added, scoring):
    def value(clause, each):
        if isinstance(clause, Bonus):
            return matches(clause.query, each)
        count, field = occurrences(clause.query, each), clause.query.field
        mean = sum(len(other.terms[field]) for other in added) / len(added)
        return count and count / (count + K1 * (1 - B + B * len(each.terms[field]) / mean))

    with tempfile.TemporaryDirectory() as folder, new_engine(name, folder) as engine:
        engine.write([], added)
        hits = engine.snapshot().search(Search(EVERYTHING, scoring, 50)).hits
    expected = {each.id: sum(clause.weight * value(clause, each) for clause in scoring) for each in added}
    assert dict(hits) == pytest.approx(expected, abs=1e-3)
    assert hits == sorted(hits, key=lambda hit: (-hit[1], hit[0]))


def test_ties_go_to_the_lowest_ids_wherever_they_were_written(engine):
    engine.write([], [document(page_id) for page_id in range(5000, 0, -1)])
    found = engine.snapshot().search(Search(EVERYTHING, [Boost(Term("body", "a"), 1)], 3, counted=True))
    assert [page_id for page_id, _ in found.hits] == [1, 2, 3]
    assert found.groups == {"en/html/": 5000}


def test_many_small_writes_merge_and_lose_nothing(engine, tmp_path):
    for step in range(1, 41):
        engine.write([step - 1], [document(step, "x y"), document(100 + step, f"y x n{step}")])
    snapshot = engine.snapshot()
    assert every_id(snapshot, Phrase("body", ("x", "y"))) == [40]
    assert every_id(snapshot, Phrase("body", ("y", "x"))) == list(range(101, 141))
    assert every_id(snapshot, Phrase("body", ("x", "n7"))) == [107]
    assert len(list(tmp_path.glob("*/*"))) < 100


def test_the_largest_sites_are_counted_exactly_across_segments(engine):
    for part in range(3):
        sites = [f"{part}-{number // 2}.test" for number in range(600)] + ["everywhere.test"]
        engine.write([], [document(1000 * part + number, site=site) for number, site in enumerate(sites, 1)])
    sites = engine.snapshot().search(Search(EVERYTHING, counted=True)).sites
    assert sites["everywhere.test"] == 3
    assert len(sites) >= COUNTED_SITES


def test_statistics(engine):
    engine.write([], [document(1, "cat cat car")])
    engine.write([], [document(2, "cat dog c++ .net 𠀀")])
    snapshot = engine.snapshot()
    assert snapshot.size == 2
    assert snapshot.frequencies("body", ["cat", "dog", "eel"]) == [2, 1, 0]
    assert snapshot.frequencies("words", ["dog", "cat"]) == [1, 2]
    assert snapshot.vocabulary("words", "ca") == {"car": 1, "cat": 2}
    assert snapshot.vocabulary("marks", "ca") == snapshot.vocabulary("words", "z") == {}
    assert snapshot.vocabulary("words", "c+") == {"c++": 1}
    assert snapshot.vocabulary("words", ".") == {".net": 1}
    assert snapshot.vocabulary("words", "𠀀") == {"𠀀": 1}


def test_a_snapshot_outlives_later_writes(engine):
    engine.write([], [document(1)])
    before = engine.snapshot()
    engine.write([1], [document(2)])
    assert every_id(before, Term("body", "a")) == ([1] if before.frozen else [2])
    assert every_id(engine.snapshot(), Term("body", "a")) == [2]


def test_a_write_whose_documents_fail_changes_nothing(engine):
    def failing():
        yield document(2)
        raise KeyboardInterrupt

    engine.write([], [document(1)])
    with pytest.raises(KeyboardInterrupt):
        engine.write([1], failing())
    engine.write([], [document(3)])
    assert every_id(engine.snapshot()) == [1, 3]
