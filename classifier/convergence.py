"""Mapping-Convergence (Yu, Han and Chang, 2002), made to work from a handful of examples.

The rows are dealt into folds, and the whole algorithm runs once without each fold. Every row thus gets a score from a
model that never saw it, and those scores choose among the views and place the cut. The result is the models' average.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from classifier.calibration import Curve, calibrate
from classifier.features import Floats, Mask
from classifier.hashing import Indexes
from classifier.labels import CONTRAST, EXAMPLE, NO, UNLABELED, YES
from classifier.model import to_probability
from classifier.sections import Section
from classifier.threads import in_parallel
from classifier.views import Fit, View

_CROWDED = 0.6  # from this share of positives, the unlabeled rows cannot stand in for negatives
_PROMOTED = 0.8  # of the rows that seem positive; the others are doubtful, and sit out the round
_PROMOTED_WEIGHT = 0.6  # the most that they take of the positives' weight, so the examples keep the model from drifting
_POSITIVE_WEIGHT = 0.25
_NEAR = 0.12  # this share of the rows, just below the cut, is trained on in full
_FAR_ROWS = 1500  # and so many stand for the rest
_LEAST_WEIGHT = 0.12  # a view with less is dropped
_SECTION_WEIGHT = 0.7


class Part(NamedTuple):
    view: View
    weights: Floats
    sets: Indexes | None


@dataclass(frozen=True, slots=True)
class Converged:
    parts: list[Part]  # the log-odds are the sum of these linear models
    intercept: float
    log_odds: Floats
    held_out: Floats  # each row's probability by the model that never saw it
    is_section: bool = False


@dataclass(frozen=True, slots=True)
class _Scorer:
    """A linear model for each fold, with standardised scores."""

    scores: Floats  # by fold and row
    parts: list[Part]  # these and the intercept give the folds' mean score
    intercept: float


def converge(
    views: Sequence[View],
    labels: NDArray[np.int_],
    *,
    second: View | None = None,
    section: Section | None = None,
    foreign: bool = False,
    least_share: float = 0,
    folds: int = 5,
    rounds: int = 2,
    seed: int = 0,
    check: Callable[[], None] = lambda: None,
) -> Converged:
    """Needs an example and a row that is not positive. `check` may raise to stop.

    `second` converges by itself, and is then mixed in. `section` is in the first view's columns. `foreign` says that
    the examples come from other sites than the unlabeled rows. The cut takes in `least_share` of the rows, even if
    the examples speak for fewer.
    """
    run = _Run(labels, folds, seed, check, least_share)
    best = _rounds(run, views, foreign, rounds)
    if second:
        # Methods that converge apart seldom drift the same way. Neither the second nor the mix may shrink to a part
        # of the category, as rules are apt to.
        share = run.share(best)
        apart = _Run(labels, folds, seed, check, 0.9 * share)
        both = [_rounds(apart, [second], foreign, rounds), best]
        best = _mix(both, run.weigh(both, floor=share / 3 + 0.01, trust=1.5, favour=1.5))
        run.least_share = max(least_share, 0.9 * min(share, apart.share(both[0])))
    if section and section.is_the_category(run.held_out(best), run.share(best)):
        by_address = _scorer(views[0], [section.fit] * len(run.kept))
        best = _mix([best, by_address], np.array([1 - _SECTION_WEIGHT, _SECTION_WEIGHT]))
        run.least_share = max(least_share, section.share)
        return replace(run.conclude(best), is_section=True)
    return run.conclude(best)


def _rounds(run: "_Run", views: Sequence[View], foreign: bool, rounds: int) -> _Scorer:
    # Mapping. Every page has some positive feature, so the strong negatives are those that have the least of them.
    if foreign:
        # A fit against all would learn "not from these sites", and hold the category's own pages there against them.
        best, blend = run.map(views, apart=True), np.ones(len(views))
        run.usual_drop = 0.5
    else:
        mapped = run.map(views)
        best, blend = run.fit(views, list(map(run.against_all, mapped.scores, run.kept)))
    share = run.share(best)
    if share > _CROWDED and not foreign:
        best, blend = mapped, np.ones(len(views))
        run.usual_drop = 2.0
    # Convergence. Rows may change sides in either direction, so an early mistake is not for ever.
    for _ in range(rounds):
        views = [view for view, weight in zip(views, blend, strict=True) if weight >= _LEAST_WEIGHT]
        sides = [run.by_rank(scores, kept, share) for scores, kept in zip(best.scores, run.kept, strict=True)]
        new, blend = run.fit(views, sides)
        # A round that drifts toward some other kind of page ranks the held-out examples lower, and counts for less.
        # Foreign examples cannot judge that, since they rank highest by a model that has learned the sites.
        trust, favour = (0, 2) if foreign else (1.5, 4)
        best = _mix([best, new], run.weigh([best, new], share / 4 + 0.001, trust, favour))
        share = run.share(best)
    return best


def first_scores(view: View, labels: NDArray[np.int_]) -> Floats:
    """Each row's held-out score by what sets the examples apart in one view, before any convergence."""
    run = _Run(labels, 5, 0, lambda: None, 0)
    return run.held_out(run.map([view], apart=True))


