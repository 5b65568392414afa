"""Some of the searcher's own tests again, on PostgreSQL and OpenSearch."""

import pytest

from operations import thesaurus
from tests.search_api.test_searcher import (  # noqa: F401
    test_a_categorys_rules_favour_related_terms_and_keep_the_count,
    test_completions_lead_to_pages,
    test_copies_fold_into_one_hit_with_their_words_and_categories,
    test_links_give_authority_and_words,
    test_private_pages_exist_for_operators_only,
    test_the_thesaurus_rewrites_a_query_and_typed_words_rank_first,
)
from tests.support.search import counts, names

pytestmark = pytest.mark.postgresql


def test_several_shards_rank_as_one_does(machine, proxy):
    def ranking(shelf):
        results = shelf.search("red fox", limit=30)
        return {hit.id: hit.score for hit in results.hits}, counts(results.facets.sites)

    shelf = machine("one", opensearch_url=proxy.url)
    shelf.add({f"p{n}": f"{'fox ' * (n % 5 + 1)} {'red ' * (n % 3)} {f'word{n} ' * n}" for n in range(30)})
    scores, sites = ranking(shelf)
    sharded = machine("two", opensearch_shards=3)
    sharded.collection.index.rebuild("opensearch")
    assert ranking(sharded) == (pytest.approx(scores, abs=1e-3), sites)
    assert sharded.search("wrod17 fxo").did_you_mean == "wrod17 fox"


def test_similar_pages_the_longest_query_and_the_deepest_page(shelf):
    shelf.add({"a": "w1 w2 fox den", "b": "w1 fox den", "c": "tax"})
    assert names(shelf.searcher.similar(shelf.ids["a"]))[0] == "b"
    assert shelf.find(" ".join(f"w{number}" for number in range(800))) == ["a", "b"]
    assert shelf.search("fox", offset=9990, limit=10).total == 2


def test_single_thesaurus_entries(shelf):
    shelf.add({"a": "automobile"})
    thesaurus.add_entries(shelf.collection, "car, automobile")
    assert shelf.find("car") == ["a"]
    assert len(thesaurus.list_entries(shelf.collection, "ca")) == 1
    thesaurus.remove_entry(shelf.collection, "car", "automobile")
    assert shelf.find("car") == []
