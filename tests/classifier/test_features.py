from zlib import crc32

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifier.evidence import url_shape
from classifier.features import extract, names_of
from classifier.hashing import hash_stems, hash_words
from classifier.matrix import join
from preprocessor.page import Page
from preprocessor.terms import stem
from preprocessor.zones import tokenize_zones

words = st.text("ab1é鸟", min_size=1, max_size=8)
pages = st.builds(
    lambda path, title, body, language: Page(
        f"http://a.test/{path}", title, body, tokenize_zones(path, title=title, body=body), language=language
    ),
    st.text(max_size=20),
    st.text(max_size=20),
    st.lists(words, max_size=30).map(" ".join),
    st.sampled_from(["", "en", "de", "xx"]),
)


@given(st.lists(st.lists(words, max_size=6), max_size=5))
def test_equal_words_and_no_others_have_equal_hashes(texts):
    found, flat = hash_words([" ".join(text) for text in texts]), [word for text in texts for word in text]
    assert np.diff(found.firsts).tolist() == [len(text) for text in texts]
    assert found.spell(np.arange(len(flat))) == [word.encode() for word in flat]
    assert len(set(flat)) == len(set(found.hashes)) == len(set(zip(flat, found.hashes, strict=True)))


@given(st.lists(st.text("abegins1é", min_size=1, max_size=12), max_size=30), st.sampled_from(["en", "de", "xx"]))
def test_a_stem_has_the_hash_that_stored_models_know_whether_or_not_it_is_remembered(text, language):
    expected = [crc32(each.encode()) % 2**28 for each in stem(text, language)]
    assert [hash_stems(hash_words(text), language).tolist() for _ in range(2)] == [expected] * 2


def test_numbers_are_blurred_within_each_text():
    blurred = hash_words(["cs537 2024", "", "19 a1b22", "7"], blur_numbers=True)
    assert blurred.spell(np.arange(5)) == [b"cs0", b"0", b"0", b"a0b0", b"0"]
    assert blurred.firsts.tolist() == [0, 2, 2, 4, 5]


@given(st.lists(pages, min_size=1, max_size=4))
def test_a_page_has_the_same_features_in_any_batch_and_each_has_a_name(batch):
    together, keys = join([extract(batch)], 1)
    apart, same_keys = join([extract([page]) for page in batch], 1)
    assert keys.tolist() == same_keys.tolist()
    assert np.allclose(together.toarray(), apart.toarray())
    assert set(keys[together[[0]].indices]) == names_of(batch[:1]).keys()


@pytest.mark.parametrize(
    ("one", "other"), [("/~ann/", "/~bob/index.html"), ("/cs/CS101/notes.html", "/ee/EE2/notes.html")]
)
def test_addresses_of_one_kind_share_their_shape(one, other):
    assert set(url_shape(one)) - set(url_shape(other)) <= {"name:"}
    assert len(set(url_shape(one)) - set(url_shape("/a_b.php?c=1"))) >= 4
