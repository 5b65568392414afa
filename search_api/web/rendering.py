"""Templates, static files, and links that stay right under a path prefix."""

import re
import zlib
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, urlencode

from fastapi import Request, Response
from fastapi.responses import RedirectResponse
from fastapi.staticfiles import StaticFiles
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from preprocessor.urls import is_web
from search_api.guards.access import caller_of

HUES = 8
SHOWN_URL_LENGTH = 200

_FOLDER = Path(__file__).parent.parent
_ASSETS_VERSION = f"{zlib.crc32(b''.join(path.read_bytes() for path in sorted((_FOLDER / 'static').iterdir()))):x}"
# XML forbids most of these, and the direction marks could make an address read as another.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


class Assets(StaticFiles):
    def __init__(self) -> None:
        super().__init__(directory=_FOLDER / "static")

    def file_response(self, *args: Any, **options: Any) -> Response:
        response = super().file_response(*args, **options)
        response.headers["Cache-Control"] = "public, max-age=31536000, immutable"  # links to them carry a version
        return response


def link(prefix: str, path: str, /, **parameters: object) -> str:
    query = urlencode({name: value for name, value in parameters.items() if value}, doseq=True, safe="/:")
    return f"{prefix}{quote(path)}?{query}" if query else f"{prefix}{quote(path)}"


def prefix_of(request: Request) -> str:
    prefix: str = request.scope["service"].collection.settings.path_prefix
    return prefix


def redirect(request: Request, path: str, /, **parameters: object) -> Response:
    return RedirectResponse(link(prefix_of(request), path, **parameters), 303)


def render(
    request: Request, template: str, status: int = 200, media_type: str = "text/html", /, **values: object
) -> Response:
    shared = {"request": request, "caller": caller_of(request), "link": partial(link, prefix_of(request))}
    text = _TEMPLATES.get_template(template).render(shared | values)
    return Response(_UNPRINTABLE.sub("\ufffd", text), status, media_type=media_type)


def marked(text: str, highlights: list[tuple[int, int]]) -> Markup:
    parts, at = [], 0
    for start, end in highlights:
        parts.append(f"{escape(text[at:start])}<mark>{escape(text[start:end])}</mark>")
        at = end
    return Markup("".join(parts)) + text[at:]


def short_url(url: str) -> str:
    return unquote(url[:SHOWN_URL_LENGTH].split("://", 1)[-1]).removeprefix("www.").rstrip("/")


def hue(category: str) -> str:
    """The CSS class of a category's colour, which it shares with all under it."""
    return f"hue{zlib.crc32(category.partition('/')[0].encode()) % HUES}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


_TEMPLATES = Environment(
    loader=FileSystemLoader(_FOLDER / "templates"),
    autoescape=True,
    auto_reload=False,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.globals["assets_version"] = _ASSETS_VERSION
_TEMPLATES.tests["web"] = is_web
_TEMPLATES.filters |= {
    "marked": marked,
    "short_url": short_url,
    "hue": hue,
    "counted": counted,
    "number": "{:,}".format,
    "percent": "{:.0%}".format,
    "moment": partial(datetime.fromtimestamp, tz=UTC),
}
