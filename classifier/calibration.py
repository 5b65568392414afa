"""From scores to probabilities, with no negatives to go by.

Suppose that the chance of belonging rises along a logistic curve. A random member's score is then drawn from the
collection's scores weighted by that curve, so the examples' held-out scores make some curves likelier than others.
Five examples single out none, so we average over all the curves on a grid, each by its posterior.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, softmax

from classifier.features import Floats, Mask

_DROPS = np.linspace(-3, 6, 61)  # how far the curve's middle lies below the examples' mean, in their deviations
_STEEPNESS = np.array([0.5, 1.0, 2.0])
_WRONG_EXAMPLES = 0.02
_VALLEY = 4.0  # how much a cut gains by lying where pages are sparse


@dataclass(frozen=True, slots=True)
class Curve:
    middle: float
    slope: float

    def __call__(self, scores: Floats) -> Floats:
        """The log-odds."""
        return self.slope * (scores - self.middle)


def calibrate(examples: Floats, collection: Floats, answered: Floats, wanted: Mask, usual_drop: float) -> Curve:
    """From held-out scores. `wanted` holds the answer for each of `answered`; `usual_drop` centres the prior."""
    scores, counts = _summarize(collection)
    mean = examples.mean()
    spread = np.sqrt((((examples - mean) ** 2).sum() + 6 * collection.var()) / (len(examples) + 5)) or 1.0
    drops = np.repeat(_DROPS, len(_STEEPNESS))
    middles = (mean - drops * spread)[:, None]
    # As between two bell curves, the rise is steeper the further the examples lie from the pages below the cut.
    below = (scores <= middles.clip(scores[-1])) * counts
    distances = ((mean - below @ scores / below.sum(axis=1)) / spread).clip(0.3, 8)
    slopes = ((2 + distances) * np.tile(_STEEPNESS, len(_DROPS)) / spread)[:, None]
    on_examples, on_pages, on_answers = (expit(slopes * (each - middles)) for each in (examples, scores, answered))
    shares = (on_pages @ counts + on_examples.sum(axis=1)) / (len(collection) + len(examples))
    belief = np.log((1 - _WRONG_EXAMPLES) * on_examples / shares[:, None] + _WRONG_EXAMPLES).sum(axis=1)
    belief += np.log(0.1 + 0.8 * np.where(wanted, on_answers, 1 - on_answers)).sum(axis=1)
    belief -= 0.5 * ((drops - usual_drop) / 0.8) ** 2
    belief -= _VALLEY * np.log(_crowding(middles, spread, scores, counts, examples).clip(0.02, 0.4))
    grid = mean - _DROPS[::-1] * spread
    average = softmax(belief) @ expit(slopes * (grid - middles))
    low, middle, high = np.interp([0.25, 0.5, 0.75], average, grid)
    return Curve(float(middle), float(2 * np.log(3) / max(high - low, 0.1 * spread)))


def _crowding(cuts: Floats, spread: float, scores: Floats, counts: Floats, examples: Floats) -> Floats:
    """How many pages lie close to each cut, for each page on its smaller side."""
    scores, counts = np.concatenate([scores, examples]), np.concatenate([counts, np.ones(len(examples))])
    distances = (scores - cuts) / (0.35 * spread)
    above = expit(1.7 * distances) @ counts
    return np.asarray((np.exp(-0.5 * distances**2) @ counts + 0.5) / (np.minimum(above, counts.sum() - above) + 0.5))


def _summarize(scores: Floats, points: int = 300) -> tuple[Floats, Floats]:
    """A few scores that stand for all, and how many each stands for. The top, where the cut falls, is kept finest."""
    edges = np.unique(np.concatenate([[0], np.geomspace(1, len(scores), points).round().astype(int)]))
    counts = np.diff(edges).astype(float)
    return np.add.reduceat(np.sort(scores)[::-1], edges[:-1]) / counts, counts
