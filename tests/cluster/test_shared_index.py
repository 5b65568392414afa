"""One index, and processes that share no disk."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from indexer import index as index_module
from preprocessor.errors import Conflict
from store import indexes, pages
from tests.support.opensearch import call, delete_family, family_of


def live(shelf):
    with shelf.collection.database.read() as connection:
        return indexes.get(connection, "live")


def on_opensearch(shelf):
    """For each of the collection's indexes, whether it has the collection's alias."""
    family = family_of(live(shelf).name)
    return {name: family in each["aliases"] for name, each in call("GET", f"/{family}-*/_alias").items()}


@pytest.mark.postgresql
def test_machines_take_turns_so_each_change_is_indexed_once(shelf, machine, tmp_path, monkeypatch):
    monkeypatch.setattr(index_module, "BATCH_ROWS", 4)
    shelf.add({f"p{number}": f"fox number{number}" for number in range(30)}, indexed=False)

    def drain_all(each):
        index, done = each.collection.index, 0
        while index.status().lag:
            done += index.drain()
        return done

    with ThreadPoolExecutor() as pool:
        assert sum(pool.map(drain_all, [shelf, machine("two"), machine("three")])) == 30
    assert shelf.search("fox").total == 30
    assert not list(tmp_path.glob("*/data/index"))


@pytest.mark.postgresql
def test_a_stalled_writer_neither_undoes_a_change_nor_revives_a_page(shelf, machine, proxy, monkeypatch):
    shelf.add({"changed": "cub", "removed": "kit", "labelled": "pup"})
    [index] = on_opensearch(shelf)
    call("PUT", f"/{index}/_settings", {"index.gc_deletes": "0s"})  # as if the stall were long
    other = machine("two")
    other.ids = shelf.ids
    shelf.add({"changed": "fox one", "removed": "fox two", "labelled": "fox three"}, indexed=False)

    def overtake(request):
        if "_bulk" in request.path:
            proxy.intercept = lambda request: None
            monkeypatch.setattr(indexes, "STALL_SECONDS", 60)
            with other.collection.database.write() as connection:
                pages.remove(connection, [shelf.ids["removed"]])
            other.add({"changed": "wolf"})
            other.label("foxes", ["labelled"])

    monkeypatch.setattr(indexes, "STALL_SECONDS", 1)
    proxy.intercept = overtake
    assert shelf.collection.index.drain() == 3
    assert (shelf.search("fox").total, shelf.search().total, shelf.find("wolf")) == (1, 2, ["changed"])
    assert shelf.find("fox", categories=["foxes"]) == ["labelled"]


@pytest.mark.postgresql
def test_a_private_page_is_not_counted_before_its_commit_is_noted(shelf, machine, proxy):
    shelf.add({"open": "merger"})
    visitor, totals = machine("two"), []
    shelf.add({"closed": "merger zanzibar"}, private=True, indexed=False)

    def search_around(request):
        if "_refresh" in request.path:
            totals.append(visitor.search("merger").total)
            answer = request.forward(request.body)
            totals.append(visitor.search("merger").total)
            return answer
        return None

    proxy.intercept = search_around
    shelf.collection.index.catch_up()
    assert totals == [1, 1]


@pytest.mark.postgresql
def test_a_rebuild_moves_the_alias_and_deletes_this_collections_old_index_only(shelf, machine, proxy):
    neighbour = machine("neighbour", database_url="")  # on SQLite
    neighbour.add({"a": "wolf"})
    shelf.add({"a": "fox"})
    before, others = on_opensearch(shelf), on_opensearch(neighbour)
    assert shelf.find("fox") == ["a"]

    machine("two").collection.index.rebuild("opensearch", step=lambda left: before.update(on_opensearch(shelf)))
    old, new = before
    assert (before, on_opensearch(shelf)) == ({old: True, new: False}, {new: True})
    assert shelf.find("fox") == ["a"]

    shelf.collection.index.rebuild("tantivy")
    assert (on_opensearch(shelf), shelf.find("fox")) == ({}, ["a"])
    assert on_opensearch(neighbour) == others


@pytest.mark.parametrize("first", ["search", "write"])
def test_a_deleted_index_builds_itself_again(shelf, first):
    shelf.add({"a": "fox one", "b": "fox two"})
    assert shelf.search("fox").total == 2
    delete_family(live(shelf).name)
    if first == "write":
        shelf.add({"b": "fox again"})
    assert shelf.search("fox").total == 2
    assert list(on_opensearch(shelf).values()) == [True]


@pytest.mark.postgresql
def test_an_embedded_index_in_another_folder_is_left_alone(machine, tmp_path):
    owner, stranger = machine("one", "tantivy"), machine("two", "tantivy")
    owner.add({"a": "fox"})
    before = live(owner).name
    with pytest.raises(Conflict, match="not in this data folder"):
        stranger.search("fox")
    with pytest.raises(Conflict, match="not in this data folder"):
        stranger.add({"b": "fox too"})
    owner.collection.index.catch_up()
    assert (live(owner).name, owner.search("fox").total) == (before, 2)

    shutil.rmtree(tmp_path / "one")
    stranger.collection.index.rebuild("tantivy")
    assert stranger.search("fox").total == 2
