"""The index follows the store through crashes, damage and rebuilds."""

import random
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from indexer import index as index_module
from operations import jobs, runs
from operations.reindexing import reindex_request
from preprocessor.errors import Conflict
from store import indexes, pages
from tests.support.search import ENGINES, Shelf


@pytest.fixture(params=ENGINES)
def engine(request):
    return request.param


@pytest.fixture
def shelf(engine, tmp_path):
    return Shelf(tmp_path, engine)


def folders(tmp_path):
    return [path for path in (tmp_path / "data" / "index").iterdir() if path.is_dir()]


def foxes(numbers):
    return {f"p{number}": f"fox number{number}" for number in numbers}


def test_pages_stored_before_there_was_an_index_are_found(shelf, monkeypatch):
    monkeypatch.setattr(index_module, "BATCH_ROWS", 2)
    shelf.add(foxes(range(5)), indexed=False)
    assert shelf.collection.index.drain() == 2
    assert shelf.search("fox").total == 5


def test_changes_wait_in_the_outbox_until_drained(shelf, engine):
    shelf.add({"a": "fox", "b": "fox"})
    shelf.add({"a": "wolf"}, indexed=False)
    shelf.add({"a": "bear"}, indexed=False)
    index = shelf.collection.index
    assert (index.status().engine, index.status().lag) == (engine, 2)
    assert (index.drain(), index.drain(), index.status().lag) == (2, 0, 0)
    assert (shelf.find("fox"), shelf.find("wolf"), shelf.find("bear")) == (["b"], [], ["a"])


def test_a_removed_page_leaves_the_hits_at_once_and_then_the_counts(shelf):
    shelf.add({"a": "fox", "b": "fox"})
    with shelf.collection.database.write() as connection:
        pages.remove(connection, [shelf.ids["a"]])
    assert shelf.find("fox") == ["b"]
    shelf.collection.index.catch_up()
    assert shelf.search("fox").total == 1


def test_pages_that_only_train_are_not_indexed(shelf):
    shelf.add({"a": "fox"}, role="background")
    shelf.add({"b": "fox"}, role="hidden")
    assert shelf.search("fox").total == 0


def cut(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])


def flip(path):
    data = bytearray(path.read_bytes())
    data[len(data) // 3] ^= 0xFF
    path.write_bytes(data)


DAMAGE = {
    "folder deleted": lambda folder: shutil.rmtree(folder.parent),
    "all files emptied": lambda folder: [path.write_bytes(b"") for path in folder.iterdir()],
    "postings deleted": lambda folder: postings(folder).unlink(),
    "postings cut": lambda folder: cut(postings(folder)),
    "one byte changed": lambda folder: flip(postings(folder)),
    "contents cut": lambda folder: cut(next(iter([*folder.glob("*.toc"), folder / "meta.json"]))),
}


def postings(folder):
    return next(path for path in folder.iterdir() if path.suffix in (".pst", ".idx"))


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("first", ["search", "write"])
def test_a_damaged_index_builds_itself_again(engine, tmp_path, damage, first):
    Shelf(tmp_path, engine).add(foxes(range(20)))
    (damaged,) = folders(tmp_path)
    DAMAGE[damage](damaged)
    later = Shelf(tmp_path, "whoosh")
    if first == "write":
        later.add(foxes([0, 1]) | {"p2": "fox again"})
    assert later.search("fox").total == 20
    assert later.collection.index.status().engine == engine
    assert len(folders(tmp_path)) == 1
    assert not damaged.exists()


def test_a_running_searcher_survives_the_loss_of_the_folder(shelf, tmp_path):
    shelf.add(foxes(range(3)))
    assert shelf.search("fox").total == 3
    shutil.rmtree(tmp_path / "data" / "index")
    assert shelf.search("fox").total == 3
    shelf.add(foxes([3]))
    assert shelf.search("fox").total == 4


def test_a_fault_that_is_not_damage_is_raised_and_the_index_kept(shelf, tmp_path):
    shelf.add(foxes([1]))
    before = folders(tmp_path)
    with pytest.raises(ZeroDivisionError):
        shelf.collection.index.read(lambda connection, view: 1 / 0)
    assert folders(tmp_path) == before


def test_an_index_of_another_format_is_built_again(shelf, tmp_path, monkeypatch):
    shelf.add(foxes([1]))
    before = folders(tmp_path)
    monkeypatch.setattr(index_module, "FORMAT", index_module.FORMAT + 1)
    assert shelf.find("fox") == ["p1"]
    assert folders(tmp_path) != before


WRITER = """
import sys
from pathlib import Path
from indexer import index
from tests.support.search import Shelf
index.BATCH_ROWS = 4
live = Shelf(Path(sys.argv[1]), sys.argv[2]).collection.index
live.drain()
print(flush=True)
while True:
    live.catch_up()
    live.rebuild(sys.argv[2])
"""


def test_kill_9_at_any_moment_loses_and_doubles_nothing(shelf, engine, tmp_path, pytestconfig):
    moments = random.Random(0)
    for step in range(3):
        shelf.add(foxes(range(10 * step, 10 * step + 10)), indexed=False)
        command = [sys.executable, "-c", WRITER, tmp_path, engine]
        with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=pytestconfig.rootpath) as writer:
            assert writer.stdout.readline()
            time.sleep(moments.uniform(0, 0.3))
            writer.kill()
        shelf.collection.index.catch_up()
        assert sorted(shelf.find("fox")) == sorted(shelf.ids)


