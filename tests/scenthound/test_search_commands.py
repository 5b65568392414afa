import json
import subprocess
import sys
from importlib.metadata import version
from operator import itemgetter

import pytest

from operations.status import TANTIVY_FROM_PAGES
from tests.support.pages import html
from tests.support.search import Shelf


@pytest.fixture
def shelf(tmp_path):
    shelf = Shelf(tmp_path)
    shelf.add({"red": html("Red \x1b[2J fox", "a red fox"), "grey": html("Grey fox", "a grey fox")})
    shelf.label("animals", ["red"])
    return shelf


def test_search_prints_hits_as_plain_text(shelf, scenthound):
    out = scenthound("search", "fox", "--explain").stdout
    assert "2 results: animals 1" in out and "https://a.test/grey" in out and " + title " in out
    assert "\x1b" not in out


def test_search_as_json_takes_loose_words_and_finds_what_was_left_unindexed(shelf, scenthound):
    shelf.add({"late": "a late fox"}, indexed=False)
    answer = scenthound.json("search", "fox", "-grey", "--limit", "1")
    assert (answer["total"], answer["facets"]["categories"]) == (2, [{"name": "animals", "count": 1}])
    (hit,) = answer["hits"]
    assert (hit["snippet"], hit["highlights"]) == ("a red fox", [[6, 9]])
    assert hit["categories"] == [{"name": "animals", "score": 0.9}]


def test_bad_input_gets_one_line(shelf, scenthound):
    assert "no category 'plants'" in scenthound("search", "fox", "--category", "plants", status=1).stderr
    assert "--limt" in scenthound("search", "fox", "--limt", "3", status=2).stderr
    assert "does not exist" in scenthound("thesaurus", "load", "missing.txt", status=1).stderr


@pytest.mark.parametrize("command", ["import", "backup", "restore", "thesaurus load"])
def test_an_empty_path_is_not_the_current_folder(scenthound, command):
    assert "the path is empty" in scenthound(*command.split(), "", status=2).stderr


def test_a_large_collection_on_whoosh_is_told_how_to_move(scenthound, site, tmp_path):
    notes = (json.dumps({"url": f"https://a.test/{n}", "text": f"note {n}"}) for n in range(TANTIVY_FROM_PAGES - 1))
    (tmp_path / "notes.jsonl").write_text("\n".join(notes))
    assert "reindex" not in scenthound("import", "notes.jsonl").stdout
    summary = scenthound("crawl", site({"/": html("One more", "page")}).url, "--delay", 0).stdout
    (advice,) = scenthound.json("status")["advice"]
    assert advice in summary and advice in scenthound("status").stdout
    scenthound(*advice.partition(": scenthound ")[2].split())
    assert itemgetter("engine", "advice")(scenthound.json("status")) == ("tantivy", [])


def test_searching_the_wrong_folder_says_so(scenthound, tmp_path):
    assert f"no pages in {tmp_path / 'data'}" in scenthound("search", "fox").stderr
    assert scenthound("--version").stdout == f"scenthound {version('scenthound')}\n"


def test_reindex_moves_the_collection(shelf, scenthound):
    assert scenthound.json("reindex", "--engine", "tantivy") == {"engine": "tantivy", "pages": 2}
    assert shelf.collection.index.status().engine == "tantivy"
    assert shelf.find("fox", categories=["animals"]) == ["red"]


def test_thesaurus(shelf, scenthound, tmp_path):
    (tmp_path / "synonyms.txt").write_text("gray, grey\n")
    scenthound("thesaurus", "load", "synonyms.txt")
    assert scenthound.json("thesaurus", "show", "Gray") == [{"term": "grey", "relation": "synonym"}]
    assert "Related terms: grey (synonym)" in scenthound("search", "gray").stdout
    assert scenthound.json("thesaurus", "clear") == {"terms": 0}
    assert shelf.find("gray") == []


def test_search_loads_no_heavy_library(shelf, tmp_path):
    command = [sys.executable, "-X", "importtime", "-m", "scenthound", "search", "fox"]
    run = subprocess.run(command, env={"SCENTHOUND_DATA": str(tmp_path / "data")}, capture_output=True, text=True)
    loaded = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "whoosh" in loaded
    assert not loaded & {"scrapy", "sklearn", "scipy", "fastapi", "alembic", "tantivy"}
