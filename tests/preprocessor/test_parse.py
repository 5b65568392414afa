import gzip
import subprocess
import sys
from datetime import date

import pytest

from preprocessor.errors import Unreadable
from preprocessor.limits import MAX_BODY_BYTES, MAX_LINKS, MAX_NESTING, MAX_PDF_PAGES, MAX_TAGS
from preprocessor.page import Source
from preprocessor.parse import is_readable, parse
from tests.support.pdf import pdf

URL = "http://site.test/dir/page.html"
PNG = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01\x08\x06\0\0\0"


def read(body, content_type="text/html", url=URL, **headers):
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    if content_type:
        headers["content-type"] = content_type
    return parse(Source(url, body.encode() if isinstance(body, str) else body, headers))


def targets(page):
    return [link.url for link in page.links]


@pytest.mark.parametrize(
    ("text", "encoding"), [("déjà vu", "iso-8859-1"), ("日本語のページ", "shift_jis"), ("中文网页", "gb18030")]
)
def test_encoding_from_header_or_meta_tag(text, encoding):
    body = f"<p>{text}".encode(encoding)
    assert read(body, f"text/html; charset={encoding}").text == text
    assert read(body[3:], f"text/plain; charset={encoding}").text == text
    assert read(f'<meta charset="{encoding}">'.encode() + body).text == text
    assert read(f'<meta http-equiv=Content-Type content="text/html; charset={encoding}">'.encode() + body).text == text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_byte_order_mark_outranks_the_header(encoding):
    assert read("<p>Привет".encode(encoding), "text/html; charset=windows-1251").text == "Привет"


def test_undeclared_encoding_is_guessed():
    text = "Это обычная страница на русском языке без указания кодировки"
    assert read(f"<p>{text}".encode("cp1251")).text == text


@pytest.mark.parametrize("ending", ["<meta", "<META", '<a href="x', "<!--", "<script>x", "</"])
def test_body_that_ends_in_a_tag(ending):
    assert read(f"<p>so far</p>{ending}").tokens["body"] == "so far"


def test_frames_are_followed_and_their_fallback_is_read():
    page = read("<frameset><frame src=a.html><noframes><p>See <a href=b.html>this</a></noframes></frameset>")
    assert targets(page) == ["http://site.test/dir/a.html", "http://site.test/dir/b.html"]
    assert page.text == "See this"


def test_base_counts_unless_it_is_in_a_comment():
    assert targets(read('<base href="/x/"><a href=" a.html#part ">a</a>')) == ["http://site.test/x/a.html"]
    assert targets(read('<!-- <base href="/x/"> --><a href=a.html>a</a>')) == ["http://site.test/dir/a.html"]


def test_file_without_an_address_keeps_its_anchor_text():
    page = read(
        '<link rel=canonical href=b.html><a href=b.html>near</a> <a href="http://far.test">far</a>', url="a.html"
    )
    assert (page.tokens["anchors"], targets(page), page.canonical) == ("near far", ["http://far.test/"], None)


@pytest.mark.parametrize(
    ("meta", "header", "noindex", "follow"),
    [
        ("", "", False, True),
        ('<meta name=ROBOTS content="NoIndex,follow">', "", True, True),
        ("<meta name=robots content=index><meta name=robots content=nofollow>", "", False, False),
        ("<meta name=Scenthound content=none>", "", True, False),
        ("<meta name=otherbot content=none>", "", False, True),
        ('<meta name=robots content="max-image-preview:none, max-snippet:-1">', "", False, True),
        ("", "noindex", True, True),
        ("", "max-snippet: 20, nofollow", False, False),
        ("", "otherbot: noindex, nofollow", False, True),
        ("", "otherbot: noindex, scenthound: nofollow", False, False),
        ("", "otherbot: nofollow\nnoindex", True, True),
        ("", "unavailable_after: 2030-01-01T10:00:00Z, noindex", True, True),
        ("", "unavailable_after: 25 Jun 2030 15:00:00 PST, noindex", True, True),
    ],
)
def test_robots_rules(meta, header, noindex, follow):
    page = read(f"{meta}<a href=a>a</a>", x_robots_tag=header)
    assert (page.noindex, page.links[0].follow) == (noindex, follow)


