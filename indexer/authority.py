"""Link authority: PageRank, with the links kept in a file and not in memory."""

from collections.abc import Iterable, Iterator
from tempfile import TemporaryFile
from typing import IO

import numpy as np
from numpy.typing import NDArray

DAMPING = 0.85
ROUNDS = 15
_READ_BYTES = 4 << 20


def authority_of(size: int, links: Iterable[tuple[int, list[int]]]) -> NDArray[np.float64]:
    """From 0, for a page that nothing links to, to 1, on a log scale. Pages are numbered from 0 to `size` - 1."""
    out_degree = np.ones(size)
    with TemporaryFile() as file:
        for source, targets in links:
            if targets:
                out_degree[source] = len(targets)
                pairs = np.full((len(targets), 2), source, np.int32)
                pairs[:, 1] = targets
                file.write(pairs.tobytes())
        rank = np.ones(size)
        for _ in range(ROUNDS):
            passed_on = DAMPING * rank / out_degree
            rank = np.ones(size)
            for sources, receivers in _read_pairs(file):
                np.add.at(rank, receivers, passed_on[sources])
    logs = np.log(rank)
    return logs / max(float(logs.max(initial=0)), 1.0)


def _read_pairs(file: IO[bytes]) -> Iterator[NDArray[np.int32]]:
    file.seek(0)
    while data := file.read(_READ_BYTES):
        yield np.frombuffer(data, np.int32).reshape(-1, 2).T
