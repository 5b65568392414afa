"""Choosing the pages whose answer would teach a category most."""

import numpy as np
from scipy.sparse import csr_array

from classifier.features import Floats, Mask
from classifier.hashing import Indexes

QUESTIONS = 100
_CANDIDATES = 600
_PLAUSIBLE = 0.3
_PROBE_EVERY = 4


def choose_questions(matrix: csr_array, probabilities: Floats, askable: Mask) -> Indexes:
    """Rows that may well belong, that stand for many others, and that are unlike those asked before them.

    Asking only at the cut teaches less: a model learned from few examples is often sure and wrong, and it lacks
    positives more than anything.
    """
    rows = np.flatnonzero(askable)
    plausible = max(int((probabilities[rows] >= _PLAUSIBLE).sum() * 1.1), 2 * QUESTIONS)
    rows = rows[np.argsort(-probabilities[rows], kind="stable")[:plausible]]
    if not len(rows):
        return rows
    rows = np.random.default_rng(0).permutation(rows)[:_CANDIDATES]
    doubt = np.minimum(probabilities[rows] / _PLAUSIBLE, (1 - probabilities[rows]) / 0.05).clip(0.01, 1)
    own = matrix[rows]
    covariance = (own @ own.T).toarray()
    # What all the candidates share teaches nothing about which of them belong.
    covariance -= covariance.mean(axis=0)
    covariance -= covariance.mean(axis=1, keepdims=True)
    noise = 0.3 * covariance.diagonal().mean() + 1e-6
    chosen: list[int] = []
    for _ in range(min(QUESTIONS, len(rows))):
        # As in a Gaussian process: the answer that takes away most of the candidates' variance.
        gain = doubt * np.einsum("ij,ij->i", covariance, covariance) / (covariance.diagonal() + noise)
        gain[chosen] = -1
        chosen.append(best := int(gain.argmax()))
        covariance -= np.outer(covariance[best], covariance[best] / (covariance[best, best] + noise))
    return rows[chosen]


def with_probes(questions: Indexes, probes: list[int]) -> Indexes:
    """Put the probes among the first questions, so that a short review has some too."""
    others = questions[~np.isin(questions, probes)]
    places = (np.arange(1, len(probes) + 1) * (_PROBE_EVERY - 1)).clip(max=len(others))
    return np.insert(others, places, probes)[:QUESTIONS]
