"""The peer of `category add`: tf-idf and pulearn's bagging over a collection's stored main texts.

Prints the addresses that it puts in the category. It imports nothing of Scenthound's, so it pays for none of that.
python -m benchmarks.category_peer DATABASE_FILE EXAMPLE_URL...
"""

import sqlite3
import sys

import numpy as np
import zstandard
from pulearn import BaggingPuClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression


def main(database: str, *examples: str) -> None:
    rows = sqlite3.connect(database).execute("SELECT url, text FROM pages JOIN contents ON page_id = id").fetchall()
    urls = np.array([url for url, _ in rows])
    labels = np.isin(urls, examples).astype(int)
    texts = (zstandard.decompress(text).decode() for _, text in rows)
    matrix = TfidfVectorizer(sublinear_tf=True, min_df=2).fit_transform(texts)
    # Each bag has as many unlabeled pages as there are examples, as in the paper that pulearn follows.
    bagging = BaggingPuClassifier(
        LogisticRegression(), n_estimators=30, max_samples=int(labels.sum()), oob_score=False, random_state=0
    )
    print("\n".join(urls[bagging.fit(matrix, labels).predict(matrix) == 1]))


if __name__ == "__main__":
    main(*sys.argv[1:])
