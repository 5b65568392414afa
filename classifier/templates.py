"""Keeping a site's template out of a category whose examples come from that site."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from classifier.features import Floats, Mask
from classifier.hashing import Indexes

_ON_SITE = 0.8  # a template is on this share of its site's pages,
_ELSEWHERE = 0.5  # and on less than this share of the others


def find_templates(matrix: csr_array, sites: NDArray[np.object_], examples: Mask) -> dict[str, Indexes]:
    """The template's columns for each site that gave a large part of the examples, and is not the whole collection."""
    given = Counter(sites[examples])
    found = {}
    for site, count in given.items():
        if count < max(3, examples.sum() / 4):
            continue
        here = sites == site
        if (~here & ~examples).sum() < 0.1 * len(sites):
            continue
        found[site] = np.flatnonzero((_shares(matrix, here) >= _ON_SITE) & (_shares(matrix, ~here) < _ELSEWHERE))
    return found


def strip_templates(matrix: csr_array, sites: NDArray[np.object_], templates: dict[str, Indexes]) -> None:
    """From that site's rows only: a word of its template that also marks the category is learned from other sites."""
    for site, columns in templates.items():
        here = np.repeat(sites == site, np.diff(matrix.indptr))
        matrix.data[here & np.isin(matrix.indices, columns)] = 0
    matrix.eliminate_zeros()


def _shares(matrix: csr_array, rows: Mask) -> Floats:
    return np.asarray(np.bincount(matrix[rows].indices, minlength=matrix.shape[1]) / rows.sum())
