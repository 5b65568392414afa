"""Ways to weigh a matrix's columns and fit a linear SVM to it. Mapping-Convergence drives them."""

import threading
import warnings
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from scipy.sparse import csr_array
from sklearn import config_context
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import LinearSVC

from classifier.apriori import to_bits
from classifier.features import Floats, rule_values
from classifier.hashing import Indexes
from classifier.rules import Thresholds, choose_rules, matches, rule_scales

CATEGORY_THRESHOLDS = Thresholds(minsup=0.02, minconf=0.6, max_length=3, max_rules=100)
_RARE = 0.05  # a feature sets the positives little more apart by being rarer than this
_LIBLINEAR = threading.Lock()  # it has one random generator for the process, so fits side by side would not repeat


@dataclass(frozen=True, slots=True)
class Fit:
    scores: Floats  # for every row, trained on or not
    weights: Floats  # for each column, or each set
    sets: Indexes | None = None


class View(Protocol):
    def resemblance(self, positive: Floats) -> Fit:
        """How much each row has of the positives' features. Needs no negatives."""

    def distinction(self, positive: Floats) -> Fit:
        """How much each row has of the features that set the positives apart. No feature counts against a row."""

    def fit(self, positive: Floats, negative: Floats) -> Fit:
        """Learn from the rows' weights on either side. A row with neither is left out."""


class TermView:
    """Weighs a column by its rarity, for topics, or by how unusual it is among the positives, for forms."""

    def __init__(self, matrix: csr_array, *, by_rarity: bool) -> None:
        self._matrix = matrix = csr_array(matrix, dtype=np.float64)
        rows, columns = matrix.shape
        self._by_rarity = by_rarity
        self._frequency = np.bincount(matrix.indices, minlength=columns) / rows
        self._rarity = (np.log((rows + 1) / (self._frequency * rows + 1)) + 0.3) ** 0.8
        squares, sums = (np.bincount(matrix.indices, part, columns) / rows for part in (matrix.data**2, matrix.data))
        self._variance = (squares - sums**2).clip(0)

    def resemblance(self, positive: Floats) -> Fit:
        rows = np.flatnonzero(positive)
        weights = positive[rows] @ self._matrix[rows] * self._rarity ** (2 if self._by_rarity else 1)
        return Fit(self._matrix @ weights, weights)

    def distinction(self, positive: Floats) -> Fit:
        shares = self._shares(positive)
        ratios = np.log((shares + _RARE) / (self._frequency + _RARE))
        repeated = shares > min(1.5 * positive.max(), 0.99)  # in two positives, unless there is but one
        weights = np.sqrt(ratios.clip(0) * (shares - self._frequency).clip(0)) * repeated
        return Fit(self._matrix @ weights, weights)

    def fit(self, positive: Floats, negative: Floats) -> Fit:
        scales = self._rarity if self._by_rarity else self._surprise(positive)
        scales = scales / (np.sqrt(self._variance @ scales**2) or 1)  # so that one penalty suits any matrix
        rows = np.flatnonzero(positive + negative)
        chosen = self._matrix[rows]
        chosen.data *= scales[chosen.indices]
        weights = scales * _fit_svm(chosen, positive[rows], negative[rows], 4 if self._by_rarity else 7)
        return Fit(self._matrix @ weights, weights)

    def _surprise(self, positive: Floats) -> Floats:
        doubt = 0.5 / effective_size(positive)
        ratio = (self._shares(positive) + doubt) / (self._frequency + doubt)
        return np.asarray(np.sqrt(np.abs(np.log(ratio)) + 0.001))

    def _shares(self, positive: Floats) -> Floats:
        """For each column, the share of the positives that have it."""
        rows = np.flatnonzero(positive)
        own = self._matrix[rows]
        shares = np.repeat(positive[rows] / positive.sum(), np.diff(own.indptr))
        return np.asarray(np.bincount(own.indices, shares, own.shape[1]), np.float64)


class RuleView(TermView):
    """Mines the positives' term sets, and learns a weight for each rule."""

    def __init__(self, matrix: csr_array, lengths: Indexes) -> None:
        """`lengths` holds how many distinct terms each page has, with those that are too rare to have a column."""
        super().__init__(matrix, by_rarity=True)
        self._bits = to_bits(matrix)
        self._row_values = rule_values(lengths)

    def fit(self, positive: Floats, negative: Floats) -> Fit:
        rules = choose_rules(self._matrix, self._bits, positive > 0, CATEGORY_THRESHOLDS)
        matched = matches(self._bits, rules.sets, len(positive))
        if not matched.nnz:
            return Fit(np.zeros(len(positive)), np.zeros(len(rules.sets)), rules.sets)
        scales = rule_scales(rules.sets, rules.confidence)
        matched.data *= np.repeat(self._row_values, np.diff(matched.indptr)) * scales[matched.indices]
        norm = np.sqrt(matched.data @ matched.data / len(positive))
        matched.data /= norm
        rows = np.flatnonzero(positive + negative)
        weights = _fit_svm(matched[rows], positive[rows], negative[rows], 2)
        return Fit(matched @ weights, weights * scales / norm, rules.sets)


def effective_size(weights: Floats) -> float:
    """How many rows of equal weight would tell as much (Kish)."""
    return float(weights.sum() ** 2 / (weights @ weights))


def _fit_svm(matrix: csr_array, positive: Floats, negative: Floats, penalty: float) -> Floats:
    """More positives bear a closer fit. The solver stops early, since further passes hardly change the ranking."""
    if not matrix.nnz:
        return np.zeros(matrix.shape[1])
    svm = LinearSVC(C=penalty * effective_size(positive) ** 0.6, dual=True, tol=0.3, max_iter=50, random_state=0)
    with _LIBLINEAR, config_context(assume_finite=True, skip_parameter_validation=True), warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        return np.asarray(svm.fit(matrix, positive > 0, sample_weight=positive + negative).coef_[0])
