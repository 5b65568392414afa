from hypothesis import given
from hypothesis import strategies as st

from indexer.engine import FIELDS, Document
from indexer.settings import IndexSettings
from indexer.whoosh_codec import MAX_SEGMENT_DOCUMENTS
from indexer.whoosh_engine import WhooshEngine
from indexer.whoosh_segments import MAX_MERGE_TERMS, MERGE_AT, SIZE_CLASSES, Extent, choose_merge


def test_whooshs_own_searcher_reads_the_index(tmp_path):
    from whoosh import index, query  # after the engine, which silences its warnings

    engine = WhooshEngine(tmp_path / "index", IndexSettings())
    engine.create()
    texts = ["red fox", "fox red red", "grey fox", "red fox gone"]
    empty = {field: [] for field in FIELDS}
    engine.write([], [Document(n, 1, "", "g", empty | {"body": text.split()}) for n, text in enumerate(texts)])
    engine.write([3], [])
    with index.open_dir(tmp_path / "index").searcher() as searcher:
        assert list(searcher.docs_for_query(query.Term("body", "red"))) == [0, 1]
        assert list(searcher.docs_for_query(query.Phrase("body", ["red", "fox"]))) == [0]


@given(st.lists(st.builds(Extent, st.integers(1, 4095), st.integers(0, 3000), st.integers(0, 9_000_000)), max_size=40))
def test_a_merge_fits_in_a_segment_and_in_memory(segments):
    chosen = [segments[position] for position in choose_merge(segments)]
    assert sum(each.documents for each in chosen) <= MAX_SEGMENT_DOCUMENTS
    assert len(chosen) == 1 or sum(each.terms for each in chosen) <= MAX_MERGE_TERMS
    assert len(chosen) != 1 or chosen[0].deleted > chosen[0].documents  # or merging would never end


@given(st.integers(1, 300), st.integers(10, 3000))
def test_merging_costs_each_page_a_few_rewrites_at_most(batch, words):
    segments, rewritten = [], 0
    for _ in range(300):
        segments.append(Extent(batch, 0, batch * words))
        while chosen := choose_merge(segments):
            pages = sum(segments[position].documents for position in chosen)
            segments = [each for position, each in enumerate(segments) if position not in chosen]
            segments.append(Extent(pages, 0, pages * words))
            rewritten += pages if pages * words > 2 * SIZE_CLASSES[0] else 0  # smaller ones cost next to nothing
    assert rewritten <= 300 * batch * 5
    small = [each for each in segments if each.documents < 2048 and each.terms < SIZE_CLASSES[-1]]
    assert len(small) < MERGE_AT * 6
