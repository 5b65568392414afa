"""A PDF document to a page."""

import ctypes
import re
import threading
from collections.abc import Iterator
from contextlib import closing

import pypdfium2
import pypdfium2.raw as pdfium

from preprocessor.dates import read_date
from preprocessor.decoding import storable
from preprocessor.errors import Unreadable
from preprocessor.limits import MAX_PDF_PAGES, check_size
from preprocessor.page import Page, Source
from preprocessor.plain_text import text_page

_ONE_AT_A_TIME = threading.Lock()  # PDFium is not safe in threads, even on separate documents
# PDFium's marks for a hyphen at the end of a line, and the codes of a font that does not say what its letters are.
_NOT_TEXT = re.compile("[\x02\ufffe](?:\r\n)?|[\x01-\x08\x0e-\x1f]")
_PLACEHOLDER_TITLE = re.compile(r"untitled.*|microsoft \w+ - .*|.*\.(?:docx?|dvi|indd|odt|pdf|pptx?|ps|tex)", re.I)


def parse_pdf(source: Source) -> Page:
    try:
        with _ONE_AT_A_TIME, closing(pypdfium2.PdfDocument(source.body)) as document:
            title, subject, keywords, created = (
                _property(document, name) for name in (b"Title", b"Subject", b"Keywords", b"CreationDate")
            )
            text, targets = _read_pages(document)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise Unreadable("locked PDF: it needs a password") from None
        raise Unreadable("damaged PDF: it is cut off or malformed") from None
    return text_page(
        source,
        text,
        "pdf",
        title="" if _PLACEHOLDER_TITLE.fullmatch(title) else title,
        meta=f"{subject} {keywords}",
        targets=targets,
        published=read_date(created),
    )


def _read_pages(document: pypdfium2.PdfDocument) -> tuple[str, list[str]]:
    if len(document) > MAX_PDF_PAGES:
        raise Unreadable(f"too many pages: over {MAX_PDF_PAGES:,} in a PDF")
    lines: list[str] = []
    targets: list[str] = []
    size = 0
    for page in document:
        with closing(page), closing(page.get_textpage()) as characters:
            text = storable(_NOT_TEXT.sub("", characters.get_text_range()))
            targets += _link_targets(document, page)
        size += len(text)
        check_size(size)
        lines += (" ".join(words) for line in text.splitlines() if (words := line.split()))
    return "\n".join(lines), targets


def _property(document: pypdfium2.PdfDocument, name: bytes) -> str:
    """Read here because the wrapper raises on text that is not valid UTF-16."""
    size = pdfium.FPDF_GetMetaText(document, name + b"\0", None, 0)
    buffer = ctypes.create_string_buffer(size)
    pdfium.FPDF_GetMetaText(document, name + b"\0", buffer, size)
    return storable(buffer.raw.decode("utf-16-le", "ignore")).strip()


def _link_targets(document: pypdfium2.PdfDocument, page: pypdfium2.PdfPage) -> Iterator[str]:
    place = ctypes.c_int(0)
    link = pdfium.FPDF_LINK()
    while pdfium.FPDFLink_Enumerate(page, place, link):
        action = pdfium.FPDFLink_GetAction(link)
        if action and pdfium.FPDFAction_GetType(action) == pdfium.PDFACTION_URI:
            size = pdfium.FPDFAction_GetURIPath(document, action, None, 0)
            buffer = ctypes.create_string_buffer(size)
            pdfium.FPDFAction_GetURIPath(document, action, buffer, size)
            if buffer.value:
                yield buffer.value.decode(errors="replace")
