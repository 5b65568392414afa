"""Reading the files that are given as examples."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from crawler.folders import read_files
from preprocessor.errors import InvalidInput, Unreadable
from preprocessor.parse import parse
from store.packing import PackedPage, key_of, pack


def read_examples(paths: Sequence[Path], limit: int) -> list[PackedPage]:
    """A path that gives no page at all is an error."""
    found: list[PackedPage] = []
    for path in paths:
        before, problem = len(found), "it holds no HTML, PDF or text file"
        for source in read_files(path):
            try:
                if isinstance(source, Unreadable):
                    raise source
                source = replace(source, url=f"{key_of(source.body) % 2**32:08x}/{source.url}")
                found.append(pack(parse(source), source))
            except Unreadable as error:
                problem = str(error)
            if len(found) > limit:
                raise InvalidInput(f"{path} holds too many examples: give at most {limit:,} at a time")
        if len(found) == before:
            raise InvalidInput(f"{path} cannot be an example: {problem}")
    return found
