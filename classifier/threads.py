"""A training's use of the cores. NumPy, SciPy and liblinear do their heavy work without the interpreter's lock."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

T = TypeVar("T")

_THREADS = min(os.cpu_count() or 1, 3)  # more would only wait for that lock, each with its own arrays


def in_parallel(work: Callable[..., T], *arguments: Iterable[Any]) -> list[T]:
    """Like `map`."""
    with ThreadPoolExecutor(_THREADS) as pool:
        return list(pool.map(work, *arguments))
