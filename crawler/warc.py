"""Reading WARC files (ISO 28500).

Records are framed here, since warcio's reader passes a cut-off record as whole and refuses a file gzipped in one piece.
"""

import io
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from warcio.bufferedreaders import ChunkedDataReader

from crawler.folders import Stream, located
from crawler.warc_writer import PATH_PREFIX, TITLE_FIELD, TRANSPORT_HEADERS
from preprocessor.decoding import decompress, storable
from preprocessor.errors import InvalidInput, Unreadable
from preprocessor.limits import MAX_BODY_BYTES, check_size
from preprocessor.media import is_readable, page_type
from preprocessor.page import Source
from preprocessor.urls import MAX_URL_LENGTH, normalize, path_of

_MAX_HEADER_BYTES = 2**18
_VERSION = re.compile(rb"WARC/\d\.\d+\s*")
_BLANK_LINE = re.compile(rb"\r?\n\r?\n")
_FOLD = re.compile(r"\n[ \t]+")  # a field goes on in an indented line
_STATUS = re.compile(rb"HTTP/[\d.]+ +(\d{3})")


def read_warc(stream: Stream, file: Path) -> Iterator[Source | Unreadable]:
    number = 0
    lost = False  # between a broken record and the start of the next
    while line := stream.readline(_MAX_HEADER_BYTES):
        if not line.strip():
            continue
        if not line.endswith(b"\n") and b"WARC/".startswith(line[:5]):
            raise InvalidInput(f"{file} is cut off in the middle of record {number + 1}")
        if not _VERSION.fullmatch(line):
            if not lost:
                yield located(Unreadable("bad record: no WARC header"), file, f"after record {number}")
            lost = True
            continue
        number += 1
        lost = False
        try:
            record = _read_record(stream)
        except Unreadable as error:
            lost = True
            yield located(error, file, f"record {number}")
            continue
        if record is None:
            raise InvalidInput(f"{file} is cut off in the middle of record {number}")
        try:
            if source := _source(*record):
                yield source
        except Unreadable as error:
            yield located(error, file, f"record {number}")


def _read_record(stream: Stream) -> tuple[dict[str, str], bytes] | None:
    """The fields and the block, of which little past the limit is kept. None if the file ends first."""
    head = bytearray()
    while (line := stream.readline(_MAX_HEADER_BYTES)) not in (b"\r\n", b"\n"):
        if not line:
            return None
        head += line
        if len(head) > _MAX_HEADER_BYTES:
            raise Unreadable("bad record: its header has no end")
    fields = _fields(bytes(head))
    if not re.fullmatch("[0-9]{1,15}", fields.get("content-length", "")):
        raise Unreadable("bad record: no Content-Length")
    left = int(fields["content-length"])
    block = stream.read(min(left, MAX_BODY_BYTES + _MAX_HEADER_BYTES))
    left -= len(block)
    while left and (skipped := stream.read(min(left, 2**20))):
        left -= len(skipped)
    if left:
        return None
    try:
        ending = stream.readline(2)
    except EOFError:  # the block is whole; the next read meets the same end and reports it
        ending = b""
    if ending.strip():
        raise Unreadable("bad record: its Content-Length is wrong")
    return fields, block


def _fields(head: bytes) -> dict[str, str]:
    fields: dict[str, str] = {}
    text = storable(head.decode(errors="replace")).replace("\r", "")
    for line in _FOLD.sub(" ", text).split("\n"):
        name, colon, value = line.partition(":")
        name, value = name.strip().lower(), value.strip()
        if colon and name not in fields:
            fields[name] = value
        elif colon and fields[name] != value:
            fields[name] += f", {value}"
    return fields


def _source(fields: dict[str, str], block: bytes) -> Source | None:
    """None for a record that is no page."""
    kind = fields.get("warc-type")
    target = fields.get("warc-target-uri", "").removeprefix("<").removesuffix(">")
    if kind not in ("response", "resource", "conversion"):
        return None
    if target.startswith(PATH_PREFIX):
        url: str | None = storable(unquote(target.removeprefix(PATH_PREFIX)))
    elif re.match(r"(?!https?:)[a-z]+:", target, re.IGNORECASE):  # a crawler's own notes, DNS answers and the like
        return None
    else:
        url = normalize(target)
    if not url or len(url) > MAX_URL_LENGTH:
        raise Unreadable(f"bad address: {target[:100]!r}")

    headers, body = {"content-type": fields.get("content-type", "")}, block
    if kind == "response":
        status = _STATUS.match(block)
        if status is None:
            raise Unreadable("bad record: no HTTP response")
        if status[1] not in (b"200", b"203"):
            return None
        head, *rest = _BLANK_LINE.split(block, maxsplit=1)
        headers, body = _fields(head.partition(b"\n")[2]), b"".join(rest)
    if not is_readable(headers.get("content-type")) or path_of(url) == "/robots.txt":
        return None
    body = _payload(headers, body)
    if page_type(headers.get("content-type"), body) is None:
        return None
    kept = {name: value for name, value in headers.items() if name not in TRANSPORT_HEADERS}
    return Source(url, body, kept, storable(unquote(fields.get(TITLE_FIELD.lower(), ""))))


def _payload(headers: dict[str, str], body: bytes) -> bytes:
    check_size(len(body))
    if "chunked" in headers.get("transfer-encoding", "").lower():
        body = ChunkedDataReader(io.BytesIO(body)).read()
    for coding in reversed(headers.get("content-encoding", "").lower().split(",")[:3]):
        body = decompress(body, coding.strip())
    return body
