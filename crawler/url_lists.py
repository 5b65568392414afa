"""Lists of addresses, as people type them and spreadsheets save them."""

import csv
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from crawler.folders import open_file
from preprocessor.errors import InvalidInput
from preprocessor.text_files import read_text
from preprocessor.urls import typed_url

_HEADINGS = ("url", "urls", "link", "links", "address", "website")  # the first that a header has names the column
_DELIMITERS = ",;\t|"
_PADDING = " \t\xa0\u200b\ufeff\x1a"
_COMMENT = re.compile(r"(?:^|\s)#.*")
_LIKE_AN_ADDRESS = re.compile(r"\S*:/|(?:localhost|\[[\da-f:]+\]|[^\s/.]++\.[^\s/]++|[^\s/]+:\d+)(?:[/:?#]|$)", re.I)
_MORE_THAN_AN_ADDRESS = re.compile(r"^[^/?]*[,;]|^[^,;]*+[,;]\S*+\s|\shttps?://")


def read_url_list(path: Path | str) -> list[str]:
    """Each address once, normalized, in the order of the file. `-` is standard input."""
    name = "standard input" if str(path) == "-" else str(path)
    lines = re.split(r"\r\n|\r|\n", _read_text(path, name))
    urls: dict[str, None] = {}
    for number, cell in _cells(lines, name):
        try:
            if not _LIKE_AN_ADDRESS.match(cell):
                raise InvalidInput(f"{cell[:200]!r} is not an http or https address")
            urls[typed_url(cell)] = None
        except InvalidInput as error:
            raise InvalidInput(f"{name}, line {number}: {error}") from None
    if not urls:
        raise InvalidInput(f"{name} holds no addresses. Give one a line, or a CSV with a `url` column")
    return list(urls)


def _read_text(path: Path | str, name: str) -> str:
    if str(path) == "-":
        return read_text(sys.stdin.buffer, name)
    with open_file(Path(path)) as stream:
        return read_text(stream, name)


def _cells(lines: list[str], name: str) -> Iterator[tuple[int, str]]:
    """What should be an address, with its line number. Rows above the header or the first address are a title."""
    for start, line in enumerate(lines):
        bare = _bare(line)
        if not bare:
            continue
        if _LIKE_AN_ADDRESS.match(bare) and ("://" in bare or not any(map(_header, lines[start : start + 5]))):
            return _whole_lines(lines, start, name)
        if header := _header(line):
            delimiter, column = header
            if delimiter not in line:
                return _whole_lines(lines, start + 1, name)
            return _column(lines, start + 1, delimiter, column, name)
    return iter(())


def _header(line: str) -> tuple[str, int] | None:
    """The delimiter and the place of the address column, if this line is a header."""
    for heading in _HEADINGS:
        for delimiter in sorted(_DELIMITERS, key=line.count, reverse=True):
            row = next(csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True), [])
            cells = [cell.strip(_PADDING).lower() for cell in row]
            if heading in cells:
                return delimiter, cells.index(heading)
    return None


def _column(lines: list[str], start: int, delimiter: str, column: int, name: str) -> Iterator[tuple[int, str]]:
    rows = csv.reader((f"{line}\n" for line in lines[start:]), delimiter=delimiter, skipinitialspace=True)
    try:
        for row in rows:
            if any("\n" in cell for cell in row) and start + rows.line_num == len(lines) and row[-1].endswith("\n"):
                raise csv.Error("a quotation mark is never closed")
            cell = row[column].strip(_PADDING + "\n") if column < len(row) else ""
            if cell and not row[0].startswith(("# ", "#http")) and cell.lower() not in _HEADINGS:
                yield start + rows.line_num, cell
    except csv.Error as error:
        raise InvalidInput(f"{name}, line {start + rows.line_num}: {error}") from None


def _whole_lines(lines: list[str], start: int, name: str) -> Iterator[tuple[int, str]]:
    """An address may hold commas and semicolons, so without a header they separate nothing."""
    for number, line in enumerate(lines[start:], start + 1):
        cell = _bare(line)
        if _MORE_THAN_AN_ADDRESS.search(cell):
            raise InvalidInput(f"{name}, line {number}: more than an address. Name the column with a `url` header")
        if cell and cell.lower() not in _HEADINGS:
            yield number, cell


def _bare(line: str) -> str:
    """A line less its comment, its quotation marks and the empty cells round it."""
    cell = _COMMENT.sub("", line).strip(_PADDING + _DELIMITERS)
    if quoted := re.match(r'"((?:[^"]|"")*+)"|“(.*)”|\'(.*)\'$', cell):
        cell = _COMMENT.sub("", quoted[quoted.lastindex or 0]).replace('""', '"')
    return cell.partition("\t")[0].strip(_PADDING)
