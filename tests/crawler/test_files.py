import gzip
import io
import json
import os
import zlib
from datetime import date

import brotli
import pytest
import zstandard
from hypothesis import given
from hypothesis import strategies as st
from warcio import ArchiveIterator

from crawler.files import read_path
from crawler.folders import read_files
from crawler.warc_writer import write_warc
from preprocessor.errors import InvalidInput, NotFound, Unreadable
from preprocessor.limits import MAX_BODY_BYTES
from preprocessor.page import Source
from preprocessor.parse import parse
from tests.support.pdf import pdf

PAGE = b"<html><p>Some words"
SOURCES = [
    Source("http://site.test/a", PAGE, {"content-type": "text/html", "etag": '"é"'}),
    Source("notes/50% café.txt", b"WARC/1.0\r\n\r\n", {"content-type": "text/plain"}, "Two\nlines, 100%"),
    Source("http://site.test/b", pdf(["words"])),
]


def record(url, body=PAGE, head="Content-Type: text/html", status=200, kind="response"):
    block = f"HTTP/1.1 {status} X\r\n{head}\r\n\r\n".encode() + body
    fields = f"WARC/1.1\r\nWARC-Type: {kind}\r\nWARC-Target-URI: {url}\r\nContent-Length: {len(block)}\r\n\r\n"
    return fields.encode() + block + b"\r\n\r\n"


def line(number, **fields):
    return json.dumps(
        {"url": f"http://site.test/{number}", "title": "Café", "text": "déjà vu"} | fields, ensure_ascii=False
    )


def read(folder, data, name="input"):
    """What was yielded, and the message of the error that ended the reading."""
    (folder / name).write_bytes(data)
    found = []
    try:
        found.extend(read_path(folder / name))
    except InvalidInput as error:
        return found, str(error)
    return found, None


def written(sources):
    stream = io.BytesIO()
    write_warc(stream, [(source, 86400.0) for source in sources])
    return stream.getvalue()


def test_folder(tmp_path):
    (tmp_path / "sub").mkdir()
    files = {"b c.HTML": PAGE, "a.txt.gz": gzip.compress(b"words"), "sub/p.php?id=1": PAGE, "sub/d.pdf": pdf(["a"])}
    for name, body in (files | {".hidden.html": PAGE, "style.css": b"p {}", "logo.png": b"\x89PNG\0\0\0"}).items():
        (tmp_path / name).write_bytes(body)
    (tmp_path / "sub/loop").symlink_to(tmp_path)
    assert [(page.url, parse(page).type) for page in read_files(tmp_path)] == [
        ("a.txt", "text"),
        ("b c.HTML", "html"),
        ("sub/d.pdf", "pdf"),
        ("sub/p.php?id=1", "html"),
    ]
    assert [page.url for page in read_path(tmp_path, "site.test/docs")] == [
        f"https://site.test/docs/{path}" for path in ("a.txt", "b%20c.HTML", "sub/d.pdf", "sub/p.php%3Fid=1")
    ]


def test_bad_files_do_not_stop_a_folder(tmp_path):
    (tmp_path / "a.html.gz").write_bytes(gzip.compress(PAGE)[:-10])
    (tmp_path / "b.html.gz").write_bytes(gzip.compress(bytes(MAX_BODY_BYTES + 1), 1))
    (tmp_path / os.fsdecode(b"c\xe9.html")).write_bytes(PAGE)
    (tmp_path / "d.jsonl").write_text(line(1))
    cut, large, odd, archived = read_path(tmp_path)
    assert "a.html.gz is cut off" in str(cut) and str(large).startswith("too large: ")
    assert (odd.url, archived.url) == ("c\\xe9.html", "http://site.test/1")


def test_missing_and_unknown(tmp_path):
    with pytest.raises(NotFound):
        list(read_path(tmp_path / "none"))
    with pytest.raises(InvalidInput, match="holds no"):
        list(read_path(tmp_path))
    assert "is not WARC" in read(tmp_path, b"PK\x03\x04\0\0")[1]
    assert "is empty" in read(tmp_path, b"", "pages.jsonl")[1]
    assert "one object a line" in read(tmp_path, f"[{line(1)}]".encode(), "pages.jsonl")[1]


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_warc_comes_back_as_it_was_written(tmp_path, pack):
    assert read(tmp_path, pack(written(SOURCES))) == (SOURCES, None)


