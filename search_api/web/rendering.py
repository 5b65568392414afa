"""Templates, static files, and links that stay right under a path prefix."""

import re
import threading
import time
import zlib
from datetime import UTC, datetime
from functools import lru_cache, partial
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import quote, quote_plus, unquote

from cachetools import TTLCache, cached
from fastapi import Request, Response
from fastapi.responses import RedirectResponse
from fastapi.staticfiles import StaticFiles
from jinja2 import Environment, FileSystemLoader, StrictUndefined, pass_context
from jinja2.runtime import Context
from markupsafe import Markup

from operations.collection import Collection
from preprocessor.urls import is_web
from search_api.guards.access import caller_of
from search_api.results import Hit
from store import categories

HUES = 8
SHOWN_URL_LENGTH = 200

_FOLDER = Path(__file__).parent.parent
_ASSETS_VERSION = f"{zlib.crc32(b''.join(path.read_bytes() for path in sorted((_FOLDER / 'static').iterdir()))):x}"
# XML forbids most of these, and the direction marks could make an address read as another.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_UNITS = ((86_400, "day"), (3600, "hour"), (60, "minute"), (1, "second"))
_LOCAL = re.compile(r"/(?![/\\\s])")


class Assets(StaticFiles):
    def __init__(self) -> None:
        super().__init__(directory=_FOLDER / "static")

    def file_response(self, *args: Any, **options: Any) -> Response:
        response = super().file_response(*args, **options)
        response.headers["Cache-Control"] = "public, max-age=31536000, immutable"  # links to them carry a version
        return response


def link(prefix: str, path: str, /, **parameters: object) -> str:
    """Empty parameters are left out, and a list repeats its name."""
    query = "&".join(
        f"{name}={_quoted(str(each), in_query=True)}"
        for name, value in parameters.items()
        if value
        for each in (value if isinstance(value, list | tuple) else [value])
    )
    return f"{prefix}{_quoted(path)}?{query}" if query else f"{prefix}{_quoted(path)}"


@lru_cache(maxsize=512)  # a results page has some fifty links, made of the same few parts
def _quoted(text: str, in_query: bool = False) -> str:
    return quote_plus(text, safe="/:") if in_query else quote(text)


def prefix_of(request: Request) -> str:
    prefix: str = request.scope["service"].collection.settings.path_prefix
    return prefix


def redirect(request: Request, path: str, /, **parameters: object) -> Response:
    return RedirectResponse(link(prefix_of(request), path, **parameters), 303)


def redirect_back(request: Request, place: str, otherwise: str) -> Response:
    """To a path and query that a form carried, if that is on this site."""
    return RedirectResponse(prefix_of(request) + (place if _LOCAL.match(place) else otherwise), 303)


def render(
    request: Request, template: str, status: int = 200, media_type: str = "text/html", /, **values: object
) -> Response:
    shared = {"request": request, "who": caller_of(request), "link": partial(link, prefix_of(request))}
    text = _TEMPLATES.get_template(template).render(shared | values)
    return Response(_UNPRINTABLE.sub("\ufffd", text), status, media_type=media_type)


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
    tops = _top_categories(context["request"].scope["service"].collection)
    return f"hue{tops.get(category.partition('/')[0], len(tops)) % HUES}"


@cached(TTLCache(8, 5), lock=threading.Lock())
def _top_categories(collection: Collection) -> dict[str, int]:
    """Numbered by age, so that neighbours differ in colour and a new category changes no other's."""
    with collection.database.read() as connection:
        known = sorted(categories.every(connection), key=lambda category: category.id)
    return {name: number for number, name in enumerate(dict.fromkeys(each.name.partition("/")[0] for each in known))}


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def duration(seconds: float) -> str:
    length, unit = next(
        ((length, unit) for length, unit in _UNITS if seconds >= 2 * length or seconds == length), _UNITS[-1]
    )
    return counted(round(seconds / length), unit)


def from_now(moment: float) -> str:
    seconds = moment - time.time()
    if -60 < seconds <= 0:
        return "just now"
    return f"in {duration(seconds)}" if seconds > 0 else f"{duration(-seconds)} ago"


_TEMPLATES = Environment(
    loader=FileSystemLoader(_FOLDER / "templates"),
    autoescape=True,
    auto_reload=False,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.globals["assets_version"] = _ASSETS_VERSION
_TEMPLATES.tests |= {"web": is_web, "future": lambda moment: moment > time.time()}
_TEMPLATES.filters |= {
    "snippet": snippet,
    "untitled": untitled,
    "prose": prose,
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
