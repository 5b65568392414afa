"""Bytes to text, and compressed bytes to bytes."""

import gzip
import io
import re
import zlib

import zstandard
from w3lib.encoding import html_to_unicode

from preprocessor.errors import Unreadable
from preprocessor.limits import MAX_BODY_BYTES, check_size

GZIP_MAGIC = b"\x1f\x8b"
GZIP_ERRORS = (EOFError, gzip.BadGzipFile, zlib.error)

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def decode(body: bytes, content_type: str = "") -> str:
    """As a browser does: by the byte-order mark, the header, the meta tag, then the bytes themselves."""
    if body[-5:].lower() == b"<meta":  # w3lib 2.6.0 panics on this ending
        return decode(body + b" ", content_type).removesuffix(" ")
    return html_to_unicode(storable(content_type), body)[1].replace("\0", "")


def storable(text: str) -> str:
    """Without NUL and lone surrogates, which databases and UTF-8 refuse."""
    return _UNSTORABLE.sub("", text)


def decompress(body: bytes, coding: str) -> bytes:
    """Undo one HTTP content coding. No more than the limit on bodies is ever unpacked."""
    most = MAX_BODY_BYTES + 1
    try:
        if coding in ("gzip", "x-gzip") and body.startswith(GZIP_MAGIC):
            body = gzip.GzipFile(fileobj=io.BytesIO(body)).read(most)
        elif coding == "deflate":
            # Servers send it with and without the zlib header.
            body = zlib.decompressobj(zlib.MAX_WBITS if body[:1] == b"x" else -zlib.MAX_WBITS).decompress(body, most)
        elif coding == "zstd":
            body = zstandard.ZstdDecompressor().stream_reader(body, read_across_frames=True).read(most)
        elif coding == "br":
            body = _unpack_brotli(body, most)
    except (*GZIP_ERRORS, zstandard.ZstdError) as error:
        raise Unreadable(f"damaged compression: {error}") from None
    check_size(len(body))
    return body


def _unpack_brotli(body: bytes, most: int) -> bytes:
    import brotli

    try:
        return bytes(brotli.Decompressor().process(body, output_buffer_limit=most))
    except brotli.error as error:
        raise Unreadable(f"damaged compression: {error}") from None
