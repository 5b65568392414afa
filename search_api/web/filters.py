"""How the templates write text, numbers, times and categories."""

import re
import threading
import time
from collections.abc import Callable
from datetime import UTC, datetime
from html import escape
from typing import Any
from urllib.parse import unquote

from cachetools import TTLCache, cached
from jinja2 import pass_context
from jinja2.runtime import Context
from markupsafe import Markup

from operations.collection import Collection
from operations.wording import counted
from preprocessor.urls import is_web
from search_api.results import Hit
from search_api.service import service_of
from search_api.web.console.wording import for_console
from store import categories

HUES = 8
SHOWN_URL_LENGTH = 200

_UNITS = ((86_400, "day"), (3600, "hour"), (60, "minute"))


def untitled(text: str, title: str) -> str:
    """A page's text often opens with its title. That goes, unless it is the start of a sentence."""
    rest = text.removeprefix(title)
    goes_on = not rest[:1].isspace() or (rest[1:2].islower() and not rest[1:].startswith(title))
    return text if goes_on else rest[1:]


def snippet(hit: Hit) -> Markup:
    text = hit.snippet
    at = len(text) - len(untitled(text, hit.title))
    parts = []
    for start, end in hit.highlights:
        if start >= at:
            parts.append(f"{escape(text[at:start])}<mark>{escape(text[start:end])}</mark>")
            at = end
    return Markup("".join(parts) + escape(text[at:]))


def prose(text: str) -> Markup:
    """A message of the product's own, in which backticks mark code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text)))


def short_url(url: str) -> str:
    return unquote(url[:SHOWN_URL_LENGTH].split("://", 1)[-1]).removeprefix("www.").rstrip("/")


@pass_context
def hue(context: Context, category: str) -> str:
    """The CSS class of a category's colour, which it shares with all under it."""
    tops = _top_categories(service_of(context["request"]).collection)
    return f"hue{tops.get(category.partition('/')[0], len(tops)) % HUES}"


@cached(TTLCache(8, 5), lock=threading.Lock())
def _top_categories(collection: Collection) -> dict[str, int]:
    """Numbered by age, so that neighbours differ in colour and a new category changes no other's."""
    with collection.database.read() as connection:
        known = sorted(categories.every(connection), key=lambda category: category.id)
    return {name: number for number, name in enumerate(dict.fromkeys(each.name.partition("/")[0] for each in known))}


def duration(seconds: float) -> str:
    """In the largest unit that fits twice, or just once."""
    for length, unit in _UNITS:
        if seconds >= 2 * length or seconds == length:
            return counted(round(seconds / length), unit)
    return counted(round(seconds), "second")


def from_now(moment: float) -> str:
    seconds = moment - time.time()
    if -60 < seconds <= 0:
        return "just now"
    return f"in {duration(seconds)}" if seconds > 0 else f"{duration(-seconds)} ago"


TESTS: dict[str, Callable[..., bool]] = {"web": is_web, "future": lambda moment: moment > time.time()}
FILTERS: dict[str, Callable[..., Any]] = {
    "snippet": snippet,
    "untitled": untitled,
    "prose": prose,
    "for_console": for_console,
    "short_url": short_url,
    "hue": hue,
    "parent": lambda category: category.rpartition("/")[0],
    "counted": counted,
    "number": "{:,}".format,
    "percent": "{:.0%}".format,
    "timestamp": lambda seconds: datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds"),
    "duration": duration,
    "from_now": from_now,
}
