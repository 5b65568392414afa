import os
import pty
import socket

import pytest

from operations import categories, review
from preprocessor.errors import Conflict, InvalidInput, NotFound
from store import pages
from tests.support.pages import store_pages
from tests.support.site import redirect
from tests.support.topics import Writer, birds_among_others, f1, scores_in, teach


def test_add_show_rename_search_and_remove(scenthound, collection):
    birds, _ = birds_among_others(collection)
    assert "from 8 examples" in scenthound("category", "add", "science/birds", *birds[:8]).stdout
    shown = scenthound("category", "show", "Science/Birds").stdout
    assert "-> [science/birds]" in shown
    assert sum(word in shown for word in Writer().vocabulary("birds")) >= 5
    scenthound("category", "rename", "science", "nature")
    (listed,) = scenthound.json("category", "list")
    found = scenthound.json("search", "", "--category", "nature", "--limit", 100)
    assert (listed["name"], listed["size"]) == ("nature/birds", found["total"])
    assert f1([hit["url"] for hit in found["hits"]], birds) >= 0.9
    scenthound("category", "remove", "nature/birds")
    assert "no category" in scenthound("category", "show", "nature/birds", status=1).stderr


def test_examples_are_fetched_once_and_dead_ones_are_skipped(scenthound, collection, site):
    writer = Writer()
    birds, ids = birds_among_others(collection, writer=writer)
    routes = {f"/{number}": page for number, page in enumerate(writer.pages(2, "birds").values())}
    scenthound.env["SCENTHOUND_DELAY"] = "0"
    served = site(routes | {"/moved": redirect("/1")})
    base = served.url
    added = scenthound("category", "add", "birds", *birds[:5], f"{base}/0", f"{base}/moved", f"{base}/gone")
    assert f"Skipped {base}/gone" in added.stderr
    asked = len(served.requests)
    shown = teach(collection, "birds", [f"{base}/0"])
    assert len(served.requests) == asked
    assert {each.url for each in shown.given if not each.problem} == {*birds[:5], f"{base}/0", f"{base}/1"}
    assert f1(scores_in(collection, "birds", ids), birds) >= 0.9


def test_it_fails_when_no_example_can_be_read(scenthound):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        failed = scenthound("category", "add", "birds", f"http://127.0.0.1:{closed.getsockname()[1]}/", status=1)
    assert "No example of birds could be read" in failed.stderr
    assert scenthound.json("category", "list") == []


def test_a_list_of_addresses_is_not_taken_for_an_example(scenthound, tmp_path):
    (tmp_path / "birds.txt").write_text("url\r\nhttp://a.test/wren\r\nHTTP://a.test/owl\r\n")
    assert "--from birds.txt" in scenthound("category", "add", "birds", "birds.txt", status=1).stderr
    assert scenthound.json("category", "list") == []


def test_files_train_but_are_never_served_and_a_held_page_is_recognised(scenthound, collection, tmp_path):
    writer = Writer()
    birds, ids = birds_among_others(collection, writer=writer)
    held = writer.pages(1, "birds")
    store_pages(collection, held)
    for number, page in enumerate([*writer.pages(7, "birds").values(), *held.values()]):
        (tmp_path / "saved" / str(number)).mkdir(parents=True)
        (tmp_path / "saved" / str(number) / "index.html").write_text(page)
    shown = scenthound.json("category", "add", "birds", "saved")
    assert shown["examples"] == 8
    assert held.keys() <= {each["url"] for each in shown["given"]}
    assert not any("url" in reason["text"] for reason in shown["features"])
    assert f1(scores_in(collection, "birds", ids), birds) >= 0.9
    assert len(scenthound.exported()) == len(ids) + 1
    categories.remove_category(collection, "birds")
    with collection.database.read() as connection:
        assert pages.ids_of(connection, [each["url"] for each in shown["given"]]).keys() == held.keys()


