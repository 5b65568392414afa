"""What a page asks of crawlers, in its headers and meta tags."""

import re
from collections.abc import Iterable

from preprocessor.urls import MAX_URL_LENGTH, normalize

AGENT_TOKEN = "scenthound"

_RULES_WITH_VALUES = ("max-snippet", "max-image-preview", "max-video-preview", "unavailable_after")
_RULE = re.compile(r"(?<![\w-])([a-z][\w-]*+)(?:/[\d.]+)?\s*(:?)")
_LINK = re.compile(r"<([^<>]*)>([^<]*)")
_CANONICAL = re.compile(r""";\s*rel\s*=\s*(?:["'][^"']*)?\bcanonical\b""", re.IGNORECASE)
_REFRESH = re.compile(r"""\s*+(\d{0,9})[\d.]*+\s*+[;,\s]?\s*+(?:url\s*=\s*)?(?:'([^']*)|"([^"]*)|(.*))""", re.I | re.S)


def robots_rules(header: str, meta_contents: Iterable[str] = ()) -> set[str]:
    """The rules that apply to this crawler, such as "noindex". `header` is X-Robots-Tag, its lines joined."""
    rules = set()
    for line in (*header.splitlines(), *meta_contents):
        applies = True  # until the line names another crawler, as in "otherbot: noindex, nofollow"
        is_value = False
        for word, colon in _RULE.findall(re.sub(r"max-[\w-]{1,20}\s*:\s*-?\d+", "", line.lower())):
            if colon and word not in _RULES_WITH_VALUES:
                applies = word in (AGENT_TOKEN, "robots")
            elif applies and not is_value:
                rules.add(word)
            is_value = word == "max-image-preview"  # its value may be "none"
    return rules | {"noindex", "nofollow"} if "none" in rules else rules


def canonical_of(link_header: str, hrefs: Iterable[str], url: str, base: str) -> str | None:
    """The one canonical address that the header and the link tags name. Two that disagree count as none."""
    named = {normalize(target, url) for target, rest in _LINK.findall(link_header) if _CANONICAL.search(rest)}
    named |= {normalize(href, base) for href in hrefs if href.strip()}
    targets = [target for target in named if target and len(target) <= MAX_URL_LENGTH]
    return targets[0] if len(targets) == 1 else None


def read_refresh(content: str, base: str) -> tuple[int, str] | None:
    """The seconds and the target of a refresh (HTML, "shared declarative refresh steps")."""
    match = _REFRESH.match(content)
    if not match or not match[1] or not (written := (match[2] or match[3] or match[4] or "").strip()):
        return None
    target = normalize(written, base)
    return (int(match[1]), target) if target and len(target) <= MAX_URL_LENGTH else None
