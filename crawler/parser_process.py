"""The child of `ParserPool`: reads batches of sources from standard input until its parent goes away."""

import os
import pickle
import resource
import signal
import sys
from contextlib import suppress

from preprocessor.errors import Unreadable
from preprocessor.page import Source
from preprocessor.parse import parse
from preprocessor.sitemaps import Listing, read_listing
from store.packing import PackedPage, pack

MAX_SECONDS = 20
MAX_MEMORY_BYTES = 2 << 30

Parsed = PackedPage | Listing | Unreadable


def read(source: Source, listings: bool) -> Parsed:
    signal.alarm(MAX_SECONDS)  # unhandled, it ends the process even inside a C library
    try:
        return (read_listing(source) if listings else None) or pack(parse(source), source)
    except Unreadable as error:
        return error
    except Exception as error:
        return Unreadable(f"could not be parsed: {error!r:.200}")
    finally:
        signal.alarm(0)


def main() -> None:
    with suppress(ValueError):  # macOS has no such limit
        resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a library prints must not mix with the answers
    while True:
        sources, listings = pickle.load(sys.stdin.buffer)
        answers.write(pickle.dumps([read(source, listings) for source in sources]))
        answers.flush()


if __name__ == "__main__":
    with suppress(EOFError, BrokenPipeError):
        main()
