"""The geometry of the harvest plot: wanted pages against pages fetched."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

STEPS = 4


@dataclass(frozen=True)
class Plot:
    """Places are percentages of the plot's width, from the left, and of its height, from the top."""

    points: list[tuple[float, float]]
    across: list[tuple[float, int]]  # each tick's place and value
    up: list[tuple[float, int]]
    fetched: int
    wanted: int


def plot_harvest(harvest: Sequence[Sequence[int]]) -> Plot | None:
    if not harvest or not harvest[-1][0]:
        return None
    right, top = (_round_up(max(values)) for values in zip(*harvest, strict=True))
    points = [(round(100 * x / right, 2), round(100 - 100 * y / top, 2)) for x, y in [(0, 0), *harvest]]
    across = [(100 * step / STEPS, right * step // STEPS) for step in range(STEPS + 1)]
    up = [(100 - 100 * step / STEPS, top * step // STEPS) for step in range(STEPS + 1)]
    return Plot(points, across, up, *harvest[-1])


def _round_up(largest: int) -> int:
    """The end of an axis whose ticks are round numbers."""
    ends = (STEPS * digit * 10**power for power in count() for digit in (1, 2, 3, 4, 5, 6, 8))
    return int(next(end for end in ends if end >= largest))
