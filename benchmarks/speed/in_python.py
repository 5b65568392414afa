"""The Python interface, timed in a process of its own. Prints each feature's seconds as JSON.

Usage: python -m benchmarks.speed.in_python TASK_FILE FEATURE
"""

import json
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median
from typing import Any, TypeVar

import scenthound

T = TypeVar("T")


def median_seconds(ask: Callable[[T], object], arguments: Sequence[T]) -> float:
    times = []
    for argument in arguments:
        start = time.perf_counter()
        ask(argument)
        times.append(time.perf_counter() - start)
    return median(times)


def time_engine(feature: str, queries: list[list[Any]]) -> dict[str, float]:
    if feature == "start-up":
        return {feature: median_seconds(lambda query: scenthound.SearchEngine().search(query[0]), queries[:1])}
    engine = scenthound.SearchEngine()
    asks = {
        "search": lambda words, category, *_: engine.search(words, category),
        "browse": lambda _, category, page_id, *__: engine.search(category=category, offset=page_id % 100),
        "suggest": lambda words, *_: engine.suggest(words[:-2] or words),
        "similar": lambda _, __, page_id, *___: engine.similar(page_id),
    }
    return {feature: median_seconds(lambda query: asks[feature](*query), queries)}


def time_estimator(export: Path, examples: list[str]) -> dict[str, float]:
    """The estimator takes a term matrix, so making that is not counted."""
    from sklearn.feature_extraction.text import TfidfVectorizer

    with export.open() as lines:
        texts = {page["url"]: page["text"] for page in map(json.loads, lines)}
    matrix = TfidfVectorizer(min_df=3).fit_transform(texts.values())
    estimator = scenthound.MappingConvergenceClassifier()
    return {
        "train": median_seconds(lambda y: estimator.fit(matrix, y), [[int(url in examples) for url in texts]]),
        "classify": median_seconds(estimator.predict_proba, [matrix[[row]] for row in range(200)]),
    }


if __name__ == "__main__":
    task, feature = json.loads(Path(sys.argv[1]).read_text()), sys.argv[2]
    if feature == "estimator":
        print(json.dumps(time_estimator(Path(task["pages"]), task["examples"])))
    else:
        print(json.dumps(time_engine(feature, task["queries"])))
