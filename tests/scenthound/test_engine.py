import orjson
import pytest

from scenthound import ScenthoundError, SearchEngine
from tests.support.pages import html
from tests.support.search import Shelf, counts, names


@pytest.fixture
def shelf(tmp_path):
    shelf = Shelf(tmp_path)
    shelf.add({"red": html("Red fox", "a red fox in its den"), "grey": html("Grey fox", "a grey fox in its den")})
    shelf.label("animals", ["red"])
    return shelf


def test_it_answers_as_the_command_does(shelf, scenthound, tmp_path):
    with SearchEngine(tmp_path / "data") as engine:
        results = engine.search("fox", "animals")
        assert orjson.loads(orjson.dumps(results)) == scenthound.json("search", "fox", "--category", "animals")
        assert names(results.hits) == names(engine.search(category=["animals"]).hits) == ["red"]
        assert counts(engine.categories()) == {"animals": 1}
        assert engine.suggest("grey fo") == ["grey fox"]
        assert "in its den" in engine.page(results.hits[0].id).text
        assert names(engine.similar(results.hits[0].id)) == ["grey"]


def test_it_follows_changes_and_hides_private_pages(shelf, tmp_path, monkeypatch):
    monkeypatch.setenv("SCENTHOUND_DATA", str(tmp_path / "data"))
    with SearchEngine() as visitor, SearchEngine(operator=True) as operator:
        assert visitor.search("fox").total == 2
        shelf.add({"late": "a late fox"})
        shelf.add({"secret": "a secret fox"}, private=True)
        assert (visitor.search("fox").total, operator.search("fox").total) == (3, 4)
        with pytest.raises(ScenthoundError, match="no page"):
            visitor.page(shelf.ids["secret"])


def test_mistakes_are_named(shelf, tmp_path):
    with pytest.raises(ScenthoundError, match="no collection"):
        SearchEngine(tmp_path / "typo")
    assert not (tmp_path / "typo").exists()
    with SearchEngine(tmp_path / "data") as engine:
        for options, cause in (({"category": "plants"}, "plants"), ({"order": "oldest"}, "order")):
            with pytest.raises(ScenthoundError, match=cause):
                engine.search("fox", **options)
