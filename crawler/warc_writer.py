"""Writing WARC files (ISO 28500).

Records are framed here, since warcio's writer percent-encodes headers that are not ASCII, and a page must come back
as it was.
"""

import base64
import hashlib
import re
import uuid
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import IO
from urllib.parse import quote

from preprocessor.page import Source
from preprocessor.urls import is_web

# These describe the bytes on the wire, and a source holds the decoded body.
TRANSPORT_HEADERS = ("content-length", "content-encoding", "transfer-encoding")

# What WARC has no place for: the path of a page that has no address, and a title that stands beside the text.
PATH_PREFIX = "http://files.scenthound.invalid/"
TITLE_FIELD = "Scenthound-Title"


def write_warc(stream: IO[bytes], sources: Iterable[tuple[Source, float]]) -> None:
    """Write each source, with the time at which it was fetched, as an uncompressed response record."""
    _write_record(stream, "warcinfo", datetime.now(UTC), "application/warc-fields", b"software: Scenthound\r\n", {})
    for source, fetched_at in sources:
        headers = {name: value for name, value in source.headers.items() if name not in TRANSPORT_HEADERS}
        block = _head("HTTP/1.1 200 OK", headers | {"content-length": str(len(source.body))}) + source.body
        fields = {
            "WARC-Target-URI": source.url if is_web(source.url) else PATH_PREFIX + quote(source.url),
            "WARC-Payload-Digest": _digest(source.body),
        }
        if source.title:
            fields[TITLE_FIELD] = quote(source.title)
        moment = datetime.fromtimestamp(fetched_at, UTC)
        _write_record(stream, "response", moment, "application/http; msgtype=response", block, fields)


def _write_record(
    stream: IO[bytes], kind: str, moment: datetime, content_type: str, block: bytes, fields: dict[str, str]
) -> None:
    fields = {
        "WARC-Type": kind,
        "WARC-Record-ID": f"<{uuid.uuid4().urn}>",
        "WARC-Date": f"{moment:%Y-%m-%dT%H:%M:%SZ}",
        **fields,
        "WARC-Block-Digest": _digest(block),
        "Content-Type": content_type,
        "Content-Length": str(len(block)),
    }
    stream.write(_head("WARC/1.0", fields) + block + b"\r\n\r\n")


def _head(first_line: str, fields: dict[str, str]) -> bytes:
    lines = [first_line, *(re.sub(r"[\r\n]+", " ", f"{name}: {value}") for name, value in fields.items())]
    return "\r\n".join([*lines, "", ""]).encode(errors="replace")


def _digest(data: bytes) -> str:
    return f"sha1:{base64.b32encode(hashlib.sha1(data, usedforsecurity=False).digest()).decode()}"
