"""A page as hashed features. Needs numpy only, since every crawled page passes through here."""

from collections.abc import Sequence
from typing import Protocol
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from preprocessor.page import Zone

COLUMNS = 2**18
Features = list[tuple[NDArray[np.int64], NDArray[np.float64]]]


class Readable(Protocol):
    @property
    def url(self) -> str: ...
    @property
    def language(self) -> str: ...
    @property
    def tokens(self) -> dict[Zone, str]: ...


def extract(pages: Sequence[Readable]) -> Features:
    rows = []
    for page in pages:
        zones = [
            {crc32(word, crc32(zone.encode())) % COLUMNS for word in text.encode().split()}
            for zone, text in page.tokens.items()
        ]
        columns = np.array([column for zone in zones for column in zone], np.int64)
        rows.append((columns, np.repeat([max(len(zone), 1) ** -0.5 for zone in zones], [len(zone) for zone in zones])))
    return rows
