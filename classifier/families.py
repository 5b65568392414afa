"""Categories that are a section on each of several sites, such as `releases/` on one and `releaselog/` on another.

People pick two or three well-known pages from each. Those are long, so the section's many short pages would be learned
as negatives, and no held-out score would show the loss. A sample of each section is therefore added to the examples.

A family is the rows of one site that share a word of their address with some examples.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from classifier.categorizer import CUT
from classifier.features import Floats, Mask, in_zones
from classifier.hashing import Indexes
from classifier.labels import EXAMPLE, NO, UNLABELED, YES
from classifier.lessons import Lesson
from classifier.sections import LEAST_PAGES, LONG, likeness_to, ranks, ranks_among_peers, rarity, unit_vectors

_LARGEST = 0.9  # of a site
_LEAST_EXAMPLES = 5
_MOST_EXAMPLES = 60  # so many show every kind of page themselves
_TOPIC = 0.3  # the examples share a topic if, on average, a smaller share of their peers is as like them
_ORDINARY = 0.4  # a page is ordinary if this share of its family scores higher
_YES_FOR_A_NO = 4  # a section may hold a stray page, such as its index
_LARGE_GROUP = 20
_PROBED_GROUPS = 3


def families_of(lesson: Lesson) -> list[Indexes]:
    examples = lesson.labels == EXAMPLE
    if not lesson.has_addresses or examples.sum() > _MOST_EXAMPLES:
        return []
    words = lesson.matrix[:, np.flatnonzero(in_zones(lesson.keys, "url"))]
    found = []
    for site in sorted(set(lesson.sites[examples])):
        rows = np.flatnonzero(lesson.sites == site)
        marked = words[rows][:, np.unique(words[rows[examples[rows]]].indices)].toarray() > 0
        found += [rows[inside] for inside in _split(marked[:, marked.mean(axis=0) < _LARGEST], examples[rows])]
    return found


def _split(marked: Mask, examples: Mask) -> Iterator[Mask]:
    """By row and word. The words that chance explains least go first; for a lone example that is its rarest."""
    while True:
        counts, sizes = marked[examples].sum(axis=0), marked.sum(axis=0)
        merit = (counts - 0.9) * np.log(len(marked) / sizes.clip(1)) * (sizes - counts >= LEAST_PAGES)
        if merit.max(initial=0) <= 0:
            return
        inside = marked[:, merit.argmax()]
        yield inside
        marked = marked & ~inside[:, None]


def picked_sections(lesson: Lesson, families: list[Indexes]) -> list[Indexes]:
    """The families that the examples stand for: most examples are long pages of them, and share no topic there."""
    examples, lengths = lesson.labels == EXAMPLE, lesson.stem_counts
    families = [rows for rows in families if examples[rows].sum() > 1]
    long = [at for rows in families for at in ranks(lengths[rows[examples[rows]]], lengths[rows[~examples[rows]]])]
    few = len(long) < max(_LEAST_EXAMPLES, examples.sum() / 2)
    if few or len(set(lesson.sites[examples])) < 2 or np.median(long) >= LONG:
        return []
    stems = lesson.stems()
    weights = rarity(stems)
    total = unit_vectors(stems[examples], weights).sum(axis=0)
    places = []
    for rows in families:
        likeness = likeness_to(total, examples.sum(), unit_vectors(stems[rows], weights), examples[rows])
        places.append(ranks_among_peers(likeness, examples[rows], lengths[rows]))
    if np.concatenate(places).mean() < _TOPIC:
        return []
    # One family may still be there for a topic. Its two or three examples must show that more clearly.
    loose = (rows for rows, own in zip(families, places, strict=True) if own.mean() >= _TOPIC / 2)
    return [rows for rows in loose if not _is_refused(lesson.labels[rows])]


def vouched_for(labels: NDArray[np.int_], families: list[Indexes], held_out: Floats) -> list[Indexes]:
    """The families that were largely left out, though two of their ordinary pages were answered "yes"."""
    return [
        rows
        for rows in families
        if (ranks(held_out[rows[labels[rows] == YES]], held_out[rows]) >= _ORDINARY).sum() >= 2
        and ((held_out[rows] < CUT) & (labels[rows] == UNLABELED)).sum() >= LEAST_PAGES
        and not _is_refused(labels[rows])
    ]


def with_samples(labels: NDArray[np.int_], families: list[Indexes]) -> NDArray[np.int_]:
    """The labels, with some pages of each family made examples."""
    labels, random = labels.copy(), np.random.default_rng(0)
    for rows in families:
        pages = rows[labels[rows] == UNLABELED]
        labels[random.permutation(pages)[: min(round(2 * np.sqrt(len(pages))), len(pages) // 2)]] = EXAMPLE
    return labels


def probes(labels: NDArray[np.int_], families: list[Indexes], probabilities: Floats, askable: Mask) -> list[int]:
    """Two ordinary pages from each of the largest groups that lie beside an example and were left out."""
    groups = [rows[askable[rows] & (probabilities[rows] < CUT)] for rows in families if not _is_refused(labels[rows])]
    largest = sorted((rows for rows in groups if len(rows) >= _LARGE_GROUP), key=len, reverse=True)[:_PROBED_GROUPS]
    return [rows[np.argsort(probabilities[rows])[len(rows) // part]] for rows in largest for part in (3, 6)]


def _is_refused(labels: NDArray[np.int_]) -> bool:
    return bool((labels == YES).sum() < _YES_FOR_A_NO * (labels == NO).sum())
