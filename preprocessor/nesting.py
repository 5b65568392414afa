"""Refusing markup that would keep the HTML parser busy for minutes, before the parser sees it."""

import re
from collections import defaultdict

from preprocessor.errors import Unreadable
from preprocessor.limits import MAX_ATTRIBUTES, MAX_NESTING, MAX_TAGS

_STRETCH = 2048  # characters; it can open no more than a third as many elements
_ALWAYS_CHECKED_TAGS = 20_000  # stray end tags can fool the quick count, which matters only in a large document

_TAG = re.compile(
    rb"<!--.*?(?:-->|\Z)|<(script|style|textarea)[\s>].*?(?:</\1|\Z)|<(/?)([a-z][^\s/<>]*+)([^<>]*+)",
    re.IGNORECASE | re.DOTALL,
)
_OPEN_TAG = re.compile(rb"<[a-z][^\s/<>]*+([^<>]*+)", re.IGNORECASE)
_QUOTED = re.compile(rb"""="[^"]*+(?:"|\Z)|='[^']*+(?:'|\Z)""")
_VOID = re.compile("area|base|basefont|br|col|embed|frame|hr|img|input|link|meta|param|source|track|wbr|body|html|form")
_ENDED_BY_THE_NEXT = frozenset({"a", "dd", "dt", "li", "nobr", "optgroup", "option", "p", "rp", "rt", "td", "th", "tr"})
_LISTS = ("ul", "ol", "dl", "table")


def check_markup(html: bytes) -> None:
    tags = html.count(b"<")
    if tags > MAX_TAGS:
        raise Unreadable(f"too many tags: over {MAX_TAGS:,}")
    if tags > _ALWAYS_CHECKED_TAGS or _may_be_deep(html, tags):
        _check_depth(html)
    _check_attributes(html)


def _may_be_deep(html: bytes, tags_left: int) -> bool:
    """A quick count of start tags less end tags, which stops when too few tags are left to pass the limit."""
    depth = start = 0
    while depth + tags_left > MAX_NESTING:
        if depth > MAX_NESTING - _STRETCH // 3:
            return True
        end = start + _STRETCH
        if tags := html.count(b"<", start, end):
            depth = max(0, depth + tags - 2 * html.count(b"</", start, end + 1))
        tags_left, start = tags_left - tags, end
    return False


def _check_depth(html: bytes) -> None:
    """Follow the open elements roughly as the parser will, end tags that may be left out included."""
    stack: list[str] = []
    places: defaultdict[str, list[int]] = defaultdict(list)

    def close(name: str) -> None:
        place = places[name][-1]
        while len(stack) > place:
            places[stack.pop()].pop()

    for _, slash, written, attributes in _TAG.findall(html):
        name = written.decode("latin-1").lower()
        if slash:
            if places[name]:
                close(name)
        elif name and not _VOID.fullmatch(name) and not (attributes.endswith(b"/") and places["svg"]):
            if name in _ENDED_BY_THE_NEXT and places[name]:
                inner_list = max((places[kind][-1] for kind in _LISTS if places[kind]), default=-1)
                if places[name][-1] > inner_list:
                    close(name)
            places[name].append(len(stack))
            stack.append(name)
            if len(stack) > MAX_NESTING:
                raise Unreadable(f"nested too deeply: over {MAX_NESTING:,} levels")


def _check_attributes(html: bytes) -> None:
    """A tag with too many attributes is a long run without `>`, so only the tags that open such runs are read."""
    start = read = 0
    while start < len(html):
        end = html.find(b">", start)
        end = len(html) if end < 0 else end
        if end - start >= MAX_ATTRIBUTES:
            opening = html.rfind(b"<", read, start + 1)
            suspect = _OPEN_TAG.match(html, opening, end) if opening >= 0 else None
            # It may be a comparison in a script, which only a reading from the start can tell.
            if suspect and _is_crowded(suspect[1]):
                if any(_is_crowded(tag[4] or b"") for tag in _TAG.finditer(html)):
                    raise Unreadable(f"too many attributes: over {MAX_ATTRIBUTES:,} in one tag")
                return
        read, start = end, max(end, start + MAX_ATTRIBUTES)


def _is_crowded(attributes: bytes) -> bool:
    return len(attributes) > 2 * MAX_ATTRIBUTES and len(_QUOTED.sub(b" ", attributes).split()) > MAX_ATTRIBUTES
