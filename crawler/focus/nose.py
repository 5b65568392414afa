"""How much a page resembles a category's examples.

The categorizer needs a collection and some seconds. Steering needs an answer from the first fetch on, in milliseconds,
and a generous one, since a near miss often leads to a hit. This is ridge regression of the examples against the pages
fetched so far, which gives every page its leave-one-out score for free.
"""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from crawler.focus.words import Vocabulary
from preprocessor.page import Page
from preprocessor.urls import path_of

Floats = NDArray[np.float64]
Scent = NDArray[np.int32]  # a page's distinct words: each is its number times ZONES, plus its zone

ZONES = 4  # the text, its opening, the title and headings, the address
_ZONE_WEIGHTS = np.sqrt([1, 0.5, 0.2, 0.15])
_OPENING_WORDS = 60
_TEXT_WORDS = 2000
_UNSEEN_PAGES = 30  # added to the sample's size, so that words shared by all of a few examples still count
_RIDGE = 6
_SAMPLE_WEIGHT = 2.5  # of all the fetched pages together, against all the examples
# From the usual score of an unwanted page to that of an example: where resemblance is one half, and how fast it rises.
_MIDDLE, _STEEPNESS = 0.7, 5


def scent_of(page: Page, vocabulary: Vocabulary) -> Scent:
    tokens, path = page.tokens, path_of(page.url)
    text = f"{tokens['body']} {tokens['rest']}".split(maxsplit=_TEXT_WORDS)[:_TEXT_WORDS]
    marks = [*re.findall(r"[~?]|/$", path), "/" * (path.count("/") + 1)]
    zones = (
        text,
        text[:_OPENING_WORDS],
        f"{tokens['title']} {tokens['headings']}".split(),
        tokens["url"].split() + marks,
    )
    return np.concatenate(
        [np.fromiter(vocabulary.numbers(words), np.int32) * ZONES + zone for zone, words in enumerate(zones)]
    )


class Nose:
    def __init__(self, examples: Sequence[Scent], sample: Sequence[Scent], words: int) -> None:
        """`words` is the size of the vocabulary. `held_out` is the resemblance of each page of the sample."""
        count, total = len(examples), len(examples) + len(sample)
        pages_with = np.bincount(np.concatenate([*examples, *sample]), minlength=words * ZONES)
        examples_with = np.bincount(np.concatenate(examples), minlength=words * ZONES)
        # One more place at the end stands for every word that is first seen later.
        rarity = np.log((total + _UNSEEN_PAGES) / np.append(pages_with, 0).clip(1))
        self._scales = rarity * np.sqrt(1 + np.append(examples_with, 0))
        rows, keys, values = self._weigh([*examples, *sample])

        shared = pages_with > 1
        matrix = np.zeros((total, shared.sum()), np.float32)
        kept = shared[keys]
        matrix[rows[kept], (np.cumsum(shared) - 1)[keys[kept]]] = values[kept]
        kernel = (matrix @ matrix.T).astype(float)
        wanted = np.arange(total) < count
        penalty = _RIDGE * np.where(wanted, 1, max(1, len(sample) / (_SAMPLE_WEIGHT * count)))
        np.fill_diagonal(kernel, np.bincount(rows, values**2, total) + penalty)
        inverse = np.linalg.inv(kernel)
        dual = inverse @ wanted
        self._weights = np.bincount(keys, values * dual[rows], len(self._scales))

        scores = wanted - dual / inverse.diagonal()
        # A lone example has no other to resemble, so the best of the sample shows what a good score is.
        self._high = max(float(np.median(scores[:count]) if count > 1 else scores.max()), 1e-6)
        # When most pages are wanted, even the worst of them score well.
        self._low = min(float(np.quantile(scores[count:], 0.15)), self._high / 2) if len(sample) > 3 else 0
        self.held_out = self._resemblance(scores[count:])

    def sniff(self, scents: Sequence[Scent]) -> Floats:
        """From 0 to 1, for pages that were not in the sample."""
        if not scents:
            return np.zeros(0)
        rows, keys, values = self._weigh(scents)
        return self._resemblance(np.bincount(rows, values * self._weights[keys], len(scents)).astype(float))

    def word_weights(self, words: int) -> Floats:
        """How strongly each word speaks for the category: about 1 for the best."""
        known = self._weights[:-1].reshape(-1, ZONES) @ (np.array([1, 0.5, 0.5, 0.5]) / _ZONE_WEIGHTS)
        best = np.sort(known)[-20:].mean()
        return np.pad(known / max(best, 1e-9), (0, words - len(known)))

    def _weigh(self, scents: Sequence[Scent]) -> tuple[NDArray[np.intp], Scent, Floats]:
        """The entries of a sparse matrix in which each zone of each page has its set length."""
        keys = np.concatenate(scents)
        rows = np.repeat(np.arange(len(scents)), [len(scent) for scent in scents])
        zones = keys % ZONES
        keys = keys.clip(max=len(self._scales) - 1)
        values, parts = self._scales[keys], rows * ZONES + zones
        return rows, keys, values * _ZONE_WEIGHTS[zones] / np.sqrt(np.bincount(parts, values**2))[parts]

    def _resemblance(self, scores: Floats) -> Floats:
        return logistic(_STEEPNESS * ((scores - self._low) / (self._high - self._low) - _MIDDLE))


def logistic(log_odds: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(log_odds / 2)
