import pytest
from hypothesis import given
from hypothesis import strategies as st

from preprocessor.terms import stem, tokenize
from search_api.snippets import LENGTH, Highlighter


def marked(text, words, prefixes=(), language="en"):
    snippet, highlights = Highlighter(words, prefixes).snippet(text, language)
    for start, end in reversed(highlights):
        snippet = f"{snippet[:start]}[{snippet[start:end]}]{snippet[end:]}"
    return snippet


@pytest.mark.parametrize(
    ("text", "words", "expected"),
    [
        ("Foxes, a fox\nand a foxglove outfox", ["fox"], "[Foxes], a [fox] and a foxglove outfox"),
        ("She studies; I study", ["studied"], "She [studies]; I [study]"),
        ("hoping, hopping", ["hope"], "[hoping], hopping"),
        ("😀 İzmir CAFÉ cafe\u0301", ["cafe", "izmir"], "😀 [İzmir] [CAFÉ] [cafe\u0301]"),
        ("ASP.NET and C++, not C", [".net", "c++"], "ASP[.NET] and [C++], not C"),
        ("私は東京に住む", ["東京"], "私は[東京]に住む"),
        ("Die Straße", ["strasse"], "Die [Straße]"),
        ("nothing here", ["fox"], "nothing here"),
        ("", ["fox"], ""),
    ],
)
def test_highlights(text, words, expected):
    assert marked(text, words) == expected


def test_a_prefix_marks_whole_words():
    assert marked("configure, reconfigure", [], ["conf"]) == "[configure], reconfigure"


def test_the_passage_with_most_of_the_words_wins_however_late():
    text = "A fox, a fox, a fox. " + "Filler words. " * 3000 + "Then the red fox came. " + "More words. " * 50
    snippet = marked(text, ["red", "fox"])
    assert "Then the [red] [fox] came." in snippet
    assert snippet.startswith("…Filler") and not snippet.endswith(".…")


def test_only_a_snippet_cut_inside_a_sentence_ends_with_an_ellipsis():
    assert marked("A fox ran. " * 50, ["fox"]).endswith("[fox]…")
    assert marked("A fox. " * 50, ["fox"]).endswith(" A…")
    assert marked("Foxes. " * 50, ["fox"]).endswith("[Foxes].")


@given(st.lists(st.sampled_from(["fox", "Foxes", "föx", "outfox", "x" * 300, " ", " ", "\n", ". ", "東", "ß"])))
def test_a_word_that_the_text_has_is_highlighted_within_a_short_snippet(pieces):
    text = "".join(pieces)
    snippet, highlights = Highlighter(["fox"]).snippet(text, "en")
    assert len(snippet) <= LENGTH + 2
    assert bool(highlights) == ("fox" in stem(tokenize(text), "en"))
    assert all(stem(tokenize(snippet[start:end]), "en") == ["fox"] for start, end in highlights)
