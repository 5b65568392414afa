"""Choosing the pages whose answer would teach a category most."""

import numpy as np
from scipy.sparse import csr_array

from classifier.features import Floats, Mask
from classifier.hashing import Indexes

QUESTIONS = 100
_CANDIDATES = 600


def choose_questions(matrix: csr_array, probabilities: Floats, askable: Mask) -> Indexes:
    """Rows that the model is unsure of, that stand for many others, and that are unlike those asked before them."""
    doubt = probabilities * (1 - probabilities)
    rows = np.flatnonzero(askable)
    rows = rows[np.argsort(-doubt[rows], kind="stable")[:_CANDIDATES]]
    own = matrix[rows]
    covariance = (own @ own.T).toarray().astype(float)
    # What all the candidates share teaches nothing about which of them belong.
    covariance -= covariance.sum(axis=0) / max(len(rows), 1)
    covariance -= covariance.sum(axis=1, keepdims=True) / max(len(rows), 1)
    noise = 0.3 * np.trace(covariance) / max(len(rows), 1) + 1e-9
    chosen: list[int] = []
    for _ in range(min(QUESTIONS, len(rows))):
        # As in a Gaussian process: the answer that takes away most of the candidates' variance.
        gain = doubt[rows] * (doubt[rows] @ covariance**2) / (covariance.diagonal() + noise)
        gain[chosen] = -1
        chosen.append(best := int(gain.argmax()))
        covariance -= np.outer(covariance[best], covariance[best] / (covariance[best, best] + noise))
    return rows[chosen]
