"""Files of HTML, PDF and text, alone or in folders."""

import gzip
import os
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader
from pathlib import Path
from urllib.parse import quote

from preprocessor.decoding import GZIP_ERRORS, GZIP_MAGIC
from preprocessor.errors import InvalidInput, NotFound, ScenthoundError, Unreadable
from preprocessor.limits import MAX_BODY_BYTES, check_size
from preprocessor.media import page_type
from preprocessor.page import Source
from preprocessor.urls import normalize, typed_url

Stream = BufferedReader | gzip.GzipFile

CONTENT_TYPES = {
    **dict.fromkeys((".html", ".htm", ".shtml"), "text/html"),
    **dict.fromkeys((".txt", ".text", ".md", ".markdown", ".rst"), "text/plain"),
    ".xhtml": "application/xhtml+xml",
    ".pdf": "application/pdf",
}
# These may start with a tag, but they are parts of a site and not its pages.
_NO_PAGES = frozenset({".js", ".css", ".svg", ".vue", ".json", ".inc", ".tpl"})
_KEPT_IN_A_PATH = "/!$&'()*+,:;=@[]"  # a browser leaves these as they are


def read_files(path: Path | str, base_url: str | None = None) -> Iterator[Source | Unreadable]:
    """The pages in a file or below a folder, in sorted order. Other files in a folder are passed over."""
    path = Path(path)
    if not path.is_dir():
        with open_file(path) as stream:
            page = read_page(stream, path, address_of(path.name, base_url))
        if page is None:
            raise InvalidInput(f"{path} is not HTML, PDF or text")
        yield page
        return
    for found in walk(path):
        if isinstance(found, Unreadable):
            yield found
        elif page := read_member(found, path, base_url):
            yield page


def walk(folder: Path) -> Iterator[Path | Unreadable]:
    """The files below a folder in sorted order, less hidden ones. Links to folders are not followed."""
    try:
        entries = sorted(folder.iterdir())
    except OSError as error:
        yield Unreadable(f"cannot be opened: {_printable(str(folder))}: {error.strerror}")
        return
    for entry in entries:
        if entry.name.startswith(".") or entry.name == "__MACOSX":
            continue
        if entry.is_file():
            yield entry
        elif entry.is_dir() and not entry.is_symlink():
            yield from walk(entry)


def read_member(file: Path, folder: Path, base_url: str | None) -> Source | Unreadable | None:
    """One file of a folder, where no fault may stop the others."""
    url = address_of(file.relative_to(folder).as_posix(), base_url)
    try:
        with open_file(file) as stream:
            return read_page(stream, file, url)
    except ScenthoundError as error:
        return Unreadable(f"bad file: {_printable(str(error))}") if suffix_of(file) in CONTENT_TYPES else None


def read_page(stream: Stream, file: Path, url: str) -> Source | Unreadable | None:
    """None unless the name or, as in the mirror of a site, the first bytes say that the file is a page."""
    suffix = suffix_of(file)
    content_type = CONTENT_TYPES.get(suffix)
    if content_type is None:
        kind = None if suffix in _NO_PAGES else page_type(None, stream.peek(1))
        if kind not in ("html", "pdf"):
            return None
        content_type = CONTENT_TYPES[f".{kind}"]
    body = stream.read(MAX_BODY_BYTES + 1)
    try:
        check_size(len(body))
    except Unreadable as error:
        return located(error, file)
    return Source(url, body, {"content-type": content_type})


@contextmanager
def open_file(path: Path) -> Iterator[Stream]:
    """Open a file or a pipe, unpacking it if it is gzipped. Faults while it is read become errors for the user."""
    try:
        with path.open("rb") as raw:
            yield gzip.GzipFile(fileobj=raw) if raw.peek(2).startswith(GZIP_MAGIC) else raw
    except FileNotFoundError:
        raise NotFound(f"{path} does not exist") from None
    except EOFError:
        raise InvalidInput(f"{path} is cut off: its gzip data ends early") from None
    except GZIP_ERRORS as error:
        raise InvalidInput(f"{path} is damaged: {error}") from None
    except OSError as error:
        raise InvalidInput(f"{path} cannot be read: {error.strerror}") from None


def address_of(relative_path: str, base_url: str | None) -> str:
    """Where a file stands below `base_url`, or else the path itself."""
    relative_path = relative_path.removesuffix(".gz")
    if not base_url:
        return _printable(relative_path)
    base = typed_url(base_url).partition("?")[0].removesuffix("/")
    url = f"{base}/{quote(os.fsencode(relative_path), safe=_KEPT_IN_A_PATH)}"
    return normalize(url) or url


def suffix_of(file: Path) -> str:
    return Path(file.name.lower().removesuffix(".gz")).suffix


def located(error: Exception, file: Path, place: str = "") -> Unreadable:
    """The same reason, saying where it was met."""
    where = f"{file}, {place}" if place else str(file)
    return Unreadable(f"{error} ({_printable(where)})")


def _printable(name: str) -> str:
    """A file's name need not be UTF-8."""
    return os.fsencode(name).decode(errors="backslashreplace")
