"""Text files that a user hands over whole, such as a list of addresses or of synonyms."""

from io import BufferedIOBase
from typing import BinaryIO

from preprocessor.decoding import decode
from preprocessor.errors import InvalidInput
from preprocessor.limits import MAX_BODY_BYTES
from preprocessor.media import page_type


def read_text(stream: BinaryIO | BufferedIOBase, name: str) -> str:
    data = stream.read(MAX_BODY_BYTES + 1)
    if len(data) > MAX_BODY_BYTES:
        raise InvalidInput(f"{name} is larger than {MAX_BODY_BYTES // 2**20} MiB. Split it")
    if page_type("text/plain", data) != "text":
        raise InvalidInput(f"{name} is not a text file. Save it as plain text or CSV")
    # A last letter such as é would pass for UTF-8 that was cut short. `decode` drops these zeros, in UTF-16 too.
    return decode(data + b"\0\0")
