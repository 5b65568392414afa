from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from classifier import apriori
from classifier.apriori import associations, frequent_sets, to_bits
from classifier.rules import matches

tables = st.builds(
    lambda seed, rows, columns, density: np.random.default_rng(seed).random((rows, columns)) < density,
    st.integers(0, 10**6),
    st.integers(1, 140),
    st.integers(1, 8),
    st.floats(0, 1),
)


def counted(levels):
    return {tuple(terms): count for level in levels for terms, count in zip(level.sets, level.counts, strict=True)}


def by_brute_force(table, minsup, max_length):
    sets = (terms for size in range(1, max_length + 1) for terms in combinations(range(table.shape[1]), size))
    counts = {terms: table[:, terms].all(axis=1).sum() for terms in sets}
    return {terms: count for terms, count in counts.items() if count / len(table) >= minsup}


@given(tables, st.sampled_from([0.01, 0.1, 0.3, 0.5, 1.0]), st.integers(1, 6))
def test_finds_exactly_the_frequent_sets(table, minsup, max_length):
    assert counted(frequent_sets(csr_array(table), minsup, max_length)) == by_brute_force(table, minsup, max_length)


@pytest.mark.parametrize("limit", [12, 50, 1000])
def test_the_result_does_not_depend_on_the_size_of_a_chunk(monkeypatch, limit):
    table = csr_array(np.random.default_rng(0).random((100, 10)) < np.linspace(0.4, 0.9, 10))
    in_one = counted(frequent_sets(table, 0.1, 5, limit))
    monkeypatch.setattr(apriori, "_CHUNK_WORDS", 6)
    assert counted(frequent_sets(table, 0.1, 5, limit)) == in_one


@given(tables, st.integers(1, 12))
def test_a_level_that_is_too_large_keeps_its_best_supported_sets(table, limit):
    every = by_brute_force(table, 0.05, 4)
    for level in frequent_sets(csr_array(table), 0.05, 4, max_sets=limit):
        alike = {
            terms: n for terms, n in every.items() if len(terms) == level.sets.shape[1] and n >= level.counts.min()
        }
        assert len(level.sets) <= limit
        assert counted([level]) == alike


def test_boilerplate_does_not_explode():
    levels = frequent_sets(csr_array(np.ones((50, 300))), 0.5, 10, max_sets=50_000)
    assert [len(level.sets) for level in levels] == [300, 44_850]


def test_rules_between_terms():
    table = csr_array([[1, 1, 0], [1, 1, 0], [1, 0, 0], [1, 0, 1]])
    assert list(associations(frequent_sets(table, 0.5, 3), 4, 0.6)) == [((1,), (0,), 0.5, 1.0)]


@given(tables)
def test_a_set_matches_the_pages_with_all_its_terms(table):
    sets = np.random.default_rng(0).integers(table.shape[1], size=(7, 3))
    assert (matches(to_bits(csr_array(table)), sets, len(table)).toarray() == table[:, sets].all(axis=2)).all()
