"""Telling the user what a category learned, how well, and what to do next."""

from collections.abc import Iterator, Mapping

import numpy as np
from scipy.sparse import csr_array

from classifier.apriori import associations, count_bits, frequent_sets, pages_with, to_bits
from classifier.categorizer import CUT
from classifier.families import families_of, probes
from classifier.features import Floats, Mask, in_zones
from classifier.labels import EXAMPLE, UNLABELED, YES
from classifier.learning import Learned
from classifier.lessons import Lesson
from classifier.model import spell
from classifier.questions import choose_questions, with_probes
from classifier.report import Reason, Report, Rule

FEW_EXAMPLES = 5
_SHOWN = 12
_DOUBTFUL = 0.03
# What an apostrophe leaves of "don't" and the like. These and numbers explain little.
_FRAGMENTS = {"don", "doesn", "didn", "isn", "aren", "wasn", "hasn", "shouldn", "wouldn", "couldn", "ll", "ve"}


def report_on(learned: Learned, names: Mapping[int, str]) -> Report:
    """`names` spells out the keys of some of the examples; only those can be shown."""
    lesson, probabilities = learned.lesson, learned.probabilities
    examples = lesson.labels == EXAMPLE
    open_pages = (lesson.labels == UNLABELED) & ~lesson.background
    precision, recall = estimate(learned.held_out[open_pages], learned.held_out[examples])
    # Far below the cut, and ranked with the bulk of the other pages.
    ordinary = min(_DOUBTFUL, np.quantile(learned.held_out[~examples], 0.8))
    doubtful = examples & (learned.held_out < ordinary) & (examples.sum() >= FEW_EXAMPLES)
    positives = lesson.matrix[examples | (lesson.labels == YES)]
    named = np.isin(lesson.keys, [key for key, name in names.items() if not (name.isdigit() or name in _FRAGMENTS)])
    named &= _shared(lesson) | in_zones(lesson.keys, "url", "file name")
    asked = choose_questions(lesson.matrix, probabilities, open_pages)
    asked = with_probes(asked, probes(lesson.labels, families_of(lesson), probabilities, open_pages))
    return Report(
        learned=True,
        precision=precision,
        recall=recall,
        features=_top_features(learned, positives, named, names),
        rules=_top_rules(learned, named, names),
        associations=_associations(learned, positives, named, names),
        advice=advise(int(examples.sum()), int(doubtful.sum()), probabilities[open_pages], precision, recall)
        + list(_on_addresses(learned)),
        doubtful=lesson.ids[doubtful].tolist(),
        questions=list(zip(lesson.ids[asked].tolist(), probabilities[asked].round(4).tolist(), strict=True)),
    )


def _shared(lesson: Lesson) -> Mask:
    """The columns that two examples have. If they come from three sites or more, those must be on different ones."""
    rows = np.flatnonzero(lesson.labels == EXAMPLE)
    sites, sources = np.unique(lesson.sites[rows], return_inverse=True)
    if len(sites) < 3:
        sources = np.arange(len(rows))
    by_source = csr_array((np.ones(len(rows)), (sources, np.arange(len(rows))))) @ lesson.matrix[rows]
    return np.bincount(by_source.indices, minlength=len(lesson.keys)) >= min(2, len(rows))


def estimate(pages: Floats, examples: Floats) -> tuple[float | None, float | None]:
    """Precision and recall, from held-out probabilities. None where there is nothing to go by."""
    inside = pages >= CUT
    if len(examples) < 3 or not inside.any():
        return None, None
    # The share of the examples that were found is a true measure, but few need the model's own figure to steady them.
    recall = ((examples >= CUT).sum() + 5 * pages[inside].sum() / pages.sum()) / (len(examples) + 5)
    return round(float(pages[inside].mean()), 2), round(float(recall), 2)