def test_another_reader_accepts_our_warc():
    records = ArchiveIterator(io.BytesIO(written(SOURCES)), check_digests="raise")
    found = [(entry.rec_headers["WARC-Date"], entry.content_stream().read()) for entry in records][1:]
    assert found == [("1970-01-02T00:00:00Z", source.body) for source in SOURCES]


@pytest.mark.parametrize(
    ("head", "body"),
    [
        ("Content-Encoding: gzip", gzip.compress(PAGE)),
        ("Content-Encoding: gzip", PAGE),  # some crawlers store the decoded body under the old header
        ("Content-Encoding: deflate", zlib.compress(PAGE)),
        ("Content-Encoding: br", brotli.compress(PAGE)),
        ("Content-Encoding: zstd", zstandard.compress(PAGE)),
        ("Transfer-Encoding: chunked", b"%x\r\n%s\r\n0\r\n\r\n" % (len(PAGE), PAGE)),
    ],
    ids=range(6),
)
def test_warc_bodies_are_decoded(tmp_path, head, body):
    assert read(tmp_path, record("<http://site.test/>", body, head)) == ([Source("http://site.test/", PAGE)], None)


def test_warc_passes_over_other_records_and_names_bad_ones(tmp_path):
    url = "http://site.test/"
    records = [
        record(url, kind="request"),
        record(url, status=301),
        record(url, status=404),
        record(url, head="Content-Type: image/png"),
        record("dns:site.test"),
        record("http://["),
        record(url, brotli.compress(bytes(MAX_BODY_BYTES + 1), quality=1), "Content-Encoding: br"),
        record(url).replace(b"Some", b"Too many"),
        record(url),
    ]
    (*bad, good), error = read(tmp_path, b"".join(map(gzip.compress, records)))
    assert [(str(fault).partition(":")[0], str(fault)[-9:-1]) for fault in bad] == [
        ("bad address", "record 6"),
        ("too large", "record 7"),
        ("bad record", "record 8"),
    ]
    assert (good.body, error) == (PAGE, None)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("kind", ["warc", "jsonl"])
def test_file_cut_anywhere_gives_its_whole_records_and_says_so(tmp_path, kind, pack):
    parts = [pack(record(f"http://site.test/{n}") if kind == "warc" else f"{line(n)}\n".encode()) for n in range(3)]
    whole, _ = read(tmp_path, b"".join(parts))
    for length in range(1, len(parts[2]) - 4):
        found, error = read(tmp_path, parts[0] + parts[1] + parts[2][:length])
        assert found in (whole[:2], whole)
        assert "cut off" in error or "damaged" in error


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n\r\n", "\r"])
def test_json_lines_as_they_are_saved(tmp_path, encoding, ending):
    found, error = read(tmp_path, ending.join([line(1), line(2)]).encode(encoding))
    assert ([(page.title, page.text) for page in map(parse, found)], error) == ([("Café", "déjà vu")] * 2, None)


def test_json_lines_keep_language_date_and_paths(tmp_path):
    (source,), _ = read(tmp_path, line(1, url="docs/a.html", language="fr", published="1999-12-31").encode())
    page = parse(source)
    assert (page.url, page.language, page.published) == ("docs/a.html", "fr", date(1999, 12, 31))


def test_bad_json_lines_are_named(tmp_path):
    bad = ["{oops", "[1]", '{"text": "a"}', line(1, url="not a url"), line(1, text=[]), "[" * 100_000]
    odd = r'{"URL": "site.test/x", "title": NaN, "text": "a\ud800\u0000b"}'
    (*faults, source), error = read(tmp_path, "\n".join([*bad, odd]).encode(), "pages.jsonl")
    assert [str(fault).rpartition("pages.jsonl, ")[2] for fault in faults] == [f"line {n})" for n in range(1, 7)]
    assert (source.url, source.title, source.body, error) == ("https://site.test/x", "", b"ab", None)


@given(
    st.sampled_from([written(SOURCES[:2]), f"{line(1)}\n{line(2)}\n".encode()]), st.floats(0, 1), st.binary(max_size=6)
)
def test_damage_is_reported_or_harmless(tmp_path_factory, data, share, added):
    place = int(share * len(data))
    found, _ = read(tmp_path_factory.getbasetemp(), data[:place] + added + data[place + 3 :])
    assert all(isinstance(item, Unreadable) or f"{item.url}{item.title}".encode() for item in found)
