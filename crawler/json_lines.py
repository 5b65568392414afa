"""JSON Lines of `{url, title, text}`, with `language` and `published` where known."""

import io
import json
import math
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from email.utils import format_datetime
from pathlib import Path

from w3lib.encoding import read_bom

from crawler.folders import CONTENT_TYPES, Stream, address_of, located, suffix_of
from preprocessor.dates import read_date
from preprocessor.decoding import decode, storable
from preprocessor.errors import InvalidInput, Unreadable
from preprocessor.limits import MAX_BODY_BYTES, check_size
from preprocessor.page import Source
from preprocessor.urls import MAX_URL_LENGTH, normalize

_STARTS_WITH_HOST = re.compile(r"[\w-]+(?:\.[\w-]+)+(?::\d+)?(?:[/?]|$)")
_PADDING = " \t\n\ufeff\x1a\x1e\0"


def read_json_lines(stream: Stream, file: Path, base_url: str | None = None) -> Iterator[Source | Unreadable]:
    encoding = read_bom(stream.peek(4)[:4])[0] or "utf-8"
    # Bytes that are not UTF-8 are kept, so that the line can be decoded as what it is.
    errors = "surrogateescape" if encoding == "utf-8" else "replace"
    text = io.TextIOWrapper(stream, encoding, errors)
    for number, line in enumerate(iter(lambda: text.readline(MAX_BODY_BYTES + 1), ""), 1):
        if len(line) > MAX_BODY_BYTES:
            rest = line
            while rest and not rest.endswith("\n"):
                rest = text.readline(2**20)
        record = line.strip(_PADDING).removesuffix(",")
        if record in ("", "[", "]") or record.startswith(("#", "//", "```")):
            continue
        try:
            check_size(len(line))
            yield _source(json.loads(_mended(record), strict=False), base_url)
        except Unreadable as error:
            yield located(error, file, f"line {number}")
        except (ValueError, RecursionError) as error:
            if record.startswith("{") and not line.endswith("\n"):
                raise InvalidInput(f"{file} is cut off in the middle of line {number}") from None
            reason = error.msg.removesuffix(" at") if isinstance(error, json.JSONDecodeError) else "past its limits"
            yield located(Unreadable(f"not JSON: {reason}"), file, f"line {number}")


def _mended(line: str) -> str:
    try:
        line.encode()
    except UnicodeEncodeError:
        return decode(line.encode(errors="surrogateescape"))
    return line


def _source(record: object, base_url: str | None) -> Source:
    if not isinstance(record, dict):
        raise Unreadable("bad record: not an object")
    fields = {name.strip().lower(): value for name, value in record.items()}
    url, title, text = (_string(fields, name) for name in ("url", "title", "text"))
    if not url.strip():
        raise Unreadable("bad record: no `url`")
    if "text" not in fields:
        raise Unreadable("bad record: no `text`")
    headers = {"content-type": "text/plain; charset=utf-8"}
    if isinstance(language := fields.get("language"), str) and re.fullmatch(r"[\w-]{2,35}", language, re.ASCII):
        headers["content-language"] = language
    if isinstance(published := fields.get("published"), str) and (day := read_date(published)):
        headers["last-modified"] = format_datetime(datetime(day.year, day.month, day.day, tzinfo=UTC), usegmt=True)
    body = text.encode()
    check_size(len(body))
    return Source(_address(url.strip(), base_url), body, headers, title)


def _string(fields: dict[str, object], name: str) -> str:
    value = fields.get(name)
    if isinstance(value, list | dict):
        raise Unreadable(f"bad record: `{name}` is not a string")
    if value is None or (isinstance(value, float) and math.isnan(value)):  # data frames write NaN for "none"
        return ""
    return storable(str(value))


def _address(written: str, base_url: str | None) -> str:
    """An http(s) address, or the relative path that an export gives for a page from a folder."""
    url = normalize(written)
    if url is None and not re.match(r"\w+:(?!\d)", written):
        if suffix_of(Path(written)) in CONTENT_TYPES:
            url = address_of(written.lstrip("/"), base_url)
        elif base_url:
            url = normalize(written, address_of("", base_url))
        elif _STARTS_WITH_HOST.match(written):
            url = normalize(f"https://{written}")
    if not url or len(url) > MAX_URL_LENGTH:
        raise Unreadable(f"bad address: {written[:100]!r}")
    return url
