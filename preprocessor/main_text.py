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
_BLOCK_TAG = re.compile(
    rf"<(?!span|/span|/a>)(?=/?+(?:{_BLOCK_NAMES}|(?=[A-Z])(?i:{_BLOCK_NAMES}))[\s/>]|(?<=</a><)a )".encode()
)

_NEVER_CONTENT = "nav, footer, dialog, select, textarea, svg"
_FURNITURE_TAGS = ("aside", "form", "button", "label", "noscript")
_CANDIDATES = ", ".join((*_FURNITURE_TAGS, "div", "section", "header", "ul", "table"))
_FURNITURE_ROLES = frozenset(
    {"navigation", "banner", "contentinfo", "complementary", "dialog", "alertdialog", "search", "menu", "menubar"}
)
_FURNITURE_VOCABULARY = """
    ad ads advert advertisement advertising announcement author breadcrumb breadcrumbs byline comments consent
    cookie cookies copyright cta drawer dropdown facet facets filter filters footer gdpr login mainmenu mainnav
    masthead menu menubar menus modal nav navbar navfooter navheader navigation newsletter pager pagination popup
    promo recommendations recommended related respond share sharing sidebar sidenav signature signup skip social
    sphinxsidebar sponsored submenu subnav subscribe tags toc toolbar topnav upsell
"""
_FURNITURE_WORDS = frozenset(_FURNITURE_VOCABULARY.split())
_UNSEEN_NAMES = frozenset({"sr-only", "visually-hidden", "screen-reader-text"})
_CAPITAL = re.compile("(?<=[a-z])(?=[A-Z])")
_ONLY_LETTERS = bytes(byte if bytes([byte]).islower() else ord(" ") for byte in range(256))
# These say what a part has or is about, or style it, and not what it is: "has-sidebar", "tag-social", "md:top-nav".
_OTHER_NAME = re.compile(r"(?<!\S)(?:(?:has|with|no|is|tag|category)-|[^\s:\[]*+[:\[])\S*")
_NAVIGATION = re.compile("nav|menu|side|footer|header|banner|contentinfo|breadcrumb|related", re.IGNORECASE)

_PROSE_CHARACTERS = 40
_ENOUGH_PROSE = 200  # with less, the page is a list or a stub, and no part of it stands out
_FURNITURE_SHARE = 0.5  # of the prose: no kind of furniture holds more
_MAIN_SHARE = 0.2  # a `<main>` with less prose than this and few words is not believed
_MAIN_WORDS = 100
_ARTICLE_SHARE = 0.7


def mark_blocks(markup: bytes) -> bytes:
    """Prepare HTML so that `_lines` can tell `<td>a</td><td>b</td>` from `<b>a</b>b`."""
    return _BLOCK_TAG.sub(f"{_EDGE}<".encode(), markup)


def split_text(tree: LexborHTMLParser) -> tuple[str, str]:
    """The main text and the remaining text, one block a line. Takes the tree apart."""
    body = tree.body
    if body is None:
        return "", ""
    everything = _lines(body.text())
    lines = _main_lines(_marked_main(body, everything) or body) or everything
    kept = set(lines)
    return "\n".join(lines), "\n".join([line for line in everything if line not in kept])


def _lines(text: str) -> list[str]:
    if "¶" in text:  # manuals hide this permalink at the end of each heading
        text = text.replace(f"¶{_EDGE}", _EDGE)
    blocks = filter(None, map(str.strip, text.replace("\n", " ").split(_EDGE)))
    # Most blocks are tidy as they are: the only white space that counts as printable is the space.
    return [block if block.isprintable() and "  " not in block else " ".join(block.split()) for block in blocks]


def _link_lines(root: LexborNode) -> set[str]:
    return set(_lines(_EDGE.join([node.text() for node in root.css("a[href]")])))


