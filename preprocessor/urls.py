"""Addresses, resolved as a browser does (WHATWG URL) and reduced to one spelling for each page."""

import re

from ada_url import join_url, normalize_url

from preprocessor.errors import InvalidInput

MAX_URL_LENGTH = 8192

# Parameters that name the visit, never the content. Short `sid` and `s` values are often a story or a search.
_VISIT_PARAMETER = re.compile(
    r"(?:utm_\w*|[gd]clid|[gw]braid|fbclid|msclkid|yclid|igshid|mc_[ce]id|_ga|_gl|_hsenc|_hsmi|mkt_tok"
    r"|phpsessid|jsessionid|aspsessionid\w*|session_?id|sessid|cfid|cftoken|oscsid|zenid)(?:=.*)?"
    r"|sid=[0-9a-z]{24,}",
    re.IGNORECASE,
)
_SESSION_IN_PATH = re.compile(r";jsessionid=[^/;]*", re.IGNORECASE)
_HAS_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*:(?!\d+(?:[/?#]|$))", re.IGNORECASE)
_SERVES_PLAIN_HTTP = re.compile(r"(?:localhost|[\d.]+|\[.*\]|[^/?#]*:(?!443\b)\d+)(?:[/?#]|$)", re.IGNORECASE)


def normalize(address: str, base: str | None = None) -> str | None:
    """The http(s) address without fragment, password or visit parameters; None for anything else."""
    try:
        url = join_url(base, address) if base else normalize_url(address)
    except ValueError:
        return None
    if not url.startswith(("http://", "https://")):
        return None
    url, _, query = url.partition("#")[0].partition("?")
    if "@" in url:
        scheme, _, authority, path = url.split("/", 3)
        url = f"{scheme}//{authority.rpartition('@')[2]}/{path}"
    if ";" in url and _SESSION_IN_PATH.search(url):  # what is left may be `..`, or no host at all
        return normalize(f"{_SESSION_IN_PATH.sub('', url)}?{query}")
    if query:
        query = "&".join(part for part in query.split("&") if not _VISIT_PARAMETER.fullmatch(part))
    return f"{url}?{query}" if query else url


def typed_url(text: str) -> str:
    """An address as a person typed it. Without a scheme it is https, or http for an IP address or a port."""
    text = text.strip().removeprefix("<").removesuffix(">")
    address = text
    if not _HAS_SCHEME.match(text):
        address = f"{'http' if _SERVES_PLAIN_HTTP.match(text) else 'https'}://{text}"
    url = None if text.startswith(("/", ".")) else normalize(address)
    if url is None:
        raise InvalidInput(f"{text[:200]!r} is not an http or https address")
    if "@" in normalize_url(address).split("/")[2]:
        raise InvalidInput(f"The address on {host_of(url)} holds a user name; give it under `logins` in the settings")
    if len(url) > MAX_URL_LENGTH:
        raise InvalidInput(f"{url[:60]}... is longer than {MAX_URL_LENGTH} characters")
    return url


def is_web(url: str) -> bool:
    """False for the relative path of a file that was imported without an address."""
    return url.startswith(("http://", "https://"))


def origin_of(url: str) -> str:
    """The scheme, host and port of a normalized address."""
    return url[: url.index("/", 8)]


def host_of(url: str) -> str:
    """The host of a normalized address, with its port if it has one; empty for a relative path."""
    return url.split("/", 3)[2] if is_web(url) else ""


def site_of(url: str) -> str:
    """The host less `www.`: what people mean by "the same site"."""
    return host_of(url).removeprefix("www.")


def path_of(url: str) -> str:
    """The path and query of a normalized address."""
    return url[url.index("/", 8) :] if is_web(url) else url
