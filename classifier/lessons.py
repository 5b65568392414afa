"""Gathering what a category is learned from, and learning it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.svm import LinearSVC
from sqlalchemy import Connection

from classifier.features import COLUMNS, Features, extract
from classifier.model import Model
from classifier.report import Report
from store import samples
from store.examples import Example

MIN_PAGES = 10


@dataclass(frozen=True)
class Lesson:
    ids: list[int]
    features: Features
    wanted: list[bool]


@dataclass(frozen=True)
class Outcome:
    model: Model | None
    report: Report

    def probabilities(self, connection: Connection, versions: Mapping[int, int]) -> dict[int, float]:
        found = dict.fromkeys(versions, 0.0)
        if self.model:
            for batch in samples.tokenized(connection, versions):
                found |= zip(
                    (page.id for page in batch), self.model.probabilities(extract(batch)).tolist(), strict=True
                )
        return found


def gather(connection: Connection, said: Sequence[Example]) -> Lesson:
    wanted = {example.page_id for example in said if example.page_id and example.wanted}
    ids = sorted(wanted.union(*(samples.draw(connection, 10_000, background=kind) for kind in (False, True))))
    features = [row for batch in samples.tokenized(connection, ids) for row in extract(batch)]
    return Lesson(ids, features, [page_id in wanted for page_id in ids])


def study(lesson: Lesson, method: str) -> Outcome:
    if not any(lesson.wanted) or lesson.wanted.count(False) < MIN_PAGES:
        return Outcome(None, Report(advice=["There are too few pages to learn from. Crawl or import more."]))
    columns, values = zip(*lesson.features, strict=True)
    starts = np.cumsum([0, *map(len, columns)])
    matrix = csr_matrix((np.concatenate(values), np.concatenate(columns), starts), (len(columns), COLUMNS))
    svm = LinearSVC(C=0.003, class_weight="balanced", random_state=0).fit(matrix, lesson.wanted)
    model = Model(np.append(svm.coef_[0], svm.intercept_).astype(np.float32))
    scores = zip(lesson.ids, model.probabilities(lesson.features).tolist(), strict=True)
    return Outcome(model, Report(learned=True, questions=sorted(scores, key=lambda pair: abs(pair[1] - 0.5))[:100]))
