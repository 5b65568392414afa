import io
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler.url_lists import read_url_list
from preprocessor.errors import InvalidInput, NotFound
from preprocessor.urls import normalize

A, B = "https://a.test/x,y?q=1;2", "https://b.test/café"
SAVED = {
    "plain": f"{A}\n{B}",
    "typed": f"# Seeds\n\n  {A}  # the first\nb.test/café#part\n{A}\n",
    "old Mac": f"{A}\r{B}\r",
    "one column": f'My seeds\r\n\r\nURL\r\n"{A}"\r\n{B}\r\n',
    "title, no header": f'My seeds;;\r\n;;\r\n"{A}";;\r\n{B};;\r\n',
    "semicolons": f'sep=;\r\nSeeds for a.test;\r\nName; URL \r\n;\r\n"Two\r\nlines";"{A}"\r\nB, b;{B}\r\nNone yet;\r\n',
    "commas": f'url,note\n"{A}",x\n{B}\n',
    "tabs": f"Link\tUrl\nhere\t{A}\nthere\t{B}\n",
}


def read(tmp_path, data):
    (tmp_path / "list.csv").write_bytes(data)
    return read_url_list(tmp_path / "list.csv")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("form", SAVED)
def test_same_as_the_clean_list(tmp_path, form, encoding):
    assert read(tmp_path, SAVED[form].encode(encoding)) == [A, normalize(B)]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"a.test\n\nnonsense\n", r"list.csv, line 3: 'nonsense' is not"),
        (b"htp://a.test\nb.test", "line 1"),
        (b"name,url\na,a.test\nb,ftp://b.test\n", "line 3"),
        (b'url,name\na.test,"open\nb.test,b\n', "never closed"),
        (b"http://a.test/x;Home page\n", "line 1: more than an address"),
        (b"name,place\nhome,http://a.test\n", "line 2: more than an address"),
        (b"# nothing\n", "holds no addresses"),
        (b"PK\x03\x04\x14\0\0\0\x08\0", "not a text file"),
    ],
)
def test_errors_name_the_cause(tmp_path, data, message):
    with pytest.raises(InvalidInput, match=message):
        read(tmp_path, data)


def test_missing_file(tmp_path):
    with pytest.raises(NotFound):
        read_url_list(tmp_path / "none")


def test_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"a.test\n")))
    assert read_url_list("-") == ["https://a.test/"]


@given(st.lists(st.sampled_from([*',;"#\t\r\n \0é', "url", "a.test", "http://b.test/"])).map("".join))
def test_any_list_is_read_or_refused(tmp_path_factory, text):
    with suppress(InvalidInput):
        assert all(normalize(url) == url for url in read(tmp_path_factory.getbasetemp(), text.encode()))
