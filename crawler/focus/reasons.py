"""A link's score as the frontier keeps it: a rank, and the parts that it is the sum of."""

import math
import struct

# The order is that of the stored bytes, so a new reason goes last.
MEANINGS = {
    "usual": "how links have turned out on average",
    "parents": "the pages that link to it",
    "words": "the examples' words in or near the link",
    "anchor": "how links with such text turned out",
    "siblings": "how the links beside it turned out",
    "address": "how such addresses turned out",
    "site": "its site",
    "depth": "its distance from a seed",
    "unexplored": "it opens a part of the site that is little tried",
}
REASONS = tuple(MEANINGS)

EVEN = 50  # the rank of a link with even odds; a rank is this less the log-odds, so seeds, at 0, go before all
UNSCORED = EVEN + 4


def chance_of(rank: float) -> float:
    return 0.5 + 0.5 * math.tanh((EVEN - rank) / 2)


def unpack(blob: bytes) -> dict[str, float]:
    return {name: round(part, 2) for name, (part,) in zip(REASONS, struct.iter_unpack("<e", blob), strict=False)}