def advise(examples: int, doubtful: int, pages: Floats, precision: float | None, recall: float | None) -> list[str]:
    advice = []
    inside = int((pages >= CUT).sum())
    if examples < FEW_EXAMPLES:
        advice.append(
            f"The examples are too few to rely on ({examples} distinct). Give five or more; twenty are better."
        )
    if doubtful:
        advice.append(
            f"The examples disagree: {doubtful} of {examples} look no more like the rest than other pages do. Take a "
            "wrong one back with `category remove NAME --example URL`; if it is right, add more of its kind."
        )
    if inside <= 0.001 * len(pages):
        advice.append("Hardly any other stored page is like the examples. `crawl --focus NAME` looks for more.")
    elif inside > 0.7 * len(pages):
        advice.append(
            "Most of the collection is in this category, or else the examples have too little in common. "
            "`import --background` with pages of other kinds shows what it is not."
        )
    elif precision is not None and recall is not None and min(precision, recall) < 0.75:
        advice.append("The category is hard to tell from other pages. Add examples, or run `category review NAME`.")
    return advice


def _on_addresses(learned: Learned) -> Iterator[str]:
    if learned.is_section:
        yield (
            "The examples were taken to stand for their whole section of each site. If you meant a part of one, name "
            "a page that does not belong: `category review NAME --no URL`."
        )
    if any(learned.model.home_sites):
        yield (
            f"The examples come from {' and '.join(learned.model.home_sites)}, so the labels on other sites are less "
            "sure than the estimates say. A few examples from other sites would help most."
        )


def _top_features(learned: Learned, positives: csr_array, named: Mask, names: Mapping[int, str]) -> list[Reason]:
    """Those that add most to the log-odds of the average example."""
    model, keys = learned.model.general, learned.lesson.keys
    columns = np.searchsorted(keys, model.keys)
    added = model.weights * positives.mean(axis=0)[columns] * named[columns]
    best = [place for place in np.argsort(-added, kind="stable")[: 10 * _SHOWN] if added[place] > 0]
    # A word counts in several zones; showing it once leaves room for others.
    by_word: dict[str, Reason] = {}
    for place in best:
        name = names[int(model.keys[place])]
        by_word.setdefault(name.rpartition(": ")[2], Reason(name, round(float(added[place]), 3)))
    return list(by_word.values())[:_SHOWN]


def _top_rules(learned: Learned, named: Mask, names: Mapping[int, str]) -> list[Rule]:
    """Support and confidence are counted among the pages that ended up in the category."""
    model, lesson = learned.model.general, learned.lesson
    columns = np.searchsorted(lesson.keys, model.rule_terms)
    usable = np.flatnonzero(named[columns][model.rules].all(axis=1) & (model.rule_weights > 0))
    best = usable[np.argsort(-model.rule_weights[usable], kind="stable")[:200]]
    matched = pages_with(to_bits(lesson.matrix[:, columns]), model.rules[best].astype(np.intp))
    members = (learned.probabilities >= CUT) | (lesson.labels == EXAMPLE)
    inside = count_bits(matched & to_bits(csr_array(members[:, None])))
    support, confidence = inside / members.sum(), inside / count_bits(matched).clip(1)
    return [
        Rule(
            spell(model.rule_terms[model.rules[best[place]]].tolist(), names),
            [],
            *_rounded(support[place], confidence[place]),
        )
        for place in np.argsort(-support * confidence**2, kind="stable")[:_SHOWN]
    ]


def _associations(learned: Learned, positives: csr_array, named: Mask, names: Mapping[int, str]) -> list[Rule]:
    """Rules between the category's weightiest terms, within its examples."""
    model, keys = learned.model.general, learned.lesson.keys
    weights = np.zeros(len(keys))
    np.add.at(weights, np.searchsorted(keys, model.rule_terms)[model.rules[:, 0]], model.rule_weights)
    weights *= named * (positives != 0).mean(axis=0)
    terms = np.argsort(-weights, kind="stable")[: min(20, int((weights > 0).sum()))]
    spelled, size = spell(keys[terms].tolist(), names), positives.shape[0]
    found = associations(frequent_sets(positives[:, terms], max(0.2, 2 / size), 2), size, minconf=0.8)
    return [
        Rule([spelled[rule.terms[0]]], [spelled[rule.implies[0]]], *_rounded(rule.support, rule.confidence))
        for rule in sorted(found, key=lambda rule: -rule.support * rule.confidence)[: _SHOWN // 2]
    ]


def _rounded(support: float, confidence: float) -> tuple[float, float]:
    return round(float(support), 3), round(float(confidence), 3)