def test_classify_gives_scores_and_reasons_and_stores_nothing(scenthound, collection, tmp_path):
    writer = Writer()
    birds, ids = birds_among_others(collection, writer=writer)
    teach(collection, "birds", birds[:8])
    teach(collection, "cars", list(ids)[30:38])
    (tmp_path / "new.html").write_text(*writer.pages(1, "birds").values())
    first, second = scenthound.json("classify", "new.html")["categories"]
    assert (first["name"], first["member"], second["member"]) == ("birds", True, False)
    assert first["features"][0]["text"].split()[-1] in writer.vocabulary("birds")
    assert first["rules"]
    assert "birds: 1.00 (yes, as you said)" in scenthound("classify", birds[0]).stdout
    with collection.database.read() as connection:
        assert pages.count(connection) == len(ids)


def test_review_by_script_outranks_the_model_and_retrains(scenthound, collection):
    birds, ids = birds_among_others(collection)
    teach(collection, "birds", birds[:5])
    asked = [question["url"] for question in scenthound.json("category", "review", "birds", "--limit", 3)]
    assert len(set(asked) - set(birds[:5])) == 3
    car = list(ids)[40]
    piped = scenthound("category", "review", "birds", input=f"\ufeffN\r\ns\r\nyes {car}\r\n")
    assert "2 answers" in piped.stdout
    found = scores_in(collection, "birds", ids)
    assert (found[car], asked[0] in found) == (1, False)
    assert not {car, asked[0]} & {question.url for question in review.list_questions(collection, "birds", 100)}
    assert scenthound.json("category", "review", "birds", "--no", car)["answers"] == 2
    assert car not in scores_in(collection, "birds", ids)


def test_review_on_a_terminal(scenthound, collection):
    birds, _ = birds_among_others(collection)
    teach(collection, "birds", birds[:5])
    first, second, third = (question.url for question in review.list_questions(collection, "birds", 3))
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"what\ny\n\nn\nq\n")
    out, err = scenthound.start("category", "review", "birds", stdin=terminal).communicate(timeout=120)
    os.close(keyboard), os.close(terminal)
    assert second in err
    assert "2 answers" in out
    given = categories.show_category(collection, "birds").given
    assert {each.url: each.wanted for each in given if each.answer} == {first: True, third: False}


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (("add", "birds"), 2, "at least one example"),
        (("add", "birds", "missing.html"), 1, "neither a file"),
        (("add", "birds", "ftp://one.test/"), 1, "not an http"),
        (("review", "birds"), 1, "no category"),
    ],
)
def test_bad_commands_name_the_cause(scenthound, arguments, status, cause):
    assert cause in scenthound("category", *arguments, status=status).stderr


@pytest.mark.parametrize("name", ["", " / ", "a//b", "a/../b", "a\0b", 'a"b', "x" * 101, "\udc80"])
def test_bad_names_are_refused(collection, name):
    with pytest.raises(InvalidInput):
        categories.add_category(collection, name, ["http://one.test/"])


def test_names_and_examples_are_kept_in_order(collection):
    for name in ("Nature/birds", "nature/fish", "fish"):
        categories.add_category(collection, name, ["http://one.test/a", "http://one.test/b#part"])
    with pytest.raises(Conflict):
        categories.rename_category(collection, "fish", "NATURE/FISH")
    assert [found.name for found in categories.list_categories(collection)] == ["Nature/birds", "Nature/fish", "fish"]
    categories.remove_examples(collection, "fish", ["http://one.test/b"])
    with pytest.raises(Conflict):
        categories.remove_examples(collection, "fish", ["http://one.test/a"])
    with pytest.raises(NotFound):
        review.save_answers(collection, "fish", {"http://one.test/unknown": True})


def test_a_loosely_typed_name_is_found_again(scenthound, tmp_path):
    (tmp_path / "owl.html").write_text("<title>Owl</title>It hunts at night.")
    assert scenthound.json("category", "add", "science / birds", "owl.html")["name"] == "science/birds"
