"""Which addresses a crawl may follow."""

import fnmatch
import re
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from urllib.parse import unquote

from crawler.plan import CrawlPlan
from preprocessor.urls import path_of, site_of
from store.frontier import State

_NOT_A_PAGE = re.compile(
    r"\.(?:png|jpe?g|gif|webp|avif|svg|ico|bmp|tiff?|css|js|mjs|woff2?|ttf|otf|mp[34]|m4[av]|mov|avi|mkv|webm|og[gv]"
    r"|wav|flac|zip|tgz|tar|tar\.gz|bz2|xz|zst|7z|rar|exe|dmg|msi|deb|rpm|apk|iso|jar|whl|docx?|xlsx?|pptx?|e?ps|dvi)$",
    re.IGNORECASE,
)
# `/wiki/File:Cat.jpg` and `/wiki/Node.js` are pages, whatever they end in.
_MAY_BE_A_PAGE = re.compile(r"\?|/wiki/|/blob/|\.js$")


class Scope:
    def __init__(self, plan: CrawlPlan) -> None:
        self._kind = plan.scope
        self._included = _matcher(plan.include) if plan.include else lambda _url: True
        self._excluded = _matcher(plan.exclude) if plan.exclude else lambda _url: False
        self._prefixes: dict[str, set[str]] = {}
        self.widen(plan.seeds)

    def widen(self, roots: Iterable[str]) -> None:
        """Take in seeds, or the addresses that seeds redirect to."""
        for url in roots:
            self._prefixes.setdefault(self._area(url), set()).add(_prefix(url))

    def has_site(self, url: str) -> bool:
        return self._kind == "web" or self._area(url) in self._prefixes

    def refusal(self, url: str, *, seed: bool = False, listing: bool = False) -> State | None:
        """Why the address is not to be fetched, if so. A sitemap may lie anywhere on its site."""
        if self._excluded(url):
            return "excluded"
        if seed:
            return None
        if not self.has_site(url):
            return "out_of_scope"
        if listing:
            return None
        path = path_of(url)
        if self._kind == "prefix" and not path.startswith(tuple(self._prefixes[self._area(url)])):
            return "out_of_scope"
        if not self._included(url):
            return "excluded"
        return "not_a_page" if _NOT_A_PAGE.search(path) and not _MAY_BE_A_PAGE.search(path) else None

    def _area(self, url: str) -> str:
        return _domain(site_of(url)) if self._kind == "domain" else site_of(url)


def _prefix(url: str) -> str:
    """`/docs/` for `/docs/`, `/docs/intro.html` and `/docs`."""
    folder, _, name = path_of(url).partition("?")[0].rpartition("/")
    return f"{folder}/" if not name or re.search(r"\.[a-z]\w*$", name, re.IGNORECASE) else f"{folder}/{name}/"


def _matcher(globs: list[str]) -> Callable[[str], bool]:
    # In an address `?` and `[` are ordinary characters, so only `*` is special.
    escaped = (re.sub(r"[?\[]", r"[\g<0>]", glob.strip()) for glob in globs)
    pattern = re.compile("|".join(map(fnmatch.translate, escaped)))
    return lambda url: bool(pattern.match(url) or ("%" in url and pattern.match(unquote(url))))


@lru_cache(maxsize=10_000)
def _domain(site: str) -> str:
    return _suffix_list()(site) or site


@cache
def _suffix_list() -> Callable[[str], str]:
    from tldextract import TLDExtract

    # The list that ships with the library is used, so that nothing is downloaded.
    split = TLDExtract(suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True)

    def registered(site: str) -> str:
        parts = split(site)
        if parts.ipv4 or parts.ipv6:
            return ""
        return parts.top_domain_under_public_suffix or ".".join(site.partition(":")[0].split(".")[-2:])

    return registered
