"""Pages on one subject resemble one another, so a hit gains from being like other hits that score well.

This finds the pages that say what the query says in other words. The weights were tuned on the Cranfield collection.
"""

from collections import Counter
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from indexer.view import View

LEADERS = 5
LEADERS_WEIGHT = 2.0
NEIGHBOURS = 10
NEIGHBOURS_WEIGHT = 1.5
# Pages from one template are more alike than this, and must not lift one another past a better page.
MAX_LIKENESS = 0.4


def agreement(view: View, pages: list[Counter[str]], scores: list[float]) -> list[float]:
    """What to add to each score. The pages come best first."""
    if len(pages) <= NEIGHBOURS:
        return [0.0] * len(pages)
    likeness = np.minimum(_cosines(view, pages), MAX_LIKENESS)

    np.fill_diagonal(likeness, MAX_LIKENESS)
    by_place = 1 / np.arange(1, LEADERS + 1)
    like_leaders = likeness[:, :LEADERS] @ by_place / by_place.sum() * max(scores)

    np.fill_diagonal(likeness, 0)
    nearest = np.where(likeness >= np.sort(likeness)[:, [-NEIGHBOURS]], likeness, 0) ** 2
    of_neighbours = nearest @ np.array(scores) / np.maximum(nearest.sum(axis=1), 1e-9)
    added: list[float] = (LEADERS_WEIGHT * like_leaders + NEIGHBOURS_WEIGHT * of_neighbours).tolist()
    return added


def _cosines(view: View, pages: list[Counter[str]]) -> NDArray[np.float64]:
    """Between tf-idf vectors. A term that only one of the pages has is taken to be rare, which spares looking it up."""
    shared = [term for term, holders in Counter(chain.from_iterable(pages)).items() if holders > 1]
    column_of = {term: column for column, term in enumerate(shared)}
    idfs = np.array([*view.idfs(shared), 0.7 * np.log(view.size)])
    vectors = np.zeros((len(pages), len(idfs)))
    for vector, counts in zip(vectors, pages, strict=True):
        columns = [column_of.get(term, -1) for term in counts]
        weights = (1 + np.log(list(counts.values()))) * idfs[columns]
        vector[columns] = weights / np.linalg.norm(weights)
    return vectors[:, :-1] @ vectors[:, :-1].T
