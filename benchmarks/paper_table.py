"""The PEBL paper's table on WebKB: precision-recall break-even with hundreds of examples.

python -m benchmarks.paper_table DATA_FOLDER
"""

import argparse
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array, vstack
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC, OneClassSVM

from benchmarks.category_corpora import SEEDS, among, as_stored, imported, read_labels, whole_lesson
from classifier.features import FIRST_TOPIC_KEY
from scenthound import MappingConvergenceClassifier

# Positives to train, positives to test, negatives to test.
SIZES = {"student": (1052, 585, 662), "project": (339, 161, 753), "faculty": (741, 382, 729)}
UNLABELED = 4093


def as_printed(positives: csr_array, unlabeled: csr_array, test: csr_array) -> np.ndarray | None:
    """Figure 5 of the paper, with SVM-light's default C. None when the mapping finds no negative to start from."""
    negative = unlabeled @ (positives.mean(axis=0) > unlabeled.mean(axis=0)) == 0
    if not negative.any():
        return None
    while True:
        rows = vstack([positives, unlabeled[negative]])
        svm = LinearSVC(C=rows.shape[0] / rows.nnz, loss="hinge", random_state=0)
        svm.fit(rows, np.arange(rows.shape[0]) < positives.shape[0])
        found = ~negative & ~svm.predict(unlabeled)
        if not found.any():
            return svm.decision_function(test)
        negative |= found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    with tempfile.TemporaryDirectory() as folder:
        imported(Path(folder), data / "webkb" / "pages.warc.gz")
        lesson, urls = whole_lesson(Path(folder))
    matrix, labels = lesson.matrix, read_labels(data, "webkb")
    binary = (matrix[:, lesson.keys < FIRST_TOPIC_KEY] > 0).astype(float)
    for name, (to_train, to_test, negatives) in SIZES.items():
        wanted = among(urls, as_stored(labels[name]))
        results = defaultdict(list)
        for seed in SEEDS:
            random = np.random.default_rng(seed)
            inside, outside = (random.permutation(np.flatnonzero(side)) for side in (wanted, ~wanted))
            train, test = inside[to_test:][:to_train], np.concatenate([inside[:to_test], outside[:negatives]])
            unlabeled = random.choice(np.delete(np.arange(len(urls)), test), UNLABELED, replace=False)
            rows = np.concatenate([train, unlabeled])
            ours = MappingConvergenceClassifier().fit(matrix[rows], np.arange(len(rows)) < len(train))
            one_class = OneClassSVM(kernel="linear").fit(normalize(binary[train]))
            for method, scores in {
                "Scenthound": ours.decision_function(matrix[test]),
                "as printed": as_printed(binary[train], binary[unlabeled], binary[test]),
                "one-class SVM": one_class.decision_function(normalize(binary[test])),
            }.items():
                results[method] += [] if scores is None else [wanted[test][np.argsort(-scores)[:to_test]].mean()]
        for method, values in results.items():
            figure = f"{100 * np.mean(values):.2f}" if values else "-"
            print(f"{name}, {method}: {figure} (started in {len(values)} of {len(SEEDS)} runs)", flush=True)


if __name__ == "__main__":
    main()