def _prose(lines: Iterable[str], linked: set[str]) -> int:
    """Characters outside links. A line that repeats counts once, and a short one for little."""
    return sum([size if size >= _PROSE_CHARACTERS else size // 8 for size in map(len, set(lines) - linked)])


def _marked_main(body: LexborNode, everything: list[str]) -> LexborNode | None:
    """The element that the page calls its main part, if it holds enough to be believed."""
    texts = [(node, node.text()) for node in body.css("main, [role=main]")[:5]]
    if not texts:
        return None
    node, text = max(texts, key=lambda main: len(main[1]))
    if len(text.split(maxsplit=_MAIN_WORDS)) > _MAIN_WORDS:
        return node
    lines, linked = _lines(text), _link_lines(body)
    return node if lines and _prose(lines, linked) >= _MAIN_SHARE * _prose(everything, linked) else None


def _main_lines(root: LexborNode) -> list[str]:
    # Whatever its name, an element that holds the root or the first heading is no furniture.
    protected = set()
    heading = root.css_first("h1")
    ancestor: LexborNode | None = heading or root
    while ancestor is not None:
        protected.add(ancestor.mem_id)
        ancestor = ancestor.parent
    _remove([node for node in root.css(_NEVER_CONTENT) if node.mem_id not in protected])

    lines, linked = _lines(root.text()), _link_lines(root)
    linked.difference_update(_lines(heading.text()) if heading else ())  # a table of contents may repeat it
    if _remove(_furniture(root, protected, lines, linked)):
        lines = _lines(root.text()) or lines
    prose = _prose(lines, linked)
    if prose < _ENOUGH_PROSE:
        return lines
    for node in root.css("article")[:20]:
        text = node.text()
        if len(text) >= _ARTICLE_SHARE * prose and _prose(inside := _lines(text), linked) >= _ARTICLE_SHARE * prose:
            lines = inside
    return _without_repeats(_without_leading_links(lines, linked))


def _remove(nodes: list[LexborNode]) -> bool:
    for node in nodes:
        node.decompose(recursive=False)  # one may lie inside another, which must stay whole until its turn
    return bool(nodes)


def _furniture(root: LexborNode, protected: set[int], lines: list[str], linked: set[str]) -> list[LexborNode]:
    """Parts of one kind are weighed together: the comments of a forum are its content, though each is short."""
    kinds = defaultdict(list)
    for node in root.css(_CANDIDATES):
        if (kind := _furniture_kind(node)) and node.mem_id not in protected:
            kinds[kind].append(node)
    prose = _prose(lines, linked)
    furniture = []
    for kind, nodes in kinds.items():
        text = _EDGE.join([node.text() for node in nodes])
        if prose < _ENOUGH_PROSE:  # a list of links may be what the page is for, as a table of contents is
            size = sum(map(len, _lines(text)))
            is_content = size > _FURNITURE_SHARE * sum(map(len, lines)) and not _NAVIGATION.search(kind)
        else:
            most = _FURNITURE_SHARE * prose
            is_content = len(text) > most and _prose(_lines(text), linked) > most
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
    if classes and _names_furniture(classes[:300]):
        return classes
    # The id of a section is often made from its heading, which may well be about menus or cookies.
    name = attributes.get("id")
    if name and tag != "section" and "sect" not in classes and name.count("-") < 3 and _names_furniture(name[:100]):
        return name
    return None


@lru_cache(maxsize=8192)
def _names_furniture(names: str) -> bool:
    if not names.islower():
        names = _CAPITAL.sub("-", names).lower()
    if _FURNITURE_WORDS.isdisjoint(names.encode().translate(_ONLY_LETTERS).decode().split()):
        return not _UNSEEN_NAMES.isdisjoint(names.split())
    return not _FURNITURE_WORDS.isdisjoint(re.findall("[a-z]+", _OTHER_NAME.sub("", names)))


def _without_leading_links(lines: list[str], linked: set[str]) -> list[str]:
    """Links before the first prose are a menu that has no name, unless links are much of the page."""
    if 3 * sum(map(len, filter(linked.__contains__, lines))) > sum(map(len, lines)):
        return lines
    prose = (place for place, line in enumerate(lines) if len(line) >= _PROSE_CHARACTERS and line not in linked)
    start = next(prose, 0)
    return [line for line in lines[:start] if line not in linked] + lines[start:]


def _without_repeats(lines: list[str]) -> list[str]:
    """A long line that comes again is a quotation, a notice, or the layout for another size of screen."""
    return list({line if len(line) >= _PROSE_CHARACTERS else place: line for place, line in enumerate(lines)}.values())
