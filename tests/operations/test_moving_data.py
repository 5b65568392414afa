"""Import, export, forget, backup and restore, through the real command."""

import csv
import gzip
import io
import json
import os
import stat

import pytest

from operations.collection import Collection
from operations.forgetting import list_forgotten
from operations.settings import Settings
from search_api.searcher import Searcher, SearchRequest
from tests.support.pages import html, store_pages
from tests.support.site import page, tree


def write_lines(path, count=5, **extra):
    records = [
        {"url": f"http://site{n % 2}.test/{n}", "title": f"Title {n}", "text": f"otter word{n}"} | extra
        for n in range(count)
    ]
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def contents(scenthound):
    return [{name: value for name, value in record.items() if name != "id"} for record in scenthound.exported()]


def test_a_folder_gets_addresses_from_the_base_url(scenthound, tmp_path):
    (tmp_path / "site/sub").mkdir(parents=True)
    (tmp_path / "site/sub/a b.html").write_text(html("Otters", "<p>They swim.</p>"))
    scenthound("import", "site", "--base-url", "https://example.test/docs/")
    [record] = scenthound.exported()
    assert (record["url"], record["title"], record["text"]) == (
        "https://example.test/docs/sub/a%20b.html",
        "Otters",
        "They swim.",
    )
    assert scenthound.json("import", "site", "--base-url", "https://example.test/docs/")["unchanged"] == 1


