"""A trained category, as plain arrays: a weight for each feature and each rule. Needs numpy only."""

from dataclasses import dataclass, fields
from io import BytesIO
from typing import Self

import numpy as np
from numpy.typing import NDArray

from classifier.evidence import Readable
from classifier.features import Features, Floats, Keys, Mask, extract, names_of, rule_values
from classifier.hashing import Indexes
from classifier.report import Reason


@dataclass(frozen=True, slots=True)
class Model:
    intercept: NDArray[np.float32]  # one number
    keys: Keys  # sorted
    weights: NDArray[np.float32]
    rule_terms: Keys  # sorted
    rules: NDArray[np.int32]  # a row of places in `rule_terms` for each; a short rule repeats its last term
    rule_weights: NDArray[np.float32]
    # Features that do not count on one site, whose template they are. The two arrays go in pairs.
    template_sites: NDArray[np.str_]
    template_keys: Keys

    def probabilities(self, features: Features) -> Floats:
        values = self._without_templates(features)
        log_odds = np.bincount(features.rows, self._evidence(features, values), len(features.sites)) + self.intercept
        log_odds += np.einsum("r,rp->p", self.rule_weights, self._matches(features, values)) * rule_values(
            features.stem_counts()
        )
        return to_probability(log_odds)

    def explain(self, page: Readable, limit: int) -> tuple[float, list[Reason], list[Reason]]:
        """A page's probability, and the features and the rules that weigh most in its log-odds, for or against."""
        features, names = extract([page]), names_of(page)
        values = self._without_templates(features)
        by_feature = zip(features.keys.tolist(), self._evidence(features, values).tolist(), strict=True)
        matched = np.flatnonzero(self._matches(features, values)[:, 0])
        weights = self.rule_weights[matched] * rule_values(features.stem_counts())
        by_rule = zip(self.rule_terms[self.rules[matched]].tolist(), weights.tolist(), strict=True)
        return (
            round(float(self.probabilities(features)[0]), 4),
            _heaviest([(names[key], weight) for key, weight in by_feature], limit),
            _heaviest(
                [(" + ".join(names[key] for key in dict.fromkeys(keys)), weight) for keys, weight in by_rule], limit
            ),
        )

    def _without_templates(self, features: Features) -> NDArray[np.float32]:
        values = features.values
        for site in set(self.template_sites.tolist()).intersection(features.sites):
            in_template = np.isin(features.keys, self.template_keys[self.template_sites == site])
            on_site = np.array([each == site for each in features.sites])
            values = values * ~(np.repeat(in_template, np.diff(features.starts)) & on_site[features.rows])
        return values

    def _evidence(self, features: Features, values: NDArray[np.float32]) -> NDArray[np.float32]:
        """What each entry adds to its page's log-odds."""
        known, places = _look_up(self.keys, features.keys)
        weights = np.zeros(len(features.keys), np.float32)
        weights[known] = self.weights[places]
        return np.repeat(weights, np.diff(features.starts)) * values

    def _matches(self, features: Features, values: NDArray[np.float32]) -> Mask:
        """By rule and page."""
        known, columns = _look_up(features.keys, self.rule_terms)
        sizes = features.starts[columns + 1] - features.starts[columns]
        entries = np.arange(sizes.sum()) + np.repeat(features.starts[columns] + sizes - np.cumsum(sizes), sizes)
        present = np.zeros((len(self.rule_terms), len(features.sites)), bool)
        present[np.repeat(known, sizes), features.rows[entries]] = values[entries] > 0
        return np.asarray(present[self.rules.T].all(axis=0))

    def to_bytes(self) -> bytes:
        buffer = BytesIO()
        np.savez(buffer, allow_pickle=False, **{field.name: getattr(self, field.name) for field in fields(self)})
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, stored: bytes) -> Self:
        return cls(**np.load(BytesIO(stored), allow_pickle=False))


def to_probability(log_odds: Floats) -> Floats:
    """Examples cannot show that some look-alikes do not belong, so odds in favour are taken with caution."""
    cautious = np.where(log_odds > 0, 1.6 * np.arcsinh(log_odds / 3), log_odds)
    return np.asarray(0.5 + 0.5 * np.tanh(cautious / 2))


def _look_up(ordered: Keys, wanted: Keys) -> tuple[Indexes, Indexes]:
    """Which of the wanted keys are among the ordered ones, and where."""
    places = np.searchsorted(ordered, wanted)
    known = np.flatnonzero(places < len(ordered))
    known = known[ordered[places[known]] == wanted[known]]
    return known, places[known]


def _heaviest(weighed: list[tuple[str, float]], limit: int) -> list[Reason]:
    heaviest = sorted(weighed, key=lambda pair: -abs(pair[1]))[:limit]
    return [Reason(text, round(weight, 3)) for text, weight in sorted(heaviest, key=lambda pair: -pair[1]) if weight]
