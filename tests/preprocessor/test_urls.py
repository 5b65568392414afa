from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from preprocessor.errors import InvalidInput
from preprocessor.urls import host_of, normalize, origin_of, path_of, site_of, typed_url

BASE = "http://site.test/dir/page"
PIECES = [*"/?#&=@:;.% \\[]\té\0\ud800a1", "..", "%2e", "//", ":80", "utm_x=1", ";jsessionid=1", "www.", "[::1]"]
addresses = st.builds(
    str.__add__,
    st.sampled_from(["", "http://", "HTTPS://Site.test", "http://site.test/", "//", "mailto:"]),
    st.lists(st.sampled_from(PIECES), max_size=10).map("".join),
)


@pytest.mark.parametrize(
    ("written", "url"),
    [
        (" /a.html ", "http://site.test/a.html"),
        ("http://host?a=1", "http://host/?a=1"),
        ("HTTP://HOST:80/%zz#part", "http://host/%zz"),
        ("?utm_source=x&id=2&PHPSESSID=3", f"{BASE}?id=2"),
        ("?sid=12&s=jaguar", f"{BASE}?sid=12&s=jaguar"),
        ("a;jsessionid=12AB?b", "http://site.test/dir/a?b"),
        ("/a/..;jsessionid=1/b", "http://site.test/b"),
        ("//name:secret@host/a@b", "http://host/a@b"),
        ("http://bücher.test", "http://xn--bcher-kva.test/"),
        ("javascript:go()", None),
        ("http://", None),
    ],
)
def test_normalize(written, url):
    assert normalize(written, BASE) == url


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("example.org", "https://example.org/"),
        ("localhost:8000/a", "http://localhost:8000/a"),
        ("<https://example.org/a>", "https://example.org/a"),
    ],
)
def test_typed_url(typed, url):
    assert typed_url(typed) == url


@pytest.mark.parametrize("typed", ["", "two words", "./file", "ftp://host/", "http://a:b@host/", "host/" + "a" * 9000])
def test_typed_url_refuses(typed):
    with pytest.raises(InvalidInput):
        typed_url(typed)


@settings(max_examples=1000)
@given(addresses)
def test_normal_form_is_final_and_splits_into_its_parts(address):
    if url := normalize(address, BASE):
        assert normalize(url) == url
        assert url.isascii() and url.isprintable() and "#" not in url and "@" not in host_of(url)
        assert origin_of(url) + path_of(url) == url
        assert host_of(url) in (site_of(url), f"www.{site_of(url)}")


@settings(max_examples=500)
@given(addresses)
def test_typed_url_is_normal_or_refused(address):
    with suppress(InvalidInput):
        url = typed_url(address)
        assert normalize(url) == url
