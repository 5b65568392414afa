"""The way in for an import: any supported file or folder to its sources."""

import re
from collections.abc import Iterator
from pathlib import Path

from crawler.folders import CONTENT_TYPES, address_of, open_file, read_member, read_page, suffix_of, walk
from crawler.json_lines import read_json_lines
from crawler.warc import read_warc
from preprocessor.decoding import decode
from preprocessor.errors import InvalidInput, ScenthoundError, Unreadable
from preprocessor.page import Source

_JSON_LINES = (".jsonl", ".ndjson")
_ARCHIVES = (".warc", ".wet", *_JSON_LINES)
_OBJECT_ON_A_LINE = re.compile(r'\s*(?:\[\s*\n\s*)?\{[ \t]*"')
_OTHER_JSON = re.compile(r"\s*(?:\{\s*\n|\[\s*\{)")


def read_path(path: Path | str, base_url: str | None = None) -> Iterator[Source | Unreadable]:
    """Stream the pages of a WARC file, a JSON Lines file, a single page or a folder of any of these.

    A bad record is yielded as `Unreadable`. A file that is cut off raises `InvalidInput` after its last whole record.
    """
    path = Path(path)
    return _read_folder(path, base_url) if path.is_dir() else _read_file(path, base_url)


def _read_folder(folder: Path, base_url: str | None) -> Iterator[Source | Unreadable]:
    faults = []
    is_empty = True
    for found in walk(folder):
        if isinstance(found, Unreadable):
            yield found
        elif suffix_of(found) in _ARCHIVES:
            try:
                yield from _read_file(found, base_url)
            except ScenthoundError as error:
                faults.append(str(error))
        elif page := read_member(found, folder, base_url):
            yield page
        else:
            continue
        is_empty = False
    if is_empty:
        raise InvalidInput(f"{folder} holds no WARC, JSON Lines, HTML, PDF or text files")
    if faults:
        raise InvalidInput("; ".join(faults))


def _read_file(file: Path, base_url: str | None) -> Iterator[Source | Unreadable]:
    url = address_of(file.name, base_url)
    suffix = suffix_of(file)
    with open_file(file) as stream:
        head = stream.peek(1)[:1024]
        start = decode(head)
        if head.lstrip().startswith(b"WARC/"):
            yield from read_warc(stream, file)
        elif _is_json_lines(start, suffix):
            yield from read_json_lines(stream, file, base_url)
        elif start.lstrip().startswith(("[", "{")) and suffix not in CONTENT_TYPES:
            raise InvalidInput(f"{file} is JSON, but not one object a line. `jq -c` converts it")
        elif page := read_page(stream, file, url):
            yield page
        else:
            raise InvalidInput(f"{file} is {'not WARC, JSON Lines, HTML, PDF or text' if head else 'empty'}")


def _is_json_lines(start: str, suffix: str) -> bool:
    if _OBJECT_ON_A_LINE.match(start):
        return suffix not in CONTENT_TYPES or '"url"' in start
    return suffix in _JSON_LINES and bool(start) and not _OTHER_JSON.match(start)
