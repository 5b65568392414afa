"""Reading the files that are given as examples, or to be classified."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from crawler.folders import read_files
from crawler.parser_pool import ParserPool
from preprocessor.errors import InvalidInput, Unreadable
from preprocessor.page import Page, Source
from preprocessor.urls import is_web
from store.packing import PackedPage, key_of

logger = logging.getLogger(__name__)


def read_examples(paths: Sequence[Path], limit: int) -> list[PackedPage]:
    """A file in a folder that cannot be read is skipped, but a path that gives no page at all is an error."""
    found: list[PackedPage] = []
    with ParserPool() as pool:
        for path in paths:
            results = list(pool.parse_all(islice(_named_by_content(path), limit + 1)))
            good = [result for result in results if isinstance(result, PackedPage)]
            if not good:
                raise InvalidInput(f"Cannot read {path}: {results[0] if results else 'it holds no HTML, PDF or text'}")
            if path.is_file() and _is_list_of_addresses(good[0].page):
                raise InvalidInput(f"{path} is a list of addresses, not an example page: give it as --from {path}")
            if len(found) + len(results) > limit:
                raise InvalidInput(f"{path} holds too many examples: give at most {limit:,} at a time")
            if bad := [result for result in results if isinstance(result, Unreadable)]:
                logger.warning("Skipped %d of the files in %r; the first: %r", len(bad), str(path), str(bad[0]))
            found += good
    return found


def read_file(path: Path) -> PackedPage:
    if path.is_dir():
        raise InvalidInput(f"{path} is a folder; give one file")
    with ParserPool() as pool:
        (result,) = pool.parse_all(read_files(path))
    if isinstance(result, Unreadable):
        raise InvalidInput(f"Cannot read {result}")
    return result


def _is_list_of_addresses(page: Page) -> bool:
    lines = page.text.splitlines()
    return page.type == "text" and 2 * sum(is_web(line.lower()) for line in lines) > len(lines)


def _named_by_content(path: Path) -> Iterator[Source | Unreadable]:
    """Two files called index.html must stay two pages."""
    for item in read_files(path):
        yield replace(item, url=f"{key_of(item.body) % 2**32:08x}/{item.url}") if isinstance(item, Source) else item
