"""The two methods as scikit-learn estimators."""

from collections.abc import Iterator
from numbers import Integral, Real
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array, safely_cast_index_arrays
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC
from sklearn.utils import Tags, check_random_state
from sklearn.utils._param_validation import Interval
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, check_non_negative, validate_data

from classifier.apriori import Association, associations, frequent_sets, to_bits
from classifier.convergence import converge
from classifier.features import Floats
from classifier.hashing import Indexes
from classifier.model import to_probability
from classifier.rules import Thresholds, choose_rules, matches, rule_scales
from classifier.views import TermView


class ClassRule(NamedTuple):
    terms: tuple[int, ...]
    label: Any
    support: float
    confidence: float
    weight: float


class _TermClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The likeliest class of each row."""
        scores = self.decision_function(X)
        return np.asarray(self.classes_[(scores > 0).astype(int) if scores.ndim == 1 else scores.argmax(axis=1)])

    def _check_training(self, X: ArrayLike, y: ArrayLike) -> tuple[csr_array, Indexes]:
        self._validate_params()
        X, y = validate_data(self, X, y, accept_sparse="csr", dtype=np.float64)
        check_classification_targets(y)
        self.classes_, classes = np.unique(y, return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError(f"{type(self).__name__} needs two classes in y, but got one class")
        return _canonical(X), classes

    def _check_rows(self, X: ArrayLike) -> csr_array:
        check_is_fitted(self)
        return _canonical(validate_data(self, X, accept_sparse="csr", dtype=np.float64, reset=False))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


class MappingConvergenceClassifier(_TermClassifier):
    """Learns a class from positive and unlabeled rows, by Mapping-Convergence over linear SVMs.

    Fit it on y = 1 for the positives and 0 for the unlabeled rows. It predicts 1 for the rows that belong to the
    positives' class, which may be many of the unlabeled ones. Rows should have about equal length, as those of
    `TfidfVectorizer` have.

    Parameters
    ----------
    rounds : int, default=2
        Rounds of convergence after the first fit.
    folds : int, default=5
        The algorithm runs once without each fold of the rows, to place the cut by scores that are not overfitted.
    random_state : int, RandomState or None, default=0
        Deals the folds and draws the samples.

    Attributes
    ----------
    classes_ : ndarray of shape (2,)
    coef_ : ndarray of shape (1, n_features)
    intercept_ : ndarray of shape (1,)
        With `coef_`, gives `decision_function`.
    prior_ : float
        The estimated share of positives among the unlabeled rows.

    References
    ----------
    H. Yu, J. Han, K. C.-C. Chang, "PEBL: Positive Example Based Learning for Web Page Classification Using SVM", 2002.
    """

    _parameter_constraints: ClassVar = {
        "rounds": [Interval(Integral, 0, None, closed="left")],
        "folds": [Interval(Integral, 2, None, closed="left")],
        "random_state": ["random_state"],
    }

    def __init__(self, *, rounds: int = 2, folds: int = 5, random_state: Any = 0) -> None:
        self.rounds = rounds
        self.folds = folds
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """X has a row for each page and a column for each term. Of the two values in y, the greater is positive."""
        matrix, labels = self._check_training(X, y)
        if len(self.classes_) > 2:
            raise ValueError("Only binary classification is supported: y is 1 for positive and 0 for unlabeled")
        views = [TermView(matrix, by_rarity=False), TermView(matrix, by_rarity=True)]
        seed = check_random_state(self.random_state).randint(2**31)
        result = converge(views, labels, folds=self.folds, rounds=self.rounds, seed=seed)
        self.coef_ = np.sum([part.weights for part in result.parts], axis=0, keepdims=True)
        self.intercept_ = np.array([result.intercept])
        self.prior_ = float(np.mean(result.held_out[labels == 0] >= 0.5))
        return self

    def decision_function(self, X: ArrayLike) -> Floats:
        """Above zero for the rows that belong."""
        return np.asarray(self._check_rows(X) @ self.coef_[0] + self.intercept_[0])

    def predict_proba(self, X: ArrayLike) -> Floats:
        """For each row, the probabilities that it does not belong and that it does."""
        belongs = to_probability(self.decision_function(X))
        return np.column_stack([1 - belongs, belongs])

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags


class AprioriClassifier(_TermClassifier):
    """Classifies by rules from term sets to classes, mined by Apriori. A linear SVM learns the rules' weights.

    Parameters
    ----------
    minfreq : float, default=0
        A row has a term when its value is above zero and reaches this.
    minsup : float, default=0.003
        The least share of a class's rows that must have a set.
    minconf : float, default=0.6
        The least confidence of a rule, counted as if its class were as large as all the others together.
    max_length : int, default=3
        The most terms in a set.
    max_rules : int, default=500
        The most rules for each class and each length above one.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
    rules_ : list of ClassRule
        Each has `terms` (column numbers), `label`, `support`, `confidence` and its learned `weight`.

    References
    ----------
    L. Al-Safadi, "Auto Classification for Search Intelligence".
    """

    _parameter_constraints: ClassVar = {
        "minfreq": [Interval(Real, 0, None, closed="left")],
        "minsup": [Interval(Real, 0, 1, closed="right")],
        "minconf": [Interval(Real, 0, 1, closed="both")],
        "max_length": [Interval(Integral, 1, None, closed="left")],
        "max_rules": [Interval(Integral, 0, None, closed="left")],
    }

    def __init__(
        self,
        *,
        minfreq: float = 0,
        minsup: float = 0.003,
        minconf: float = 0.6,
        max_length: int = 3,
        max_rules: int = 500,
    ) -> None:
        self.minfreq = minfreq
        self.minsup = minsup
        self.minconf = minconf
        self.max_length = max_length
        self.max_rules = max_rules

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """X has a row for each page, and holds how often it has each term. y holds each page's class."""
        matrix, classes = self._check_training(X, y)
        present = self._present(matrix)
        bits, limits = to_bits(present), Thresholds(self.minsup, self.minconf, self.max_length, self.max_rules)
        mined = [choose_rules(present, bits, classes == each, limits) for each in range(len(self.classes_))]
        self._sets, places = np.unique(np.concatenate([rules.sets for rules in mined]), axis=0, return_inverse=True)
        confidence = np.zeros(len(self._sets))
        np.maximum.at(confidence, places, np.concatenate([rules.confidence for rules in mined]))
        self._scales = rule_scales(self._sets, confidence)
        self._svm = LinearSVC(C=0.5, random_state=0).fit(self._matches(present), classes)
        weights = np.vstack([-self._svm.coef_, self._svm.coef_])[-len(mined) :]  # two classes share one row
        owners = np.repeat(np.arange(len(mined)), [len(rules.sets) for rules in mined])
        learned = iter((weights[owners, places] * self._scales[places]).tolist())
        self.rules_ = [
            ClassRule(tuple(dict.fromkeys(terms)), label, support, sureness, next(learned))
            for label, rules in zip(self.classes_.tolist(), mined, strict=True)
            for terms, support, sureness in zip(*(part.tolist() for part in rules), strict=True)
        ]
        return self

    def decision_function(self, X: ArrayLike) -> Floats:
        """The weighted vote of the rules that match each row: a column for each class, or one value for two classes."""
        matched = self._matches(self._present(self._check_rows(X)))
        return np.asarray(self._svm.decision_function(matched))

    def term_rules(self, X: ArrayLike) -> Iterator[Association]:
        """The rules between terms that hold in these rows, such as those of one class.

        Each has `terms` and `implies` (column numbers), `support` and `confidence`. A `minsup` low enough to classify
        well gives millions, so raise it first.
        """
        present = self._present(self._check_rows(X))
        return associations(frequent_sets(present, self.minsup, self.max_length), present.shape[0], self.minconf)

    def _present(self, matrix: csr_array) -> csr_array:
        check_non_negative(matrix, type(self).__name__)
        return csr_array(matrix >= self.minfreq if self.minfreq else matrix > 0)

    def _matches(self, present: csr_array) -> csr_array:
        """With an empty last column, so that there is something to fit even if no rule was found."""
        matched = matches(to_bits(present), self._sets, present.shape[0])
        matched.data *= self._scales[matched.indices]
        matched.resize(present.shape[0], len(self._sets) + 1)
        return normalize(matched)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.positive_only = True
        tags.classifier_tags.poor_score = True  # on scikit-learn's dense test data, where every row has every term
        return tags


def _canonical(X: Any) -> csr_array:
    """A copy with one entry for each value that is not zero, and the 32-bit indexes that the SVM needs."""
    matrix = csr_array(X, copy=True)
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    matrix.indices, matrix.indptr = safely_cast_index_arrays(matrix, np.int32)
    return matrix
