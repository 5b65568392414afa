"""Categories that are a section of a site, such as all the pages whose address has `reference`.

A few examples seldom show every kind of page in a section, and by their words alone the other kinds would be cut off.
Least of all do those that people pick: well-known pages are long, and long pages resemble each other.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import ndtri

from classifier.features import FIRST_TOPIC_KEY, Floats, Keys, Mask, in_zones
from classifier.hashing import Indexes
from classifier.labels import EXAMPLE, NO, UNLABELED
from classifier.views import Fit, TermView

_ADDRESS = ("url", "file name", "url shape")
_LEAST_EXAMPLES = 5
_ENOUGH_EXAMPLES = 8  # to tell a loose topic from a section
LEAST_PAGES = 8
_LARGEST = 0.75  # of the collection, or of a site
_CHANCE = 0.01  # that so many random pages would all have some words
_CHANCE_OF_SHAPE = 1e-4  # every address has many shapes
_LEANING = 3  # in deviations
_LEAST_FOUND = 1 / 3
LONG = 1 / 3  # the examples are long if most are within this share of the section's longest pages
_ODDS = 60  # how much better a part of the section must explain the examples, to be preferred to the whole
_PARTS = np.linspace(0.05, 0.5, 10)[:, None]
_WRONG_EXAMPLES = 0.02


@dataclass(frozen=True, slots=True)
class Section:
    examples: Mask
    pages: Mask  # its unlabeled rows
    share: float  # of all the unlabeled rows
    fit: Fit  # scores the rows by their addresses
    picked: bool  # the examples are long pages of a part of their site

    def is_the_category(self, scores: Floats, found_share: float) -> bool:
        """Whether the examples' held-out scores spread over the section's, unless their length explains why not.

        `found_share` is how much of the collection those scores put in the category.
        """
        spread = _are_spread(ranks(scores[self.examples], scores[self.pages]))
        return self.picked or (spread and found_share >= _LEAST_FOUND * self.share)


def section_of(
    matrix: csr_array, keys: Keys, labels: NDArray[np.int_], lengths: Indexes, sites: NDArray[np.object_]
) -> Section | None:
    """The pages with the marks that all the examples' addresses have.

    None if that is chance, if one of them was refused, or if the examples have more in common than their section.
    """
    examples, unlabeled = labels == EXAMPLE, labels == UNLABELED
    count, home = int(examples.sum()), list(set(sites[examples]))
    if count < _LEAST_EXAMPLES or len(home) > 2 or not unlabeled.any():
        return None
    shared = np.flatnonzero(np.bincount(matrix[examples].indices, minlength=len(keys)) == count)
    shared = shared[in_zones(keys[shared], *_ADDRESS, "title")]
    values = matrix[:, shared].toarray()

    def chances(rows: Mask) -> Floats:
        return np.asarray(((values[rows] > 0).sum(axis=0) / max(rows.sum(), 1)) ** count)

    def marked(marks: Mask) -> Mask:
        return np.asarray((values[:, marks] > 0).all(axis=1))

    marks = in_zones(keys[shared], "url", "file name") & (chances(unlabeled) < 0.9**count)
    marks |= in_zones(keys[shared], "url shape") & (chances(marked(marks) & unlabeled) < _CHANCE_OF_SHAPE)
    rows = marked(marks)
    pages = rows & unlabeled
    share = pages.sum() / unlabeled.sum()
    if pages.sum() < LEAST_PAGES or share > min(_LARGEST, _CHANCE ** (1 / count)) or NO in labels[rows]:
        return None
    alike_titles = (in_zones(keys[shared], "title") & (chances(pages) < _CHANCE)).any()
    own, first_stem = np.flatnonzero(pages | examples), int(np.searchsorted(keys, FIRST_TOPIC_KEY))
    if alike_titles or _share_a_topic(matrix[own][:, first_stem:], examples[own], lengths[own]):
        return None
    long = np.median(ranks(lengths[examples], lengths[pages])) < LONG
    whole_site = pages.sum() > _LARGEST * np.isin(sites[unlabeled], home).sum()
    return Section(examples, pages, share, _fit_addresses(matrix, keys, rows), bool(long and not whole_site))


def _fit_addresses(matrix: csr_array, keys: Keys, inside: Mask) -> Fit:
    """With a weight for each column of the form view."""
    columns = np.flatnonzero(in_zones(keys, *_ADDRESS))
    fit = TermView(matrix[:, columns], by_rarity=False).fit(inside / inside.sum(), ~inside / (~inside).sum())
    weights = np.zeros(np.searchsorted(keys, FIRST_TOPIC_KEY))
    weights[columns] = fit.weights
    return Fit(fit.scores, weights)


def _share_a_topic(stems: csr_array, examples: Mask, lengths: Indexes) -> bool:
    """Whether each example is more like the other examples than the section's pages of about its length are."""
    vectors = unit_vectors(stems, rarity(stems))
    likeness = likeness_to(vectors[examples].sum(axis=0), examples.sum(), vectors, examples)
    places = ranks_among_peers(likeness, examples, lengths)
    # A loose topic has an example or two that rank low. With enough examples, it shows in their average.
    leaning = len(places) >= _ENOUGH_EXAMPLES and ndtri(places).sum() / np.sqrt(len(places)) < -_LEANING
    return bool(leaning) or not _are_spread(places)


def rarity(stems: csr_array) -> Floats:
    return np.asarray(np.log((stems.shape[0] + 1) / (np.bincount(stems.indices, minlength=stems.shape[1]) + 1)))


def unit_vectors(stems: csr_array, weights: Floats) -> csr_array:
    return csr_array(stems * weights / np.sqrt((stems * stems) @ weights**2 + 1e-12)[:, None])


def likeness_to(total: Floats, count: int, vectors: csr_array, examples: Mask) -> Floats:
    """How like the other examples each of a section's pages is. `total` is the sum of all `count` examples' vectors."""
    itself = (vectors * vectors).sum(axis=1)
    to_examples = (vectors @ total - examples * itself) / (count - examples)
    return np.asarray(to_examples / (vectors @ vectors.sum(axis=0) - itself + 1e-6))  # some pages are like all others


def ranks_among_peers(likeness: Floats, examples: Mask, lengths: Indexes) -> Floats:
    """For each example, about what share of the other pages of its own length is as high."""
    others = np.flatnonzero(~examples)
    peers = max(LEAST_PAGES, len(others) // 5)
    sizes = np.log1p(lengths)
    places = np.zeros(examples.sum())
    for place, row in enumerate(np.flatnonzero(examples)):
        nearest = others[np.argsort(abs(sizes[others] - sizes[row]), kind="stable")[:peers]]
        places[place] = ranks(likeness[row], likeness[nearest])
    return places


def ranks(values: Floats | Indexes, others: Floats | Indexes) -> Floats:
    """For each value, about what share of the others is as high."""
    return np.asarray((len(others) - np.searchsorted(np.sort(others), values) + 0.5) / (len(others) + 1))


def _are_spread(places: Floats) -> bool:
    """As those of a random sample would be, and not within some top part."""
    by_part = np.log((1 - _WRONG_EXAMPLES) * (places <= _PARTS) / _PARTS + _WRONG_EXAMPLES).sum(axis=1)
    return bool(np.logaddexp.reduce(by_part) < np.log(_ODDS * len(_PARTS)))
