import gzip

import pytest

from preprocessor.page import Source
from preprocessor.sitemaps import Listing, read_listing

A, B = "http://site.test/a?x=1&copy=2", "http://site.test/b"
ESCAPED = A.replace("&", "&amp;")
LISTS = {
    "sitemap": f"""<?xml version="1.0"?><!-- made today --><urlset xmlns="x"><url><loc> {ESCAPED} </loc>
        <image:image><image:loc>/a.png</image:loc></image:image></url><!-- <loc>/old</loc> -->
        <url><loc><![CDATA[{B}]]></loc></url><url><loc>file:///notes</loc></url></urlset>""",
    "prefixed": f"<s:urlset><s:url><s:loc>{ESCAPED}</s:loc></s:url><s:url><s:loc>/b</s:loc></s:url></s:urlset>",
    "bare ampersand, cut off": f"<urlset><url><loc>{A}</loc></url><url><loc>{B}</loc></url><url><loc>http://site.te",
    "text": f"{A}\r\n\r\n{B}#part\r\n{B}",
    "rss": f"""<rss><channel><link>/</link><item><description><![CDATA[<link>/no</link>]]></description>
        <link>{ESCAPED}</link></item><item><guid>{B[:-1]}<![CDATA[b]]></guid></item></channel></rss>""",
    "rss 1.0": f"<rdf:RDF><item><link>{ESCAPED}</link></item><item><link>{B}</link></item></rdf:RDF>",
    "atom": f"""<feed><link href="/"/><entry><link rel="edit" href="/no"/><link href="{ESCAPED}"/></entry>
        <entry><link href='/b' rel='alternate'/></entry></feed>""",
}


def read(body):
    return read_listing(Source("http://site.test/sitemap.xml?from=1&to=2", body))


@pytest.mark.parametrize("kind", LISTS)
def test_pages_are_listed(kind):
    for body in (LISTS[kind].encode("utf-8-sig"), LISTS[kind].encode("utf-16"), gzip.compress(LISTS[kind].encode())):
        assert read(body) == Listing([A, B], [])


def test_index():
    body = f"<sitemapindex><sitemap><loc>{ESCAPED}</loc></sitemap><sitemap>{B}</sitemap></sitemapindex>"
    assert read(body.encode()) == Listing([], [A, B])


def test_entities_are_not_expanded():
    body = b'<!DOCTYPE urlset [<!ENTITY e "expanded">]><urlset><url><loc>/&e;</loc></url></urlset>'
    assert read(body).pages == ["http://site.test/&e;"]


@pytest.mark.parametrize(
    "body", [b"", b"<html><urlset>", b"<feedback/>", b"http://site.test/\nis our site", b"\x1f\x8bbroken", b"%PDF-1.4"]
)
def test_other_documents(body):
    assert read(body) is None
