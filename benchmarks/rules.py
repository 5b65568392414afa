"""Apriori rules on the newsgroups: accuracy beside two baselines, and mining speed beside two libraries.

python -m benchmarks.rules DATA_FOLDER [--commands]
"""

import argparse
import gzip
import json
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path

import efficient_apriori
import numpy as np
import pandas as pd
from mlxtend.frequent_patterns import apriori
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer, TfidfTransformer
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from benchmarks.category_corpora import imported, read_labels
from classifier.apriori import frequent_sets
from preprocessor.terms import stem, tokenize
from scenthound import AprioriClassifier

MINSUP, MAX_LENGTH = 0.03, 3


def stems_of(post: dict[str, str]) -> list[str]:
    return stem([word for word in tokenize(f"{post['title']} {post['text']}") if word not in ENGLISH_STOP_WORDS], "en")


def accuracy(train: csr_array, classes: np.ndarray, test: csr_array, truth: np.ndarray) -> None:
    tfidf, names = TfidfTransformer(sublinear_tf=True).fit(train), np.unique(classes)
    known, new = tfidf.transform(train), tfidf.transform(test)
    centroids = normalize(np.vstack([np.asarray(known[classes == name].mean(axis=0)) for name in names]))
    for method, guesses in {
        "AprioriClassifier": AprioriClassifier().fit(train, classes).predict(test),
        "tf-idf centroids": names[(new @ centroids.T).argmax(axis=1)],
        "linear SVM": LinearSVC(random_state=0).fit(known, classes).predict(new),
    }.items():
        print(f"{method}: {100 * np.mean(guesses == truth):.1f}%", flush=True)


def timed(work: Callable[[], object]) -> tuple[float, object]:
    start = time.process_time()
    result = work()
    return time.process_time() - start, result


def mining(present: csr_array) -> None:
    """Each miner gets the posts in its own format, made before the clock starts."""
    table = pd.DataFrame(present[:, np.unique(present.indices)].toarray(), columns=np.unique(present.indices))
    baskets = [tuple(present[[row]].indices.tolist()) for row in range(present.shape[0])]
    ours, levels = timed(lambda: frequent_sets(present, MINSUP, MAX_LENGTH))
    mlxtend, frame = timed(lambda: apriori(table, MINSUP, use_colnames=True, max_len=MAX_LENGTH, low_memory=True))
    efficient, (by_length, _) = timed(lambda: efficient_apriori.itemsets_from_transactions(baskets, MINSUP, MAX_LENGTH))
    found = {frozenset(terms) for level in levels for terms in level.sets.tolist()}
    same = found == set(frame["itemsets"]) == {frozenset(terms) for sets in by_length.values() for terms in sets}
    tracemalloc.start()
    frequent_sets(present, MINSUP, MAX_LENGTH)
    peak = tracemalloc.get_traced_memory()[1] / 2**20
    tracemalloc.stop()
    print(
        f"{len(found):,} sets, the same: {same}; {ours * 1000:.0f} ms and {peak:.0f} MB, mlxtend {mlxtend * 1000:.0f} "
        f"ms, efficient-apriori {efficient * 1000:.0f} ms: {min(mlxtend, efficient) / ours:.0f} times the faster"
    )


def through_commands(files: list[Path], labels: dict[str, list[str]], tested: dict[str, str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        scenthound = imported(Path(folder), *files)
        for name, urls in labels.items():
            scenthound(
                "category", "add", name, "--method", "rules", *scenthound.held(url for url in urls if url not in tested)
            )
        best = {page["url"]: page["categories"][0]["name"] for page in scenthound.export() if page["categories"]}
    right, none = np.mean([(best.get(url) == name, url not in best) for url, name in tested.items()], axis=0)
    print(f"through the commands: {right:.1%}; {none:.1%} of the posts got no category")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--commands", action="store_true", help="measure 13 `category add --method rules` instead")
    options = parser.parse_args()
    files = [options.data / "news" / f"{split}.jsonl.gz" for split in ("train", "test")]
    train, test = ([json.loads(line) for line in gzip.decompress(file.read_bytes()).splitlines()] for file in files)
    labels = read_labels(options.data, "news")
    label_of = {url: name for name, urls in labels.items() for url in urls}
    if options.commands:
        through_commands(files, labels, {post["url"]: label_of[post["url"]] for post in test})
        return
    classes, truth = (np.array([label_of[post["url"]] for post in posts]) for posts in (train, test))
    counter = CountVectorizer(analyzer=stems_of)
    counts = csr_array(counter.fit_transform(train))
    accuracy(counts, classes, counter.transform(test), truth)
    for name in sorted(labels)[:3]:
        mining(counts[classes == name] > 0)


if __name__ == "__main__":
    main()
