"""How much of one document is read. docs/reading.md gives the reasons."""

from preprocessor.errors import Unreadable

MAX_BODY_BYTES = 64 * 2**20  # also after decompression; a sitemap may have 50 MB
MAX_NESTING = 4096  # open elements; the HTML parser's time grows with the square of this
MAX_TAGS = 1_000_000
MAX_ATTRIBUTES = 8192  # of one tag; quadratic too
MAX_PDF_PAGES = 5000
MAX_LINKS = 50_000  # of a page or a sitemap; the first ones are kept


def check_size(size: int) -> None:
    if size > MAX_BODY_BYTES:
        raise Unreadable(f"too large: over {MAX_BODY_BYTES // 2**20} MiB")
