"""Templates, static files, and links that stay right under a path prefix."""

import re
import zlib
from functools import lru_cache, partial
from pathlib import Path
from typing import Any
from urllib.parse import quote, quote_plus

from fastapi import Request, Response
from fastapi.responses import RedirectResponse
from fastapi.staticfiles import StaticFiles
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from search_api.guards.access import caller_of
from search_api.service import service_of
from search_api.web import filters

_FOLDER = Path(__file__).parent.parent
_ASSETS_VERSION = f"{zlib.crc32(b''.join(path.read_bytes() for path in sorted((_FOLDER / 'static').iterdir()))):x}"
# XML forbids most of these, and the direction marks could make an address read as another.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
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
    return service_of(request).collection.settings.path_prefix


def place_of(request: Request) -> str:
    """The request's own path and query, for a form to carry to `redirect_back`."""
    path = quote(request.scope["path"])
    return f"{path}?{request.query_params}" if request.query_params else path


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


_TEMPLATES = Environment(
    loader=FileSystemLoader(_FOLDER / "templates"),
    autoescape=True,
    auto_reload=False,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.globals |= {"assets_version": _ASSETS_VERSION, "place_of": place_of}
_TEMPLATES.tests |= filters.TESTS
_TEMPLATES.filters |= filters.FILTERS
