"""Where the examples come from, and learning the kind of page when that is one or two sites: their home.

Such examples share a template, addresses and habits of speech. A model would learn those, and the examples would
score so far above like pages elsewhere that the cut would leave all of them out. So the home sites get a model of their
own, and the other sites one that is learned without the home's marks, and cut lower.
"""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from classifier.convergence import first_scores
from classifier.features import Floats, Mask
from classifier.hashing import Indexes
from classifier.labels import CONTRAST, EXAMPLE, NO, UNLABELED, YES
from classifier.lessons import Lesson
from classifier.views import TermView

_ENOUGH_PAGES = 20
_FEW_PAGES = 5
_OTHERS_AT_HOME = 300  # so many pages of other sites help to train the home's model
# A page elsewhere counts as alike when its topic score has come this part of the way from the median to the examples.
# If the category is but a section of its home site, other sites are likelier to have such a section too.
_REACH_OF_SECTION = 0.4
_REACH_OF_SITE = 0.6
_LEAST_DISTANCE = 1.75  # in deviations; examples that stand out less may share nothing but their site


@dataclass(frozen=True, slots=True)
class Transfer:
    lesson: Lesson
    rows: Indexes  # of the whole lesson
    least_share: float


def are_foreign(lesson: Lesson) -> bool:
    """Whether most examples come from sites of which the collection has next to nothing."""
    held = Counter(lesson.sites[lesson.labels == UNLABELED])
    given = Counter(lesson.sites[lesson.labels == EXAMPLE])
    return sum(count for site, count in given.items() if held[site] < _FEW_PAGES) > given.total() / 2


def home_sites(lesson: Lesson) -> list[str]:
    """The one or two sites that gave nearly all the examples, unless they are most of the collection too."""
    examples = lesson.labels == EXAMPLE
    given = [(site, count) for site, count in Counter(lesson.sites[examples]).most_common(2) if count >= 3]
    home = [site for site, _ in given]
    elsewhere = ~np.isin(lesson.sites[~examples], home)
    concentrated = sum(count for _, count in given) >= 0.8 * examples.sum()
    return home if concentrated and elsewhere.mean() >= 0.3 and elsewhere.sum() >= _ENOUGH_PAGES else []


def home_rows(lesson: Lesson, at_home: Mask) -> Indexes:
    """Mostly the home's own pages, if it has enough: the template is then on both sides, and cancels out."""
    unlabeled = lesson.labels == UNLABELED
    left_out = np.flatnonzero(unlabeled & ~at_home)[_OTHERS_AT_HOME:]
    enough = (unlabeled & at_home).sum() >= _ENOUGH_PAGES
    return np.delete(np.arange(len(at_home)), left_out if enough else [])


def plan_transfer(lesson: Lesson, at_home: Mask, members: Mask) -> Transfer | None:
    """What to learn the other sites from, given the members at home. None if the marks are all the examples share."""
    examples, unlabeled = lesson.labels == EXAMPLE, lesson.labels == UNLABELED
    unlike = at_home & unlabeled & ~members
    is_section = unlike.sum() >= max(_ENOUGH_PAGES, 0.3 * (at_home & unlabeled).sum())
    elsewhere = _shares(lesson.matrix, ~at_home)
    if is_section:
        marks = _shares(lesson.matrix, unlike) > 3 * elsewhere + 0.02
    else:
        # With no other pages of the home to go by, a mark is what is far commoner there than elsewhere.
        shares = _shares(lesson.matrix, at_home)
        marks = ((shares >= 0.9) & (elsewhere < 0.01)) | (shares > 40 * elsewhere + 0.1)
    # Or the examples would stand out by lacking the other sites' templates.
    marks |= _templates(lesson.matrix, lesson.sites, ~at_home)
    rows, columns = np.flatnonzero(~(at_home & unlabeled & members)), np.flatnonzero(~marks)
    taken = lesson.take(rows)
    labels = np.where(unlike, CONTRAST, lesson.labels)[rows]
    taken = replace(taken, labels=labels, matrix=taken.matrix[:, columns], keys=taken.keys[columns])

    scores = first_scores(TermView(taken.stems(), by_rarity=True), taken.labels)
    others = scores[~at_home[rows] & ~examples[rows]]
    distance = scores[examples[rows]].mean() - np.median(others)
    if distance < (1 if is_section else _LEAST_DISTANCE) * others.std():
        return None
    reach = _REACH_OF_SECTION if is_section else _REACH_OF_SITE
    share = float(np.mean(others > np.median(others) + reach * distance))
    if is_section:
        share = min(share, float(members[at_home & unlabeled].mean()))
    elif "" in lesson.sites[examples]:  # files, which may have come from anywhere
        share = 0
    # Answers from other sites tell whether the guess was right.
    yes, no = (int((lesson.labels[~at_home] == answer).sum()) for answer in (YES, NO))
    return Transfer(taken, rows, share * min(1, 3 * (yes + 1) / (yes + no + 1)))


def _templates(matrix: csr_array, sites: NDArray[np.object_], rows: Mask) -> Mask:
    """The columns that nearly all the pages of one site have, and few of any other."""
    found = np.zeros(matrix.shape[1], bool)
    totals = _shares(matrix, np.ones(len(rows), bool)) * len(rows)
    for site, count in Counter(sites[rows]).most_common(20):
        if _ENOUGH_PAGES <= count < 0.9 * rows.sum():
            shares = _shares(matrix, sites == site)
            found |= (shares >= 0.9) & (shares * count >= 0.8 * totals)
    return found


def _shares(matrix: csr_array, rows: Mask) -> Floats:
    return np.asarray(np.bincount(matrix[rows].indices, minlength=matrix.shape[1]) / rows.sum())
