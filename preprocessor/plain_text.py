"""Plain text to a page."""

import re
from collections.abc import Iterable
from datetime import date

from preprocessor.directives import canonical_of, robots_rules
from preprocessor.language import language_of
from preprocessor.limits import MAX_LINKS
from preprocessor.page import Link, Page, PageType, Source
from preprocessor.urls import MAX_URL_LENGTH, is_web, normalize
from preprocessor.zones import clean_title, tokenize_zones

_MAX_FIRST_LINE = 120
_LINE_WITH_A_WORD = re.compile(r"\w[^\r\n]{0,200}")


def text_page(
    source: Source,
    text: str,
    kind: PageType = "text",
    *,
    title: str = "",
    meta: str = "",
    targets: Iterable[str] = (),
    published: date | None = None,
) -> Page:
    """A page for a document without markup. One that has no title takes its first line."""
    url, headers = source.url, source.headers
    base = url if is_web(url) else ""
    given = clean_title(source.title) or clean_title(title)
    # A first line is in the body already, and may be no title at all, so it gets no extra weight.
    tokens = tokenize_zones(url, title=given, meta=meta, body=text)
    rules = robots_rules(headers.get("x-robots-tag", ""))
    urls = dict.fromkeys(filter(None, (normalize(target, base) for target in targets)))
    return Page(
        url,
        given or _first_line(text),
        text,
        tokens,
        [Link(target, follow="nofollow" not in rules) for target in urls if len(target) <= MAX_URL_LENGTH][:MAX_LINKS],
        type=kind,
        language=language_of(headers.get("content-language", ""), tokens["body"]),
        published=published,
        canonical=canonical_of(headers.get("link", ""), (), base, base),
        noindex="noindex" in rules,
    )


def _first_line(text: str) -> str:
    line = clean_title(match[0]) if (match := _LINE_WITH_A_WORD.search(text)) else ""
    return line if len(line) <= _MAX_FIRST_LINE else line[:_MAX_FIRST_LINE].rsplit(" ", 1)[0] + "…"