class _Run:
    def __init__(
        self, labels: NDArray[np.int_], folds: int, seed: int, check: Callable[[], None], least_share: float
    ) -> None:
        self._check, self.least_share = check, least_share
        self._random = np.random.default_rng(seed)
        self._examples, self._refused, self._unlabeled = labels == EXAMPLE, labels == NO, labels == UNLABELED
        self.positive = self._examples | (labels == YES)
        self._contrasts = labels == CONTRAST
        self._collection = ~self._examples & ~self._contrasts
        self.usual_drop = 1.0
        count = min(folds, int(self.positive.sum()), int((~self.positive).sum()))
        self._fold = np.zeros(len(labels), np.intp)
        for side in (self.positive, ~self.positive):
            rows = self._random.permutation(np.flatnonzero(side))
            self._fold[rows[np.argsort(labels[rows], kind="stable")]] = np.arange(len(rows)) % count
        self.kept: list[Mask] = [(self._fold != fold) | (count == 1) for fold in range(count)]

    def map(self, views: Sequence[View], *, apart: bool = False) -> _Scorer:
        """Rank the rows by the positives' features: by all of them, or by those that set the positives `apart`."""
        given = [_spread(self.positive & kept) for kept in self.kept]
        return _mix(
            [_scorer(view, in_parallel(view.distinction if apart else view.resemblance, given)) for view in views]
        )

    def against_all(self, scores: Floats, kept: Mask) -> tuple[Floats, Floats]:
        """The weights of the first fit, in which every unlabeled row is a negative."""
        positive = _spread(self.positive & kept)
        return positive, self._negatives(self._rank(scores), kept, 0, positive.max())

    def by_rank(self, scores: Floats, kept: Mask, share: float) -> tuple[Floats, Floats]:
        """The weights of a later fit: the top joins the positives, and all below the cut are negatives."""
        rank, given = self._rank(scores), self.positive & kept
        share = min(share, 0.9)
        lowest = rank[~self.positive & kept].max()  # one row, at least, must stay negative
        promoted = self._unlabeled & kept & (rank < min(_PROMOTED * share, lowest))
        part = _PROMOTED_WEIGHT * promoted.sum() / (promoted.sum() + given.sum())
        positive = _POSITIVE_WEIGHT * ((1 - part) * _spread(given) + part * self._thin(promoted))
        return 3 * positive, 3 * self._negatives(rank, kept, share, positive.max())

    def _negatives(self, rank: Floats, kept: Mask, share: float, answer_weight: float) -> Floats:
        candidates = ~self.positive & kept
        below = candidates & (self._contrasts | (rank >= min(share, rank[candidates].max())))
        far = below & (rank > share + _NEAR)
        weights = (below & ~far) + self._thin(far) * far.sum()
        return np.asarray(weights / weights.sum() + (self._refused & kept) * answer_weight)

    def _thin(self, rows: Mask) -> Floats:
        """Weights that add up to one, on a sample of the rows."""
        sample = np.zeros(len(rows), bool)
        sample[self._random.permutation(np.flatnonzero(rows))[:_FAR_ROWS]] = True
        return _spread(sample)

    def _rank(self, scores: Floats) -> Floats:
        """For each row, the share of the unlabeled and answered rows that score as high or higher, less its own."""
        ordered = np.sort(scores[self._collection])
        return np.asarray(1 - (np.searchsorted(ordered, scores) + 0.5) / len(ordered))

    def fit(self, views: Sequence[View], sides: list[tuple[Floats, Floats]]) -> tuple[_Scorer, Floats]:
        """The views' models for each fold, blended, and each view's weight in the blend."""
        self._check()
        fits = in_parallel(lambda task: task[1].fit(*task[0]), product(sides, views))
        scorers = [_scorer(view, fits[place :: len(views)]) for place, view in enumerate(views)]
        # How the examples rank among the category's own pages is chance, so that must not decide.
        blend = self.weigh(scorers, floor=0.02 + self.share(_mix(scorers)) / 3, trust=3)
        return _mix(scorers, blend), blend

    def weigh(self, scorers: list[_Scorer], floor: float, trust: float, favour: float = 0) -> Floats:
        """Average the possible mixes, each by how high it ranks the held-out positives. Few examples give an even mix.

        Ranks above the share `floor` count as about equal, and the last scorer has a head start of `favour`.
        """
        held_out = np.array([self.held_out(scorer) for scorer in scorers])
        mixes = np.array([mix for mix in product(range(6), repeat=len(scorers)) if sum(mix) == 5]) / 5
        merit = [-np.log(self._rank(mix @ held_out)[self.positive].clip(0) + floor).sum() for mix in mixes]
        return np.asarray(softmax(trust * np.array(merit) + favour * mixes[:, -1]) @ mixes)

    def held_out(self, scorer: _Scorer) -> Floats:
        scores = scorer.scores[self._fold, np.arange(len(self._fold))]
        if self.positive.sum() == 1:  # a lone example has no held-out score; take that of a page much like it
            scores[self.positive] = np.quantile(scores[~self.positive], 0.99)
        return scores

    def _curve(self, scorer: _Scorer) -> Curve:
        scores, answered = self.held_out(scorer), self._collection & ~self._unlabeled
        answers = scores[answered], self.positive[answered]
        curve = calibrate(scores[self._examples], scores[self._collection], *answers, self.usual_drop)
        if self.least_share:
            highest = np.quantile(scores[self._collection], 1 - self.least_share, method="midpoint")
            return Curve(min(curve.middle, float(highest)), curve.slope)
        return curve

    def share(self, scorer: _Scorer) -> float:
        """How much of the collection seems positive."""
        return float(np.mean(self.held_out(scorer)[self._collection] >= self._curve(scorer).middle))

    def conclude(self, scorer: _Scorer) -> Converged:
        # Rows that were trained on score differently from held-out ones: keep about as many above the cut.
        curve, scores = self._curve(scorer), scorer.scores.mean(axis=0)
        ordered = np.concatenate([[np.inf], np.sort(scores[self._collection])[::-1], [-np.inf]])
        count = round(self.share(scorer) * (len(ordered) - 2))
        fewest, most = count - count // 30, min(count + count // 30 + 1, len(ordered) - 1)
        middle = float(np.clip(curve.middle, ordered[most] + 1e-3, ordered[fewest] - 1e-3))
        parts = [part._replace(weights=part.weights * curve.slope) for part in scorer.parts]
        intercept = curve.slope * (scorer.intercept - middle)
        return Converged(
            parts, intercept, curve.slope * (scores - middle), to_probability(curve(self.held_out(scorer)))
        )


def _scorer(view: View, fits: list[Fit]) -> _Scorer:
    scores = np.array([fit.scores for fit in fits])
    means, deviations = scores.mean(axis=1), scores.std(axis=1)
    deviations[deviations < 1e-9] = 1
    parts = [Part(view, fit.weights / each / len(fits), fit.sets) for fit, each in zip(fits, deviations, strict=True)]
    return _Scorer((scores - means[:, None]) / deviations[:, None], parts, float(np.mean(-means / deviations)))


def _mix(scorers: list[_Scorer], blend: Floats | None = None) -> _Scorer:
    blend = np.full(len(scorers), 1 / len(scorers)) if blend is None else blend
    weighed = list(zip(scorers, blend, strict=True))
    return _Scorer(
        np.tensordot(blend, [scorer.scores for scorer in scorers], 1),
        [part._replace(weights=part.weights * weight) for scorer, weight in weighed for part in scorer.parts],
        sum(scorer.intercept * weight for scorer, weight in weighed),
    )


def _spread(rows: Mask) -> Floats:
    return np.asarray(rows / max(rows.sum(), 1))
