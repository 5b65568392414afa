"""What a link is likely to lead to, learned from what earlier links led to.

Each signal is one number for each address. A logistic model weighs them: it starts from weights that suit most sites,
and moves away from those as the visits show what matters here.
"""

from dataclasses import dataclass

import numpy as np

from crawler.focus.nose import Floats, logistic
from crawler.focus.reasons import REASONS
from crawler.focus.trail import Indexes, Trail

# Each signal's first weight, and the reason under which `why` reports it.
_SIGNALS = {
    "votes": (0.5, "parents"),
    "votes against": (-0.5, "parents"),
    "share of votes": (1.5, "parents"),
    "flow": (0.5, "parents"),
    "under a wanted page": (-1.0, "parents"),
    "parent's words": (0.5, "parents"),
    "words": (4.5, "words"),
    "best word": (2.5, "words"),
    "nearby words": (1.0, "words"),
    "anchor words": (1.5, "anchor"),
    "anchor shape": (1.5, "anchor"),
    "list": (4.0, "siblings"),
    "page": (3.0, "siblings"),
    "address words": (1.0, "address"),
    "folder": (1.0, "address"),
    "shape": (1.5, "address"),
    "form": (1.5, "address"),
    "site": (0.0, "site"),
    "seed's site": (1.5, "site"),
    "depth": (-1.0, "depth"),
}
_FIRST_WEIGHTS = np.array([weight for weight, _ in _SIGNALS.values()])
_BY_REASON = np.array([[reason == each for each in REASONS] for _, reason in _SIGNALS.values()], float)
_FIRMNESS = 2 / (0.5 + 0.5 * np.abs(_FIRST_WEIGHTS)) ** 2  # how hard each weight is held to its first value

_HUB_PAGES = 4  # a listing that led to this many wanted pages is worth nearly one itself
_HUB_VALUE = 0.8
_DOUBT = 2  # visits' worth of "nothing special" that a list, word or shape starts with
_HOPE = 0.3  # a list that gives less sinks below the untried ones, even when nothing has given more
_CURIOSITY = 0.1
_SIGNPOST = 4
_DOORWAY = 1.0  # for the links of a seed that is no example: a site's sections hang there, whatever they are called


@dataclass(frozen=True)
class Evidence:
    """An item for each address of the trail."""

    resemblance: Floats  # 0 unless it is a page that was visited
    weight: Floats  # how much its visit teaches; 0 before the visit
    is_example: Floats
    is_home: Floats  # on a seed's site
    word_weights: Floats  # for each word


def score(trail: Trail, evidence: Evidence) -> Floats:
    """Each address's log-odds of being wanted or leading to wanted pages, in one column for each of `REASONS`."""
    size = len(trail.urls)
    pages, targets, groups, early, below = trail.links()
    parents = _Parents(pages[early > 0], targets[early > 0], below[early > 0], size)
    found = evidence.resemblance * (1 - evidence.is_example)
    lessons = evidence.weight * (1 - evidence.is_example)
    usual = (found @ lessons + 0.6) / (lessons.sum() + 2)
    led_to = _sum(parents.pages, found[parents.targets] / parents.counts[parents.targets], size)
    value = np.maximum(evidence.resemblance, _HUB_VALUE * (led_to / _HUB_PAGES).clip(max=1))

    signals = _word_signals(trail, evidence.word_weights)
    signals |= parents.signals(evidence.resemblance, usual, (signals["words"] + signals["best word"] / 2).clip(0, 1))
    signals |= {"depth": np.log1p(np.array(trail.depths)), "seed's site": evidence.is_home}
    pairs = {"list": (targets, groups), "page": (targets, pages)}
    for name in ("list", "page", "site", "folder", "shape", "form", "anchor shape", "anchor words", "address words"):
        # The examples come from elsewhere, so they teach about words and shapes, and not about places.
        weight = lessons if name in ("list", "page", "site", "folder") else evidence.weight
        worth = value if name.endswith("words") else evidence.resemblance
        addresses, keys = pairs.get(name) or trail.traits[name].arrays()
        signals[name] = _record(addresses, keys, worth - max(usual, _HOPE), weight)

    matrix = np.column_stack([signals[name] for name in _SIGNALS])
    taught = np.flatnonzero(lessons * parents.counts)
    matrix -= matrix[taught].mean(axis=0) if len(taught) else matrix.mean(axis=0)
    weights, intercept = _learn(matrix[taught], value[taught], lessons[taught])
    parts = matrix @ (_BY_REASON * weights[:, None])
    parts[:, REASONS.index("usual")] = intercept
    # Listings are too few to learn their worth from, so these have fixed weights.
    parts[:, REASONS.index("anchor")] += _SIGNPOST * _signposts(trail, led_to, lessons)
    is_doorway = _most(targets, ((np.array(trail.depths) == 0) * (1 - evidence.is_example))[pages], size)
    unexplored = _unexplored(targets, groups, lessons, parents.counts)
    parts[:, REASONS.index("unexplored")] = _CURIOSITY * unexplored + _DOORWAY * is_doorway * evidence.is_home
    return np.asarray(parts)


