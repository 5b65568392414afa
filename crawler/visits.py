"""What came of one address: an answer's meaning, as pure functions."""

from dataclasses import dataclass, field

from crawler import politeness
from crawler.parser_process import Parsed
from preprocessor.errors import Unreadable
from preprocessor.page import Link, Page, Source
from preprocessor.sitemaps import Listing
from preprocessor.urls import MAX_URL_LENGTH, normalize
from store.frontier import Entry, State
from store.packing import PackedPage

MAX_HOPS = 10
REDIRECTS = frozenset({301, 302, 303, 307, 308})


@dataclass(frozen=True, slots=True)
class Answer:
    status: int
    headers: dict[str, str]
    body: bytes


@dataclass(frozen=True, slots=True)
class NoAnswer:
    state: State  # "failed" may pass; the others are final
    detail: str


@dataclass(frozen=True, slots=True)
class Visit:
    entry: Entry
    state: State  # "queued" hands the address back
    detail: str | None = None  # for a redirect, its target
    packed: PackedPage | None = None
    page: Page | None = None  # the one fetched, or the one held
    links: list[Link] = field(default_factory=list)
    sitemaps: list[str] = field(default_factory=list)
    withdrawn: bool = False  # the site no longer offers the page, so a stored one leaves search
    tried: bool = False  # a failed attempt, to be counted


def read_answer(entry: Entry, answer: Answer | NoAnswer) -> Visit | Source:
    """The visit, or the source that has to be parsed first."""
    if isinstance(answer, NoAnswer):
        return (
            _failed(entry, None, answer.detail)
            if answer.state == "failed"
            else Visit(entry, answer.state, answer.detail)
        )
    status = answer.status
    if status in (200, 203):
        return Source(entry.url, answer.body, answer.headers)
    if status == 304:
        return Visit(entry, "unchanged")
    if status in REDIRECTS and "location" in answer.headers:
        return _redirect(entry, answer.headers["location"], withdrawn=status in (301, 308))
    if entry.listing and status != 429:
        return Visit(entry, "no_sitemap", f"HTTP {status}")
    if politeness.is_passing(status):
        return _failed(entry, status, f"HTTP {status}")
    gone = status in (404, 410)
    return Visit(entry, "gone" if gone else "http_error", f"HTTP {status}", withdrawn=gone)


def read_parsed(entry: Entry, parsed: Parsed) -> Visit:
    if isinstance(parsed, Listing):
        return Visit(entry, "listing", links=[Link(url) for url in parsed.pages], sitemaps=parsed.sitemaps)
    if entry.listing:
        return Visit(entry, "no_sitemap", "not a sitemap")
    if isinstance(parsed, Unreadable):
        return Visit(entry, "not_a_page" if str(parsed).startswith("not a page") else "refused", str(parsed))
    page = parsed.page
    if page.redirect and page.redirect != entry.url:
        return _redirect(entry, page.redirect, withdrawn=True)
    if page.noindex:
        return Visit(entry, "noindex", links=page.links, withdrawn=True)
    return Visit(
        entry, "needs_javascript" if page.needs_javascript else "stored", packed=parsed, page=page, links=page.links
    )


def _failed(entry: Entry, status: int | None, detail: str) -> Visit:
    again = entry.attempts + 1 < politeness.max_attempts(status)
    return Visit(entry, "queued" if again else "failed", detail, tried=True)


def _redirect(entry: Entry, location: str, withdrawn: bool) -> Visit:
    target = normalize(location, entry.url)
    if target is None or len(target) > MAX_URL_LENGTH:
        return Visit(entry, "refused", "bad redirect: not to an http(s) address of a sane length")
    if target == entry.url or entry.hops >= MAX_HOPS:
        return Visit(entry, "refused", f"too many redirects: a loop, or more than {MAX_HOPS}")
    return Visit(entry, "redirected", target, withdrawn=withdrawn)