def test_nofollow_among_other_relations():
    assert [link.follow for link in read('<a rel="noopener,nofollow" href=a>a</a><a href=b>b</a>').links] == [
        False,
        True,
    ]


def test_canonical_address():
    header = '</style.css>; rel=preload, </a,b>; rel="canonical"'
    assert read("<link rel=Canonical href=../x>").canonical == "http://site.test/x"
    assert read("text", "text/plain", link=header).canonical == "http://site.test/a,b"
    assert read("<link rel=canonical href=/x>", link=header).canonical is None


@pytest.mark.parametrize("content", ["0;url=/new", "3; URL='/new'", "0, /new", " 1.5 ; url = /new "])
def test_refresh_forwards(content):
    assert read(f'<meta http-equiv=Refresh content="{content}">Moved').redirect == "http://site.test/new"


def test_refresh_that_does_not_forward():
    refresh = '<meta http-equiv=refresh content="5;url=/new">'
    full = read(refresh + "word " * 100)
    assert (full.redirect, targets(full)) == (None, ["http://site.test/new"])
    assert read(f"<noscript>{refresh}</noscript>").redirect is None
    for content in ("30", "0;url=page.html", "0;url=javascript:go()"):
        assert read(f'<meta http-equiv=refresh content="{content}">').redirect is None


@pytest.mark.parametrize(
    "markup",
    [
        '<meta property="article:published_time" content="2024-03-09T23:30:00-08:00">',
        '<meta name="DC.date" content="9 March 2024">',
        '<meta name="citation_date" content="2024/3/9">',
        '<span itemprop="datePublished">March 9th, 2024</span>',
        '<article><time datetime="2024-03-09">Saturday</time></article>',
        '<script type="application/ld+json">{"@graph": [{"datePublished": "2024-03-09"}]}</script>',
    ],
)
def test_published_date(markup):
    assert read(markup).published == date(2024, 3, 9)


@pytest.mark.parametrize("written", ["19/03/2024", "3/19/2024", "19.3.2024", "20240319"])
def test_numeric_date_with_one_meaning(written):
    assert read(f'<meta name=date content="{written}">').published == date(2024, 3, 19)


@pytest.mark.parametrize("written", ["01/02/2024", "2024-02-31", "0001-01-01", "soon"])
def test_doubtful_date_is_left_out(written):
    assert read(f'<meta name=date content="{written}">').published is None


def test_json_ld_types():
    page = read(
        '<script type="application/ld+json">{broken</script><script type="application/ld+json">//<![CDATA[\n'
        '[{"@type": ["https://schema.org/Recipe"], "name": "a\nb", "author": {"@type": "Person"}}]\n//]]></script>'
    )
    assert (page.tokens["schema"], page.text) == ("recipe person", "")


def test_title_falls_back_and_ignores_pictures():
    assert read("<svg><title>Icon</title></svg><h1></h1><h1>Real  one</h1>").title == "Real one"
    assert read("<title>=1+1 &lt;script></title><h1>Other</h1>").title == "=1+1 <script>"


def test_needs_javascript():
    assert read("<div id=app></div><script src=app.js></script>").needs_javascript
    assert read("<noscript>You need to enable JavaScript to run this app.</noscript><script></script>").needs_javascript
    assert not read("<p>A short page with some real words.<script src=count.js></script>").needs_javascript
    assert not read("<div></div>").needs_javascript


@pytest.mark.parametrize("content_type", ["application/xhtml+xml", "application/xml"])
def test_xhtml(content_type):
    body = (
        '<?xml version="1.0" encoding="iso-8859-2"?><html><head><script src="a"/></head><p><![CDATA[ž <b>]]></p></html>'
    )
    assert read(body.encode("iso-8859-2"), content_type).text == "ž <b>"