def test_searches_and_writes_go_on_during_a_move_to_another_engine(shelf, engine, tmp_path, monkeypatch):
    monkeypatch.setattr(index_module, "BATCH_ROWS", 10)
    shelf.add(foxes(range(60)))
    other = next(name for name in ENGINES if name != engine)
    mover = Shelf(tmp_path).collection

    def search_until(done):
        seen = 0
        while not done():
            total = shelf.search("fox").total
            assert total >= max(seen, 60)
            seen = total

    with ThreadPoolExecutor() as pool:
        move = pool.submit(runs.perform, mover, reindex_request(mover, other))
        searches = [pool.submit(search_until, move.done) for _ in range(2)]
        stored = 60
        while not move.done():
            shelf.add(foxes([stored]))
            stored += 1
            assert shelf.search("fox").total == stored
    assert [search.result() for search in searches] == [None, None]
    assert move.result().state == "finished"
    assert (shelf.collection.index.status().engine, shelf.search("fox").total) == (other, stored)
    assert [folder.name.partition("-")[0] for folder in folders(tmp_path)] == [other]


def test_a_cancelled_reindex_leaves_nothing_behind(shelf):
    shelf.add(foxes([1]))
    collection = shelf.collection
    job_id, run = runs.begin(collection, reindex_request(collection))
    jobs.cancel(collection, job_id)
    run.stopping.set()
    assert runs.finish(collection, job_id, run).state == "cancelled"
    shelf.add(foxes([2]))
    with collection.database.read() as connection:
        assert indexes.get(connection, "building") is None
    assert shelf.search("fox").total == 2


def test_of_two_reindexes_the_later_one_wins(shelf):
    shelf.add(foxes([1]))
    collection = shelf.collection
    earlier, later = (jobs.submit(collection, reindex_request(collection, name)).id for name in ENGINES)

    def overtake(_left):
        with collection.database.write(alone=True) as connection:
            indexes.start(connection, "building", ENGINES[1], index_module.FORMAT, later)

    with pytest.raises(Conflict):
        collection.index.rebuild(ENGINES[0], earlier, overtake)
    assert runs.finish(collection, later).state == "finished"
    assert (collection.index.status().engine, shelf.find("fox")) == (ENGINES[1], ["p1"])
