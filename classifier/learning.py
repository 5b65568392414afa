"""From a lesson to a model."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from classifier import sites
from classifier.categorizer import CUT
from classifier.convergence import Converged, converge
from classifier.families import families_of, picked_sections, vouched_for, with_samples
from classifier.features import FIRST_ADDRESS_KEY, FIRST_TOPIC_KEY, Floats, Keys, stem_keys
from classifier.hashing import Indexes
from classifier.labels import EXAMPLE, UNLABELED
from classifier.lessons import Lesson
from classifier.model import Model, Weights, to_probability
from classifier.sections import section_of
from classifier.views import CATEGORY_THRESHOLDS, RuleView, TermView, View
from store.categories import Method

_NEAR_COPY = 0.95  # the cosine of two pages' words


@dataclass(frozen=True, slots=True)
class Learned:
    lesson: Lesson  # without the examples that repeat another
    model: Model
    probabilities: Floats
    held_out: Floats
    is_section: bool


def learn(lesson: Lesson, method: Method, check: Callable[[], None] = lambda: None) -> Learned:
    """`check` is called now and then, and may raise to stop."""
    lesson = _without_near_copies(lesson)
    home_sites = sites.home_sites(lesson)
    if home_sites:
        at_home = np.isin(lesson.sites, home_sites)
        rows = sites.home_rows(lesson, at_home)
        home = _learn_one(lesson.take(rows), method, check)
        probabilities, held_out = np.zeros((2, len(at_home)))
        probabilities[rows], held_out[rows] = home.probabilities, home.held_out
        if transfer := sites.plan_transfer(lesson, at_home, probabilities >= CUT):
            away = _learn_one(transfer.lesson, method, check, transfer.least_share)
            others = ~at_home[transfer.rows]
            probabilities[~at_home], held_out[~at_home] = away.probabilities[others], away.held_out[others]
            model = Model(away.model.general, home.model.general, home_sites)
            return Learned(lesson, model, probabilities, held_out, home.is_section)
        if len(rows) == len(at_home):
            return home
    return _learn_one(lesson, method, check)


def _learn_one(lesson: Lesson, method: Method, check: Callable[[], None], least_share: float = 0) -> Learned:
    form_end = int(np.searchsorted(lesson.keys, FIRST_TOPIC_KEY if lesson.has_addresses else FIRST_ADDRESS_KEY))
    stems = lesson.stems()
    topic_start = len(lesson.keys) - stems.shape[1]
    first_columns: dict[View, int] = {}
    foreign, section = sites.are_foreign(lesson), None
    if method != "rules":
        if lesson.has_addresses and not foreign:
            section = section_of(lesson.matrix, lesson.keys, lesson.labels, lesson.stem_counts, lesson.sites)
        first_columns[TermView(lesson.matrix[:, :form_end], by_rarity=False)] = 0
        first_columns[TermView(stems, by_rarity=True)] = topic_start
    svms = list(first_columns)
    rules = (
        None if method == "svm" else RuleView(_without_stop_words(stems, lesson.keys[topic_start:]), lesson.stem_counts)
    )
    if rules:
        first_columns[rules] = topic_start

    def run(whole: list[Indexes]) -> Converged:
        labels = with_samples(lesson.labels, whole)
        share = sum((labels[rows] == UNLABELED).sum() for rows in whole) / (labels != EXAMPLE).sum()
        return converge(
            svms or list(first_columns),
            labels,
            second=rules if svms else None,
            section=section,
            foreign=foreign,
            least_share=max(least_share, share),
            check=check,
        )

    families = families_of(lesson)
    picked = [] if section else picked_sections(lesson, families)
    result = run(picked)
    others = [rows for rows in families if all(rows is not taken for taken in picked)]
    if vouched := vouched_for(lesson.labels, others, result.held_out):
        result = run(picked + vouched)
    model = Model(_assemble(result, first_columns, lesson.keys))
    return Learned(lesson, model, to_probability(result.log_odds), result.held_out, result.is_section or bool(picked))


def _without_stop_words(stems: csr_array, keys: Keys) -> csr_array:
    kept = stems.copy()
    kept.data[np.isin(keys, stem_keys([*ENGLISH_STOP_WORDS, "s", "t"], "en"))[kept.indices]] = 0
    kept.eliminate_zeros()
    return kept


def _without_near_copies(lesson: Lesson) -> Lesson:
    """A held-out example whose twin was trained on scores too high, and would pull the cut up with it."""
    examples = np.flatnonzero(lesson.labels == EXAMPLE)
    own = lesson.take(examples).stems()
    products = csr_array(own @ own.T).toarray()
    lengths = np.sqrt(products.diagonal())
    repeats = np.tril(products > _NEAR_COPY * np.outer(lengths, lengths), -1).any(axis=1)
    if not repeats.any() or (~repeats).sum() < 3:  # all alike is the way of this category
        return lesson
    return lesson.take(np.delete(np.arange(len(lesson.ids)), examples[repeats]))


def _assemble(result: Converged, first_columns: dict[View, int], keys: Keys) -> Weights:
    weights = np.zeros(len(keys))
    sets, set_weights = [np.zeros((0, CATEGORY_THRESHOLDS.max_length), np.intp)], [np.zeros(0)]
    for part in result.parts:
        first = first_columns[part.view]
        if part.sets is None:
            weights[first : first + len(part.weights)] += part.weights
        else:
            sets.append(part.sets + first)
            set_weights.append(part.weights)
    distinct, places = np.unique(np.concatenate(sets), axis=0, return_inverse=True)
    terms, rules = np.unique(distinct, return_inverse=True)
    used = np.flatnonzero(weights)
    return Weights(
        np.array(result.intercept, np.float32),
        keys[used],
        weights[used].astype(np.float32),
        keys[terms],
        rules.astype(np.int32),
        np.bincount(places, np.concatenate(set_weights), len(distinct)).astype(np.float32),
    )