@pytest.mark.parametrize("content_type", [None, "application/octet-stream", "nonsense"])
def test_missing_or_generic_type_is_sniffed(content_type):
    kinds = [read(body, content_type).type for body in ("\n<!-- a --><HTML>words", "just words", pdf(["words"]))]
    assert kinds == ["html", "text", "pdf"]


def test_gzipped_page():
    assert read(gzip.compress(b"<html>words"), "application/gzip").text == "words"


def test_plain_text_stays_text():
    page = read("\n# Notes\0\n<b>bold</b>", "text/plain", x_robots_tag="noindex")
    assert (page.title, page.text, page.noindex) == ("Notes", "\n# Notes\n<b>bold</b>", True)


def test_pdf():
    info = "/Title (Field notes) /Keywords (cats) /CreationDate (D:20210304120000Z)"
    page = read(pdf(["The jaguar café", "second line"], info, link="../more.html"), "application/pdf")
    assert (page.title, page.text, page.published) == ("Field notes", "The jaguar café\nsecond line", date(2021, 3, 4))
    assert (page.tokens["meta"], targets(page)) == ("cats", ["http://site.test/more.html"])
    assert read(pdf(["First line", "more"], "/Title (Microsoft Word - a.doc)")).title == "First line"


REFUSED = {
    "not a page: image/png": lambda: read(PNG, "image/png"),
    "not a page: binary data": lambda: read(PNG),
    "not a page: text/xml": lambda: read("<data/>", "text/xml"),
    "damaged PDF: ": lambda: read(pdf(["words"])[:60], "application/pdf"),
    "damaged compression: ": lambda: read(gzip.compress(b"<html>words")[:-12]),
    "too large: ": lambda: read(gzip.compress(bytes(MAX_BODY_BYTES + 1), 1)),
    "too many pages: ": lambda: read(pdf([], pages=MAX_PDF_PAGES + 1)),
    "too many tags: ": lambda: read("<br>" * (MAX_TAGS + 1)),
    "too many attributes: ": lambda: read("<a " + " ".join(f"a{number}=1" for number in range(50_000)) + ">"),
}


@pytest.mark.parametrize("reason", REFUSED)
def test_refusals_give_their_reason(reason):
    with pytest.raises(Unreadable, match=f"^{reason}"):
        REFUSED[reason]()


@pytest.mark.parametrize("level", ["<div>", "<DIV/>", "<ul><li>", "<table><tr><td>", "<div></i>", "<b id=1>"])
def test_deep_nesting_is_refused(level):
    with pytest.raises(Unreadable, match=r"^nested too deeply: "):
        read(level * 40_000)


@pytest.mark.parametrize("item", ["<p>a", "<li><font>a", "<tr><td><b>a", "<br>a", "<script>'<div>'</script>a"])
def test_omitted_end_tags_are_not_nesting(item):
    assert read(item * (MAX_NESTING + 10)).text.count("a") == MAX_NESTING + 10


def test_nesting_just_within_the_limit():
    assert read("<div>" * MAX_NESTING + "deep").text == "deep"
    with pytest.raises(Unreadable):
        read("<p>a</p>" * 1000 + "<div>" * (MAX_NESTING + 2) + "</div>" * MAX_NESTING)


def test_first_links_are_kept():
    page = read("".join(f"<a href={number}>a</a>" for number in range(MAX_LINKS + 5)))
    assert (len(page.links), page.links[0].url) == (MAX_LINKS, "http://site.test/dir/0")


def test_is_readable():
    assert all(
        map(is_readable, ["TEXT/HTML; charset=x", "application/pdf", "text/xml", "application/x-gzip", "", None])
    )
    assert not any(map(is_readable, ["image/svg+xml", "application/zip", "video/mp4", "text/css"]))


def test_pdf_library_loads_on_use():
    code = "import sys, preprocessor.parse; sys.exit('pypdfium2' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
