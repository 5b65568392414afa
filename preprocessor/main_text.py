"""The visible text of a document, split into its main text and the rest.

Prose tells content from its surroundings: long lines that are not links. Names such as `<nav>` or `class="sidebar"`
say which parts are furniture, and the prose has the last word: a part that holds much of it stays, whatever its name.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from selectolax.lexbor import LexborHTMLParser, LexborNode

# A form feed is white space to the HTML parser, so it can mark the edges of blocks without changing the tree.
_EDGE = "\f"
_BLOCK_NAMES = (
    "(?:p|div|li|t[dhr]|h[1-6r]|br|d[dtl]|[uo]l|pre|table|section|article|aside|nav|main|header|footer|blockquote"
    "|figure|figcaption|caption|form|fieldset|legend|address|center|details|summary|option|button|label|textarea"
    "|select|noscript|dialog|menu|text|xmp|listing)"
)
# Four times as quick as a pattern that simply ignores case, and tries every name on the commonest inline tags.
_BLOCK_TAG = re.compile(rf"<(?!span|/span|a |/a>)(?=/?+(?:{_BLOCK_NAMES}|(?=[A-Z])(?i:{_BLOCK_NAMES}))[\s/>])", re.A)

_FURNITURE_TAGS = (
    "nav",
    "aside",
    "footer",
    "dialog",
    "form",
    "button",
    "select",
    "textarea",
    "label",
    "noscript",
    "svg",
)
_CONTAINERS = ("div", "section", "header", "ul", "ol", "table")
_FURNITURE_ROLES = frozenset(
    {"navigation", "banner", "contentinfo", "complementary", "dialog", "alertdialog", "search", "menu", "menubar"}
)
_FURNITURE_NAME = re.compile(
    r"(?<![a-z])(?:(?:sub|top|main|side|site)?(?:nav|menu)(?:bar|igation|header|footer)?s?|footer|(?:sphinx)?sidebar"
    r"|breadcrumbs?|cookies?|consent|gdpr|modal|popup|newsletter|subscribe|signup|login|share|sharing|social|related"
    r"|recommended|recommendations|promo|ads?|advert\w*|sponsored|pagination|pager|toolbar|dropdown|masthead|skip|toc"
    r"|tags|copyright|comments|respond|byline|author|cta|drawer|sr-only|visually-hidden|screen-reader)(?![a-z])"
)
# These say what a part has or is about, or style it, and not what it is: "has-sidebar", "tag-social", "md:top-nav".
_OTHER_NAME = re.compile(r"^(?:has|with|no|is|tag|category)-|[:\[]")
_NAVIGATION = re.compile("nav|menu|side|footer|header|banner|contentinfo|breadcrumb|related", re.IGNORECASE)

_PROSE_CHARACTERS = 40
_ENOUGH_PROSE = 200  # with less, the page is a list or a stub, and no part of it stands out
_FURNITURE_SHARE = 0.5  # of the prose: no kind of furniture holds more
_MAIN_SHARE = 0.2  # a `<main>` with less prose than this and few words is not believed
_MAIN_WORDS = 100
_ARTICLE_SHARE = 0.7


def mark_blocks(html: str) -> str:
    """Prepare HTML so that `_lines` can tell `<td>a</td><td>b</td>` from `<b>a</b>b`."""
    html = html.replace(">¶</a>", "></a>")  # the permalink that manuals show beside a heading under the mouse
    return _BLOCK_TAG.sub(_EDGE + "<", html).replace("</a><a ", "</a> <a ")


def split_text(tree: LexborHTMLParser) -> tuple[str, str]:
    """The main text and the remaining text, one block a line. Takes the tree apart."""
    body = tree.body
    if body is None:
        return "", ""
    everything = _lines(body.text())
    linked = set(_lines(_EDGE.join([node.text() for node in tree.tags("a") if "href" in node.attrs])))

    root, lines = _marked_main(body, everything, linked) or (body, everything)
    prose = _prose(lines, linked)
    if furniture := _furniture(root, linked, prose, sum(map(len, lines))):
        for node in furniture:
            node.decompose(recursive=False)  # one may lie inside another, which must stay whole until its turn
        lines = _lines(root.text()) or lines
        prose = _prose(lines, linked)
    if prose >= _ENOUGH_PROSE:
        for node in root.css("article")[:20]:
            if _prose(inside := _lines(node.text()), linked) >= _ARTICLE_SHARE * prose:
                lines = inside
        lines = _without_leading_links(lines, linked)
    kept = set(lines)
    return "\n".join(lines), "\n".join([line for line in everything if line not in kept])


def _lines(text: str) -> list[str]:
    return list(map(" ".join, filter(None, map(str.split, text.split(_EDGE)))))


def _prose(lines: Iterable[str], linked: set[str]) -> int:
    """Characters outside links. A line that repeats counts once, and a short one for little."""
    return sum([size if size >= _PROSE_CHARACTERS else size // 8 for size in map(len, set(lines) - linked)])


def _marked_main(body: LexborNode, everything: list[str], linked: set[str]) -> tuple[LexborNode, list[str]] | None:
    """The element that the page calls its main part, with its lines, if it holds enough to be believed."""
    texts = [(node, node.text()) for node in body.css("main, [role=main]")[:5]]
    if not texts:
        return None
    node, text = max(texts, key=lambda main: len(main[1]))
    lines = _lines(text)
    is_long = len(text.split(maxsplit=_MAIN_WORDS)) > _MAIN_WORDS
    if lines and (is_long or _prose(lines, linked) >= _MAIN_SHARE * _prose(everything, linked)):
        return node, lines
    return None


def _furniture(root: LexborNode, linked: set[str], prose: int, size: int) -> list[LexborNode]:
    """Parts of one kind are weighed together: the comments of a forum are its content, though each is short."""
    kinds = defaultdict(list)
    for node in root.css(", ".join(_FURNITURE_TAGS + _CONTAINERS)):
        if (kind := _furniture_kind(node)) and node.mem_id != root.mem_id:
            kinds[kind].append(node)
    around_title = set()
    ancestor = root.css_first("h1") if kinds else None
    while ancestor is not None:
        around_title.add(ancestor.mem_id)
        ancestor = ancestor.parent

    furniture = []
    for kind, nodes in kinds.items():
        nodes = [node for node in nodes if node.mem_id not in around_title]
        lines = _lines(_EDGE.join([node.text() for node in nodes]))
        if prose < _ENOUGH_PROSE:  # a list of links may be what the page is for, as a table of contents is
            is_content = not _NAVIGATION.search(kind) and sum(map(len, lines)) > _FURNITURE_SHARE * size
        else:
            is_content = kind not in ("nav", "footer") and _prose(lines, linked) > _FURNITURE_SHARE * prose
        if not is_content:
            furniture += nodes
    return furniture


def _furniture_kind(node: LexborNode) -> str | None:
    tag = node.tag
    if tag in _FURNITURE_TAGS:
        return tag
    if tag == "header" and (parent := node.parent) is not None and parent.tag == "body":
        return tag
    attributes = node.attributes
    if not attributes:
        return None
    if (role := attributes.get("role")) in _FURNITURE_ROLES:
        return role
    if "hidden" in attributes or ((style := attributes.get("style")) and "display:none" in style.replace(" ", "")):
        return "hidden"
    classes = attributes.get("class") or ""
    if _names_furniture(classes[:300]):
        return classes
    # The id of a section is often made from its heading, which may well be about menus or cookies.
    name = attributes.get("id")
    if name and tag != "section" and "sect" not in classes and name.count("-") < 3 and _names_furniture(name[:100]):
        return name
    return None


@lru_cache(maxsize=8192)
def _names_furniture(names: str) -> bool:
    words = re.sub("(?<=[a-z])(?=[A-Z])", "-", names).lower().split()
    return any(_FURNITURE_NAME.search(word) and not _OTHER_NAME.search(word) for word in words)


def _without_leading_links(lines: list[str], linked: set[str]) -> list[str]:
    """Links before the first prose are a menu that has no name, unless links are much of the page."""
    if 3 * sum(map(len, filter(linked.__contains__, lines))) > sum(map(len, lines)):
        return lines
    prose = (place for place, line in enumerate(lines) if len(line) >= _PROSE_CHARACTERS and line not in linked)
    start = next(prose, 0)
    return [line for line in lines[:start] if line not in linked] + lines[start:]
