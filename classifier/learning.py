"""From a lesson to a model and its report."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from classifier.convergence import EXAMPLE, Converged, converge
from classifier.features import FIRST_ADDRESS_KEY, FIRST_TOPIC_KEY, Floats, Keys
from classifier.hashing import Indexes
from classifier.lessons import Lesson
from classifier.model import Model, to_probability
from classifier.templates import find_templates, strip_templates
from classifier.views import CATEGORY_THRESHOLDS, RuleView, TermView, View
from store.categories import Method

_NEAR_COPY = 0.95  # the cosine of two pages' words


@dataclass(frozen=True, slots=True)
class Learned:
    lesson: Lesson  # as it was learned: without templates, and without the examples that repeat another
    model: Model
    probabilities: Floats
    held_out: Floats


def learn(lesson: Lesson, method: Method, check: Callable[[], None] = lambda: None) -> Learned:
    """Takes the lesson's matrix apart. `check` is called now and then, and may raise to stop."""
    templates = find_templates(lesson.matrix, lesson.sites, lesson.labels == EXAMPLE)
    strip_templates(lesson.matrix, lesson.sites, templates)
    lesson = _without_near_copies(lesson)
    form_end, topic_start = np.searchsorted(
        lesson.keys, [FIRST_TOPIC_KEY if lesson.has_addresses else FIRST_ADDRESS_KEY, FIRST_TOPIC_KEY]
    ).tolist()
    stems = lesson.matrix[:, topic_start:]
    first_columns: dict[View, int] = {}
    if method != "rules":
        first_columns[TermView(lesson.matrix[:, :form_end], by_rarity=False)] = 0
        first_columns[TermView(stems, by_rarity=True)] = topic_start
    svms = list(first_columns)
    rules = None if method == "svm" else RuleView(stems, lesson.stem_counts)
    if rules:
        first_columns[rules] = topic_start
    result = converge(svms or list(first_columns), lesson.labels, helper=rules if svms else None, check=check)
    model = _assemble(result, first_columns, lesson.keys, templates)
    return Learned(lesson, model, to_probability(result.log_odds), result.held_out)


def _without_near_copies(lesson: Lesson) -> Lesson:
    """A held-out example whose twin was trained on scores too high, and would pull the cut up with it."""
    examples = np.flatnonzero(lesson.labels == EXAMPLE)
    own = lesson.matrix[examples][:, np.searchsorted(lesson.keys, FIRST_TOPIC_KEY) :]
    products = csr_array(own @ own.T).toarray()
    lengths = np.sqrt(products.diagonal())
    repeats = np.tril(products > _NEAR_COPY * np.outer(lengths, lengths), -1).any(axis=1)
    if not repeats.any() or (~repeats).sum() < 3:  # all alike is the way of this category
        return lesson
    return lesson.take(np.delete(np.arange(len(lesson.ids)), examples[repeats]))


def _assemble(result: Converged, first_columns: dict[View, int], keys: Keys, templates: dict[str, Indexes]) -> Model:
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
    return Model(
        np.array(result.intercept, np.float32),
        keys[used],
        weights[used].astype(np.float32),
        keys[terms],
        rules.astype(np.int32),
        np.bincount(places, np.concatenate(set_weights), len(distinct)).astype(np.float32),
        np.array([site for site, columns in templates.items() for _ in columns], np.str_),
        keys[[column for columns in templates.values() for column in columns]],
    )
