"""An HTML document to a page."""

import re
from html import escape
from urllib.parse import quote

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from preprocessor.directives import AGENT_TOKEN, canonical_of, read_refresh, robots_rules
from preprocessor.language import language_of
from preprocessor.links import read_links
from preprocessor.main_text import mark_blocks, split_text
from preprocessor.media import media_type
from preprocessor.metadata import published_date, read_metadata
from preprocessor.nesting import check_markup
from preprocessor.page import Link, Page
from preprocessor.urls import is_web, normalize
from preprocessor.zones import clean_title, tokenize_zones

# A file without an address has its links resolved against this, so that their text is read like any other page's.
_NOWHERE = "http://nowhere.invalid/"
_INVISIBLE = "script, style, title, desc, iframe, noembed, noframes, annotation"
_SELF_CLOSED = re.compile(r"<(script|style|title|textarea|iframe|a|div|span)(\s[^<>]*?)?/>")
_CDATA = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.DOTALL)

_FORWARDING_WORDS = 60  # "This page has moved. If nothing happens, follow this link", and a little more
_FORWARDING_SECONDS = 30
_EMPTY_WORDS = 3
_NOTICE_WORDS = 40  # "You need to enable JavaScript to run this app", and a little more
_WAITS_FOR_SCRIPTS = re.compile(
    r"\b(?:enable\w*|require\w*|without|turn on|activ\w+) (?:\w+ )?javascript"
    r"|javascript (?:\w+ ){0,2}(?:enabled|required|disabled)|^loading\b"
)


def parse_html(url: str, markup: bytes, headers: dict[str, str]) -> Page:
    """`markup` is valid UTF-8."""
    if media_type(headers.get("content-type")).endswith("xml"):
        markup = _from_xhtml(markup.decode()).encode()
    tree = build_tree(markup)
    found = read_metadata(tree)
    address = url if is_web(url) else _NOWHERE + quote(url)
    base = (found.base and normalize(found.base, address)) or address
    rules = robots_rules(headers.get("x-robots-tag", ""), [*found.meta["robots"], *found.meta[AGENT_TOKEN]])
    follow = "nofollow" not in rules
    canonical = canonical_of(headers.get("link", ""), found.canonicals, address, base)
    published = published_date(found, tree, markup, url)
    root = tree.root.attributes if tree.root else {}
    declared = root.get("lang") or root.get("xml:lang") or found.first("content-language", "dc.language", "og:locale")

    links = read_links(tree, base, follow)
    is_frameset = tree.body is None
    if is_frameset:  # its only text is what it offers to browsers without frames
        tree = build_tree(" ".join(node.text() for node in tree.tags("noframes")).encode())
        links = _joined(links, read_links(tree, base, follow))
    drop_invisible(tree)
    headings = [node.text() for node in tree.css("h1, h2, h3, h4, h5, h6")]
    title = next(filter(None, map(clean_title, [found.title, found.first("og:title"), *headings])), "")
    text, rest = split_text(tree)
    tokens = tokenize_zones(
        url,
        title=title,
        headings=" ".join(headings),
        meta=f"{found.first('description', 'og:description')} {found.first('keywords')}",
        schema=" ".join(found.schema_types),
        anchors=" ".join(link.anchor for link in links),
        body=text,
        rest=rest,
    )

    redirect = None
    refresh = read_refresh(found.first("refresh") or headers.get("refresh", ""), base)
    if refresh and refresh[1] != address:
        seconds, target = refresh
        links = _joined(links, [Link(target, follow=follow)])
        if seconds <= _FORWARDING_SECONDS and tokens["body"].count(" ") < _FORWARDING_WORDS:
            redirect = target
    return Page(
        url,
        title,
        text,
        tokens,
        [link for link in links if not link.url.startswith(_NOWHERE)],
        language=language_of(declared or headers.get("content-language", ""), tokens["body"]),
        published=published,
        canonical=_if_real(canonical),
        noindex="noindex" in rules,
        redirect=_if_real(redirect),
        needs_javascript=found.has_scripts and not (redirect or is_frameset) and _is_shell(tokens["body"]),
    )


def build_tree(markup: bytes) -> LexborHTMLParser:
    """The tree of a UTF-8 document, with the edges of its blocks marked for `split_text`."""
    check_markup(markup)
    return LexborHTMLParser(mark_blocks(markup), options=LexborDocumentOptions.WO_EVENTS)


def drop_invisible(tree: LexborHTMLParser) -> None:
    for node in tree.css(_INVISIBLE):
        node.decompose(recursive=False)


def _from_xhtml(xhtml: str) -> str:
    """Rewrite the two things that an HTML parser reads otherwise: `<script/>` would swallow the page."""
    return _CDATA.sub(lambda section: escape(section[1], quote=False), _SELF_CLOSED.sub(r"<\1\2></\1>", xhtml))


def _joined(links: list[Link], more: list[Link]) -> list[Link]:
    known = {link.url for link in links}
    return links + [link for link in more if link.url not in known]


def _if_real(url: str | None) -> str | None:
    return None if url is None or url.startswith(_NOWHERE) else url


def _is_shell(tokens: str) -> bool:
    words = tokens.count(" ") + bool(tokens)
    return words <= _EMPTY_WORDS or (words <= _NOTICE_WORDS and _WAITS_FOR_SCRIPTS.search(tokens) is not None)
