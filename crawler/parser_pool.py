"""Parsing in child processes, so that a page which hangs or crashes the parser costs only itself."""

import os
import pickle
import subprocess
import sys
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Self

from crawler.parser_process import MAX_MEMORY_BYTES, MAX_SECONDS, Parsed
from preprocessor.errors import Unreadable
from preprocessor.page import Source
from store.packing import PackedPage

PROCESSES = min(os.cpu_count() or 1, 4)
BATCH_PAGES = 32
BATCH_BYTES = 2 << 20
LARGE_BYTES = 2 << 20  # a child keeps the memory that such a page took, so it is replaced


class ParserPool:
    """Use as a context manager. Children start when they are first needed."""

    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(PROCESSES)
        self._idle: list[subprocess.Popen[bytes]] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self._threads.shutdown(cancel_futures=True)
        while self._idle:
            _end(self._idle.pop())

    def submit(self, sources: Sequence[Source], *, listings: bool = False) -> Future[list[Parsed]]:
        """One result for each source. With `listings`, sitemaps and feeds are read as such."""
        return self._threads.submit(self._parse, sources, listings)

    def parse_all(self, items: Iterable[Source | Unreadable]) -> Iterator[PackedPage | Unreadable]:
        """Stream what a file reader gives through the children, in order. An `Unreadable` names its page."""
        pending: deque[tuple[list[Source | Unreadable], Future[list[Parsed]]]] = deque()
        try:
            for batch in _batches(items):
                pending.append((batch, self.submit([item for item in batch if isinstance(item, Source)])))
                if len(pending) > 2 * PROCESSES:
                    yield from _merge(*pending.popleft())
        except Exception:
            # The pages before a fault in the file are still good.
            for waiting in pending:
                yield from _merge(*waiting)
            raise
        for waiting in pending:
            yield from _merge(*waiting)

    def _parse(self, sources: Sequence[Source], listings: bool) -> list[Parsed]:
        try:
            child = self._idle.pop()
        except IndexError:
            child = _start()
        assert child.stdin and child.stdout
        try:
            child.stdin.write(pickle.dumps((sources, listings)))
            child.stdin.flush()
            results: list[Parsed] = pickle.load(child.stdout)
        except (EOFError, BrokenPipeError, pickle.UnpicklingError):
            _end(child)
            if len(sources) == 1:
                return [Unreadable(f"too costly: parsing took over {MAX_SECONDS} s or {MAX_MEMORY_BYTES >> 30} GB")]
            return [self._parse([source], listings)[0] for source in sources]
        if any(len(source.body) > LARGE_BYTES for source in sources):
            _end(child)
        else:
            self._idle.append(child)
        return results


def _start() -> subprocess.Popen[bytes]:
    # In a process group of its own, Ctrl-C does not reach it; -P keeps the user's folder out of its import path.
    command = [sys.executable, "-P", "-m", "crawler.parser_process"]
    pipe = subprocess.PIPE
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, process_group=0)


def _end(child: subprocess.Popen[bytes]) -> None:
    with suppress(BrokenPipeError), child:
        child.kill()


def _batches(items: Iterable[Source | Unreadable]) -> Iterator[list[Source | Unreadable]]:
    batch: list[Source | Unreadable] = []
    size = 0
    try:
        for item in items:
            batch.append(item)
            size += len(item.body) if isinstance(item, Source) else 0
            if len(batch) == BATCH_PAGES or size > BATCH_BYTES:
                yield batch
                batch, size = [], 0
    except Exception:
        yield batch
        raise
    if batch:
        yield batch


def _merge(batch: list[Source | Unreadable], future: Future[list[Parsed]]) -> Iterator[PackedPage | Unreadable]:
    results = iter(future.result())
    for item in batch:
        if isinstance(item, Unreadable):
            yield item
        else:
            result = next(results)
            yield result if isinstance(result, PackedPage) else Unreadable(f"{item.url}: {result}")