def test_a_bad_record_is_skipped_and_a_cut_off_file_fails_with_its_pages_kept(scenthound, tmp_path):
    lines = write_lines(tmp_path / "pages.jsonl", 3)
    lines.write_text("{not json}\n" + lines.read_text())
    result = scenthound("import", lines)
    assert "Imported 3 pages, 1 unreadable" in result.stdout and "line 1" in result.stderr

    whole = gzip.compress(write_lines(tmp_path / "many.jsonl", 3000).read_bytes())
    (tmp_path / "cut.jsonl.gz").write_bytes(whole[: len(whole) // 2])
    [line] = [
        line for line in scenthound("import", "cut.jsonl.gz", status=1).stderr.splitlines() if "scenthound:" in line
    ]
    assert "cut.jsonl.gz" in line
    assert 1000 < scenthound.json("search", "otter")["total"] < 3000
    assert "no such file" in scenthound("import", "absent.warc", status=1).stderr


def test_background_pages_are_not_served_and_never_replace_a_page(scenthound, tmp_path):
    scenthound("import", write_lines(tmp_path / "few.jsonl", 2))
    scenthound("import", write_lines(tmp_path / "many.jsonl", 6), "--background")
    assert scenthound.json("search", "otter")["total"] == len(scenthound.exported()) == 2


def test_a_formula_stays_text_in_csv(scenthound, tmp_path):
    scenthound("import", write_lines(tmp_path / "pages.jsonl", 1, title="=1+1", text='@SUM("a",\nb)'))
    [row] = csv.DictReader(io.StringIO(scenthound("export", "--format", "csv").stdout.lstrip("\ufeff")))
    assert (row["title"], row["text"]) == ("'=1+1", '\'@SUM("a",\nb)')
    assert "no category 'birds'" in scenthound("export", "--category", "birds", status=1).stderr


def test_an_exported_warc_imports_to_the_same_pages(scenthound, site, tmp_path):
    web = site(tree(5) | {"/p1.html": '<meta charset="latin-1"><title>Caf\xe9</title>cr\xe8me'.encode("latin-1")})
    scenthound.crawl(web.url)
    scenthound("import", write_lines(tmp_path / "pages.jsonl", language="de", published="2020-02-03"))
    before = contents(scenthound)
    with (tmp_path / "all.warc.gz").open("wb") as file:
        assert scenthound.start("export", "--format", "warc", stdout=file).wait() == 0

    scenthound.env["SCENTHOUND_DATA"] = str(tmp_path / "second")
    scenthound("import", "all.warc.gz")
    assert contents(scenthound) == before
    assert len(before) == 10


def test_what_is_forgotten_stays_out_until_undone(scenthound, site, tmp_path):
    web = site(tree(3) | {"/p1.html": page("otter")})
    scenthound.crawl(web.url)
    lines = write_lines(tmp_path / "pages.jsonl")
    scenthound("import", lines)

    assert scenthound.json("forget", "WWW.Site0.test")["pages"] == 3
    assert scenthound.json("forget", f"{web.url}/p1.html#top")["pages"] == 1
    web.requests.clear()
    scenthound("import", lines)
    scenthound.crawl(web.url, "--refresh")
    assert "/p1.html" not in web.asked
    assert scenthound.json("search", "otter")["total"] == 2
    assert scenthound.json("why", "http://site0.test/0")["state"] == "forgotten"

    scenthound("forget", f"{web.url}/p1.html", "--undo")
    scenthound.crawl(web.url)
    assert scenthound.json("search", "otter")["total"] == 3
    scenthound("forget", "other.test", "--undo", status=1)


@pytest.fixture
def saved(scenthound, tmp_path):
    scenthound("import", write_lines(tmp_path / "pages.jsonl", 30))
    scenthound("backup", "saved")
    return tmp_path / "saved"


def test_restore_brings_everything_back(scenthound, site, saved, tmp_path):
    text = " ".join(f"word{number}" for number in range(80))
    web = site(tree(9))
    web.routes["/p1.html"] = page("twin", text=text, head='<link rel="canonical" href="/p2.html">')
    web.routes["/p2.html"] = page("twin", text=text)
    scenthound.crawl(web.url, "--max-pages", 5)
    scenthound("category", "add", "odd", *(f"http://site1.test/{number}" for number in (1, 3, 5)))
    scenthound("reindex", "--engine", "tantivy")

    def state():
        return scenthound.exported(), scenthound.json("search", "twin"), scenthound.json("category", "show", "odd")

    before = state()
    scenthound("backup", saved)
    assert stat.S_IMODE(saved.stat().st_mode) == 0o600
    assert "not empty" in scenthound("restore", saved, status=1).stderr

    scenthound.env["SCENTHOUND_DATA"] = str(tmp_path / "second")
    scenthound("restore", saved)
    assert state() == before
    assert before[1]["total"] == 1
    assert scenthound.json("status")["engine"] == "tantivy"
    scenthound.crawl(web.url)
    assert len(web.asked) == len(set(web.asked))


def test_backups_neither_overwrite_other_files_nor_restore_from_damaged_ones(scenthound, saved, tmp_path):
    assert "left alone" in scenthound("backup", "data/scenthound.db", status=1).stderr
    scenthound.env["SCENTHOUND_DATA"] = str(tmp_path / "second")
    assert "nothing to back up" in scenthound("backup", saved, status=1).stderr
    assert "not a Scenthound backup" in scenthound("restore", "pages.jsonl", status=1).stderr
    saved.write_bytes(saved.read_bytes()[: saved.stat().st_size // 2])
    assert "cut off or damaged" in scenthound("restore", saved, status=1).stderr
    assert scenthound.json("status")["pages"] == 0


def test_a_backup_goes_through_a_link_and_replaces_no_pipe(scenthound, saved, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    assert "left alone" in scenthound("backup", "pipe", status=1).stderr
    (tmp_path / "latest").symlink_to(saved)
    saved.write_bytes(b"")
    scenthound("backup", "latest")
    assert (tmp_path / "pipe").is_fifo() and (tmp_path / "latest").is_symlink() and saved.stat().st_size


def test_files_of_one_name_in_different_folders_are_all_kept(scenthound, tmp_path):
    for name in "abc":
        (tmp_path / name).mkdir()
        (tmp_path / name / "index.html").write_text(html(name, f"<p>First {name}</p>"))
    scenthound("import", "a", "b")
    scenthound("import", "c")
    (tmp_path / "b/index.html").write_text(html("b", "<p>Second b</p>"))
    scenthound("import", "b")
    texts = {record["url"]: record["text"] for record in scenthound.exported()}
    assert texts == {"index.html": "First a", "b/index.html": "Second b", "c/index.html": "First c"}


def test_forgetting_a_page_takes_its_other_spellings_and_names_its_other_copies(scenthound, collection):
    twin = html("Plan", "<p>" + " ".join(f"word{number}" for number in range(80)) + "</p>")
    store_pages(collection, dict.fromkeys(["http://a.test/plan", "http://a.test/plan/", "http://b.test/mirror"], twin))
    done = scenthound.json("forget", "http://a.test/plan")
    assert (done["pages"], done["copies"]) == (2, ["http://b.test/mirror"])
    scenthound("forget", "http://a.test/plan", "--undo")
    assert list_forgotten(collection) == []


def test_making_a_host_private_hides_the_pages_already_stored(collection):
    store_pages(collection, {"http://a.test/": html("Payroll"), "http://b.test/": html("Payroll office")})
    for public, total in ((False, 1), (True, 2)):
        reopened = Collection(Settings(data=collection.settings.data, logins={"a.test": {"public": public}}))
        assert Searcher(reopened).search(SearchRequest(q="payroll")).total == total
