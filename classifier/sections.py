"""Categories that are a section of a site, such as all the pages whose address has `reference`.

A few examples seldom show every kind of page in a section, and by their words alone the other kinds would be cut off.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from classifier.features import Floats, Mask
from classifier.views import Fit

_LEAST_EXAMPLES = 8  # fewer cannot show that they keep to one part of a section
_CHANCE = 1e-4  # that so many random pages would all have a mark
_LEAST_FOUND = 1 / 3
_ODDS = 100  # how much better a part of the section must explain the examples, to be preferred to the whole
_PARTS = np.linspace(0.05, 0.95, 19)[:, None]
_WRONG_EXAMPLES = 0.02


@dataclass(frozen=True, slots=True)
class Section:
    examples: Mask
    pages: Mask  # its unlabeled rows
    share: float  # of all the unlabeled rows
    fit: Fit  # scores the rows by the section's marks

    def is_the_category(self, scores: Floats, found_share: float) -> bool:
        """Whether the examples' held-out scores spread over the section's, as a random sample's would.

        `found_share` is how much of the collection those scores put in the category.
        """
        inside = np.sort(scores[self.pages])
        ranks = 1 - np.searchsorted(inside, scores[self.examples]) / len(inside)
        by_part = np.log((1 - _WRONG_EXAMPLES) * (ranks <= _PARTS) / _PARTS + _WRONG_EXAMPLES).sum(axis=1)
        spread = np.logaddexp.reduce(by_part) < np.log(_ODDS * len(_PARTS))
        return bool(spread and found_share >= _LEAST_FOUND * self.share)


def section_of(form: csr_array, of_address: Mask, examples: Mask, unlabeled: Mask, refused: Mask) -> Section | None:
    """The pages with the marks that all the examples' addresses have, unless that is chance or one was refused."""
    count = int(examples.sum())
    shared = np.flatnonzero(of_address & (np.bincount(form[examples].indices, minlength=form.shape[1]) == count))
    values = form[:, shared].toarray()
    shares = (values[~examples] > 0).mean(axis=0)
    marks = (shares > 0) & (shares < min(0.5, _CHANCE ** (1 / count)))
    rows = (values[:, marks] > 0).all(axis=1)
    pages = rows & unlabeled
    if not marks.any() or min(count, pages.sum()) < _LEAST_EXAMPLES or (rows & refused).any():
        return None
    weights = np.zeros(form.shape[1])
    weights[shared[marks]] = -np.log(shares[marks]) / values[examples][:, marks].mean(axis=0)
    return Section(examples, pages, pages.sum() / unlabeled.sum(), Fit(form @ weights, weights))
