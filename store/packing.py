"""A page as the values of its rows. No SQL here, so that the parser processes can do this work."""

import threading
from dataclasses import dataclass
from hashlib import blake2b
from typing import Any

import orjson
import zstandard

from preprocessor.page import Link, Page, Source, Zone
from preprocessor.terms import ANALYSER_VERSION
from preprocessor.urls import site_of

FOLDER_HEADER = "x-imported-from"  # a hash of the folder, for a file that has no address
# The headers that bear on reading a page again. Others, such as cookies, are never stored.
KEPT_HEADERS = ("content-type", "content-language", "etag", "last-modified", "link", "x-robots-tag", FOLDER_HEADER)


class _Codec(threading.local):
    """Making zstd's contexts anew would cost as much as a small page does, and each serves one thread at a time."""

    def __init__(self) -> None:
        self.compress = zstandard.ZstdCompressor(level=1).compress
        self.decompress = zstandard.ZstdDecompressor().decompress


_codec = _Codec()


@dataclass(frozen=True, slots=True)
class PackedPage:
    page: Page
    row: dict[str, Any]
    content: dict[str, Any]
    source: dict[str, Any]


def key_of(value: str | bytes) -> int:
    """A 64-bit hash that fits a signed SQL integer."""
    data = value.encode() if isinstance(value, str) else value
    return int.from_bytes(blake2b(data, digest_size=8).digest(), signed=True)


def pack(page: Page, source: Source) -> PackedPage:
    body = page.tokens["body"]
    row = {
        "key": key_of(page.url),
        "url": page.url,
        "site": site_of(page.url),
        "title": page.title,
        "type": page.type,
        "language": page.language,
        "published": page.published,
        "digest": key_of(f"{page.title}\n{page.text}"),
        "canonical_key": canonical_key(page.canonical or page.url),
        "title_key": key_of(page.title),
        "words": body.count(" ") + bool(body),
    }
    content = {
        "analyser": ANALYSER_VERSION,
        "text": _codec.compress(page.text.encode()),
        "tokens": _codec.compress(orjson.dumps(page.tokens)),
        "links": _codec.compress(orjson.dumps(page.links, default=tuple)),
    }
    headers = orjson.dumps({name: source.headers[name] for name in KEPT_HEADERS if name in source.headers})
    return PackedPage(
        page, row, content, {"digest": key_of(source.body), "headers": headers, "body": _codec.compress(source.body)}
    )


def canonical_key(url: str) -> int:
    """Equal for addresses that differ only in scheme, `www.` or a trailing slash."""
    return key_of(url.split("://", 1)[-1].removeprefix("www.").rstrip("/"))


def unpack_text(blob: bytes) -> str:
    return _codec.decompress(blob).decode()


def unpack_tokens(blob: bytes) -> dict[Zone, str]:
    tokens: dict[Zone, str] = orjson.loads(_codec.decompress(blob))
    return tokens


def unpack_links(blob: bytes) -> list[Link]:
    return [Link(*link) for link in orjson.loads(_codec.decompress(blob))]


def unpack_headers(blob: bytes) -> dict[str, str]:
    headers: dict[str, str] = orjson.loads(blob)
    return headers


def unpack_body(blob: bytes) -> bytes:
    return _codec.decompress(blob)