class _Parents:
    """The links that were known before their targets were visited: later ones would give the answer away."""

    def __init__(self, pages: Indexes, targets: Indexes, below: Indexes, size: int) -> None:
        self.pages, self.targets, self._below, self._size = pages, targets, below, size
        self.counts = _sum(targets, np.ones(len(targets)), size)

    def signals(self, resemblance: Floats, usual: float, promise: Floats) -> dict[str, Floats]:
        pages, targets, size = self.pages, self.targets, self._size
        vote = resemblance[pages]
        votes = _sum(targets, vote, size)
        return {
            "votes": np.log1p(votes),
            "votes against": np.log1p((self.counts - votes).clip(0)),
            "share of votes": (votes + usual / 2) / (self.counts + 0.5),
            "flow": np.log1p(10 * _sum(targets, vote / np.bincount(pages)[pages], size)),
            "under a wanted page": _sum(targets, vote * self._below, size) / self.counts.clip(1),
            "parent's words": _most(targets, promise[pages], size),  # what hangs under a link that said "Courses"
        }


def _word_signals(trail: Trail, word_weights: Floats) -> dict[str, Floats]:
    """How far a link's own words, and those near it, are words of the examples."""
    size = len(trail.urls)

    def mean(addresses: Indexes, words: Indexes) -> Floats:
        total = _sum(addresses, word_weights[words], size)
        return np.asarray((total / np.sqrt(np.bincount(addresses, minlength=size) + 1)).clip(-1, 1))

    own = _own_words(trail)
    return {
        "words": mean(*own),
        "best word": np.sqrt(_most(own[0], word_weights[own[1]], size).clip(max=1)),
        "nearby words": mean(*trail.traits["nearby words"].arrays()),
    }


def _own_words(trail: Trail) -> Indexes:
    return np.hstack([trail.traits["anchor words"].arrays(), trail.traits["address words"].arrays()])


def _signposts(trail: Trail, led_to: Floats, lessons: Floats) -> Floats:
    """High for a link with a word that led to a rich listing before, as "Staff" may on every site."""
    addresses, words = _own_words(trail)
    worth = _sum(words, np.log10(1 + led_to)[addresses]) / (_sum(words, lessons[addresses]) + 1)
    return _most(addresses, worth[words], len(lessons))


def _record(addresses: Indexes, keys: Indexes, gain: Floats, weight: Floats) -> Floats:
    """How much better than usual the other visited addresses with the same keys turned out."""
    own_weight = weight[addresses]
    own_gain = own_weight * gain[addresses]
    others = (_sum(keys, own_gain)[keys] - own_gain) / (_sum(keys, own_weight)[keys] - own_weight + _DOUBT)
    return np.asarray(_sum(addresses, others, len(gain)) / np.bincount(addresses, minlength=len(gain)).clip(1) ** 0.65)


def _unexplored(targets: Indexes, groups: Indexes, lessons: Floats, parents: Floats) -> Floats:
    """High for links in a long list of which little has been tried, where one visit teaches about many."""
    untried = _sum(groups, (lessons[targets] == 0) / parents[targets].clip(1))
    return _most(targets, (np.log1p(untried) / (1 + _sum(groups, lessons[targets])))[groups], len(lessons))


def _learn(signals: Floats, values: Floats, lessons: Floats) -> tuple[Floats, float]:
    """Logistic regression by Newton's method, with the first weights as its prior."""
    matrix = np.column_stack([signals, np.ones(len(signals))])
    first, firmness = np.append(_FIRST_WEIGHTS, 0), np.append(_FIRMNESS, 0.1)
    weights = first.copy()
    for _ in range(5):
        guess = logistic(matrix @ weights)
        slope = matrix.T @ (lessons * (guess - values)) + firmness * (weights - first)
        curvature = (matrix.T * lessons * (guess * (1 - guess)).clip(0.1)) @ matrix + np.diag(firmness)
        weights -= np.linalg.solve(curvature, slope)
    return weights[:-1], float(weights[-1])


def _sum(places: Indexes, values: Floats, size: int = 0) -> Floats:
    return np.bincount(places, values, size).astype(float)


def _most(places: Indexes, values: Floats, size: int) -> Floats:
    most = np.zeros(size)
    np.maximum.at(most, places, values)
    return most
