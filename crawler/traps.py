"""Telling the addresses that a site can invent without end. Suspects go last; they are never dropped."""

import re
from collections import Counter

from preprocessor.urls import path_of, site_of

MAX_SEGMENTS = 20
MAX_PARAMETERS = 5

_CALENDAR = re.compile(
    r"[?&](?:\w*(?:year|month|week|day|date)|[ymd]|ym|cal\w*)=-?\d"  # ?month=7
    r"|[/=_-](?:19|2\d)\d\d[/-]\d\d?(?:[/-]\d\d?)?(?:/|\.\w+)?(?:$|[?&])"  # /2031/07/ with no article after it
    r"|/(?:cal|calendar|kalender|agenda)\b[^a-z]*(?:[a-z]+[=/])?-?\d",
    re.IGNORECASE,
)
_NUMBERS = re.compile(r"\d+")
_VALUES = re.compile(r"=[^&]*")


def is_suspect(url: str, parent: str | None) -> bool:
    address = path_of(url)
    path, _, query = address.partition("?")
    if parent and _CALENDAR.search(address) and _CALENDAR.search(path_of(parent)):
        return True
    return query.count("&") >= MAX_PARAMETERS or _loops([part for part in path.split("/") if part])


def _loops(segments: list[str]) -> bool:
    if len(segments) > MAX_SEGMENTS:
        return True
    if len(set(segments)) == len(segments):
        return False
    return max(Counter(segments).values()) > 2 or any(
        segments[start : start + size] == segments[start + size : start + 2 * size]
        for size in range(2, len(segments) // 2 + 1)
        for start in range(len(segments) - 2 * size + 1)
    )


def shape(url: str) -> str:
    """The address less its numbers and parameter values: what pages from one template share."""
    return site_of(url) + _NUMBERS.sub("0", _VALUES.sub("", path_of(url)))
