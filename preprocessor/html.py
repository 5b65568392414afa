"""An HTML document to a page."""

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from preprocessor.links import read_links
from preprocessor.main_text import mark_blocks, split_text
from preprocessor.page import Page
from preprocessor.urls import is_web, normalize
from preprocessor.zones import clean_title, tokenize_zones

_INVISIBLE = ["script", "style", "template", "svg", "iframe", "noembed", "noframes"]


def parse_html(url: str, html: str, headers: dict[str, str]) -> Page:
    tree = LexborHTMLParser(mark_blocks(html), options=LexborDocumentOptions.WO_EVENTS)
    meta = {
        (node.attributes.get("name") or "").lower(): node.attributes.get("content") or "" for node in tree.css("meta")
    }
    base = url if is_web(url) else ""
    if node := tree.css_first("base[href]"):
        base = normalize(node.attributes["href"] or "", base) or base
    links = read_links(tree, base, follow=True)
    tree.strip_tags(_INVISIBLE, recursive=True)
    headings = [node.text() for node in tree.css("h1, h2, h3, h4, h5, h6")]
    title = clean_title(node.text() if (node := tree.css_first("title")) else "") or clean_title("".join(headings[:1]))
    language = (tree.root.attributes.get("lang") or "") if tree.root else ""
    text, rest = split_text(tree)
    tokens = tokenize_zones(
        url,
        title=title,
        headings=" ".join(headings),
        meta=f"{meta.get('description', '')} {meta.get('keywords', '')}",
        anchors=" ".join(link.anchor for link in links),
        body=text,
        rest=rest,
    )
    return Page(url, title, text, tokens, links, language=language[:2].lower())
