from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from preprocessor.errors import Unreadable
from preprocessor.page import Source
from preprocessor.parse import parse
from preprocessor.sitemaps import read_listing
from preprocessor.urls import normalize
from store.packing import pack
from tests.support.pdf import pdf

PIECES = [
    *"<>/\"'=&; \0\f\né中",
    *(
        "<meta",
        "<meta charset=utf-16>",
        "<meta http-equiv=refresh content=0;",
        "<link rel=canonical href=",
        "<base href=",
    ),
    *("<a href=", "</a>", "<title>", "<svg>", "<frameset>", "<noframes>", "<select>", "<table>", "<main>", "<h1>"),
    *("<!--", "<![CDATA[", "]]>", "&#0;", "&#xD800;", "http://[", "http://site.test/", "word", "<html lang="),
    *(
        '<script type="application/ld+json">{"@type":"\\ud800\\u0000a"}</script>',
        "<urlset>",
        "<loc>",
        "<rss>",
        "<item>",
    ),
]
markup = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)
bodies = st.one_of(markup.map(str.encode), st.binary(max_size=60))
types = st.sampled_from(["", "text/html", "text/plain", "application/xhtml+xml", "text/html; charset=utf-16"])
headers = st.fixed_dictionaries(
    {"content-type": types}, optional=dict.fromkeys(["link", "x-robots-tag", "refresh", "content-language"], markup)
)


def check(source):
    with suppress(Unreadable):
        page = parse(source)
        pack(page, source)  # encodes every text, which a lone surrogate would not survive
        assert "\0" not in "".join(
            [page.title, page.text, *page.tokens.values(), *(link.anchor for link in page.links)]
        )
        assert all(
            normalize(url) == url for url in (page.canonical, page.redirect, *(a.url for a in page.links)) if url
        )


@settings(max_examples=400)
@given(st.sampled_from(["http://site.test/a", "a.html"]), bodies, headers)
def test_any_document_is_storable_or_refused(url, body, headers):
    check(Source(url, body, headers))


@given(st.integers(0, 700), st.integers(0, 20), st.binary(max_size=8))
def test_damaged_pdf_is_storable_or_refused(place, removed, added):
    body = pdf(["Some words"], r"/Title (\376\377\330\000)", link="http://site.test/")
    check(Source("http://site.test/a", body[:place] + added + body[place + removed :]))


@given(st.sampled_from([b"<urlset><loc>", b"<feed><entry><link>", b"http://"]), bodies)
def test_listings_hold_only_normal_addresses(start, body):
    if listing := read_listing(Source("http://site.test/a", start + body)):
        assert all(normalize(url) == url for url in listing.pages)


TAGS = [
    "div",
    "p",
    "nav",
    "main",
    "article",
    "footer",
    "b",
    "a href=x",
    "li",
    "td",
    "table",
    "form",
    "h1",
    "div hidden",
]


@settings(max_examples=300)
@given(st.lists(st.tuples(st.sampled_from(["<", "</"]), st.sampled_from(TAGS), st.integers(1, 30)), max_size=20))
def test_every_visible_word_is_in_the_body_or_the_rest(parts):
    body = "".join(f"{start}{tag}>" + f" word{place} " * size for place, (start, tag, size) in enumerate(parts))
    tokens = parse(Source("http://site.test/", body.encode(), {"content-type": "text/html"})).tokens
    assert {*tokens["body"].split(), *tokens["rest"].split()} == {f"word{place}" for place in range(len(parts))}
