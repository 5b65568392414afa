"""A trained category, as plain arrays: a weight for each feature and each rule. Needs numpy only."""

from collections.abc import Mapping, Sequence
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
class Weights:
    intercept: NDArray[np.float32]  # one number
    keys: Keys  # sorted
    weights: NDArray[np.float32]
    rule_terms: Keys  # sorted
    rules: NDArray[np.int32]  # a row of places in `rule_terms` for each; a short rule repeats its last term
    rule_weights: NDArray[np.float32]

    def log_odds(self, features: Features) -> Floats:
        by_rules = np.einsum("r,rp->p", self.rule_weights, self.matches(features)) * rule_values(features.stem_counts())
        by_features = np.bincount(features.rows, self.evidence(features), len(features.sites))
        return np.asarray(self.intercept + by_features + by_rules)

    def evidence(self, features: Features) -> NDArray[np.float32]:
        """What each entry adds to its page's log-odds."""
        known, places = _look_up(self.keys, features.keys)
        weights = np.zeros(len(features.keys), np.float32)
        weights[known] = self.weights[places]
        return np.repeat(weights, np.diff(features.starts)) * features.values

    def matches(self, features: Features) -> Mask:
        """By rule and page."""
        known, columns = _look_up(features.keys, self.rule_terms)
        sizes = features.starts[columns + 1] - features.starts[columns]
        entries = np.arange(sizes.sum()) + np.repeat(features.starts[columns] + sizes - np.cumsum(sizes), sizes)
        present = np.zeros((len(self.rule_terms), len(features.sites)), bool)
        present[np.repeat(known, sizes), features.rows[entries]] = True
        return np.asarray(present[self.rules.T].all(axis=0))


@dataclass(frozen=True, slots=True)
class Model:
    """When the examples came from one or two sites, those have weights of their own: see `classifier.sites`."""

    general: Weights
    home: Weights | None = None
    home_sites: Sequence[str] = ()

    def probabilities(self, features: Features) -> Floats:
        log_odds = self.general.log_odds(features)
        at_home = [site in self.home_sites for site in features.sites]
        if self.home and any(at_home):
            log_odds = np.where(at_home, self.home.log_odds(features), log_odds)
        return to_probability(log_odds)

    def explain(self, page: Readable, limit: int) -> tuple[float, list[Reason], list[Reason], list[Reason]]:
        """A page's probability, the features and the rules that weigh most in its log-odds, and the rest of those."""
        features, names = extract([page]), names_of([page])
        used = self.home if self.home and features.sites[0] in self.home_sites else self.general
        by_feature = zip(features.keys.tolist(), used.evidence(features).tolist(), strict=True)
        matched = np.flatnonzero(used.matches(features)[:, 0])
        rules = [" + ".join(spell(keys, names)) for keys in used.rule_terms[used.rules[matched]].tolist()]
        by_rule = zip(rules, (used.rule_weights[matched] * rule_values(features.stem_counts())).tolist(), strict=True)
        shown = _heaviest([(names[key], weight) for key, weight in by_feature], limit), _heaviest(list(by_rule), limit)
        start = float(used.intercept)
        unshown = float(used.log_odds(features)[0]) - start - sum(reason.weight for part in shown for reason in part)
        rest = [Reason("all other features and rules", round(unshown, 3)), Reason("any page's start", round(start, 3))]
        return round(float(self.probabilities(features)[0]), 4), *shown, rest

    def to_bytes(self) -> bytes:
        arrays = {"home_sites": np.array(self.home_sites, np.str_)}
        for part, weights in (("general", self.general), ("home", self.home)):
            arrays |= {f"{part}_{field.name}": getattr(weights, field.name) for field in fields(Weights) if weights}
        buffer = BytesIO()
        np.savez(buffer, allow_pickle=False, **arrays)
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, stored: bytes) -> Self:
        arrays = np.load(BytesIO(stored), allow_pickle=False)
        sites = arrays["home_sites"].tolist()

        def read(part: str) -> Weights:
            return Weights(*(arrays[f"{part}_{field.name}"] for field in fields(Weights)))

        return cls(read("general"), read("home") if sites else None, sites)


def spell(rule: list[int], names: Mapping[int, str]) -> list[str]:
    return [names[key] for key in dict.fromkeys(rule)]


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
    telling = [(text, weight) for text, weight in weighed if abs(weight) > 0.005 and not text.isdigit()]
    heaviest = sorted(telling, key=lambda pair: -abs(pair[1]))[:limit]
    return [Reason(text, round(weight, 3)) for text, weight in sorted(heaviest, key=lambda pair: -pair[1])]
