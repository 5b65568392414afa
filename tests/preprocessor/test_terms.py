import pytest
from hypothesis import given
from hypothesis import strategies as st

from preprocessor.terms import fold, stem, token_at, token_spans, tokenize


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("C++, C#, ASP.NET and R.", "c++ c# asp .net and r"),
        ("example.net a+b #1", "example net a b 1"),
        ("pg_dump don't", "pg dump don t"),
        ("Café STRAßE Łódź ﬁn", "cafe strasse lodz fin"),
        ("東京でPython", "東 京 で python"),
        ("हिन्दी भाषा", "हिन्दी भाषा"),
    ],
)
def test_tokens(text, tokens):
    assert tokenize(text) == tokens.split()


@given(
    st.lists(st.sampled_from(["Fox", "é", "C++", "c#", " .NET ", "東", "9", " ", "-", "_", ". ", "\n"])).map("".join)
)
def test_every_way_to_read_a_text_gives_the_same_tokens(text):
    folded = fold(text)
    assert [token for _, _, token in token_spans(text)] == tokenize(text)
    assert all(token_at(folded, start) in (token, "") for start, _, token in token_spans(folded))


def test_no_token_starts_inside_a_word():
    assert [token_at("outfox fox", start) for start in (0, 3, 7)] == ["outfox", "", "fox"]


def test_stems_follow_the_language():
    assert [stem(["foxes", "hauser"], language) for language in ("", "de", "zz")] == [
        ["fox", "hauser"],
        ["fox", "haus"],
        ["foxes", "hauser"],
    ]
