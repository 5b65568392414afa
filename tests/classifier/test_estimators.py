import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from scenthound import AprioriClassifier, MappingConvergenceClassifier
from tests.support.topics import Writer


@parametrize_with_checks([MappingConvergenceClassifier(folds=3, rounds=1), AprioriClassifier()])
def test_the_checks_of_scikit_learn(estimator, check):
    check(estimator)


def test_mapping_convergence_finds_the_positives_among_the_unlabeled_and_in_new_rows():
    writer = Writer()
    topics = ["birds"] * 70 + ["cars", "law", "food"] * 80
    pipeline = make_pipeline(TfidfVectorizer(), MappingConvergenceClassifier())
    pipeline.fit([writer.text(topic) for topic in topics], np.arange(len(topics)) < 10)
    assert pipeline[-1].prior_ == pytest.approx(0.2, abs=0.05)
    assert pipeline.score([writer.text(topic) for topic in topics], np.array(topics) == "birds") >= 0.96


def test_apriori_learns_a_class_that_no_single_term_tells():
    texts, classes = ["red apple", "green pear", "red pear", "green apple"] * 10, ["a", "a", "b", "b"] * 10
    pipeline = make_pipeline(CountVectorizer(), AprioriClassifier()).fit(texts, classes)
    assert pipeline.score(texts, classes) == 1
    words = pipeline[0].get_feature_names_out()
    rules = {" ".join(words[list(rule.terms)]): rule for rule in pipeline[-1].rules_}
    assert {name: rule.label for name, rule in rules.items()} == {
        "apple red": "a",
        "green pear": "a",
        "pear red": "b",
        "apple green": "b",
    }
    assert all(rule.support == 0.5 and rule.confidence > 0.9 and rule.weight > 0 for rule in rules.values())


def test_apriori_thresholds():
    counts, classes = np.array([[2, 1, 0], [2, 0, 0], [0, 0, 2], [1, 0, 2]]), [0, 0, 1, 1]

    def terms(**limits):
        return {rule.terms for rule in AprioriClassifier(max_length=1, **limits).fit(counts, classes).rules_}

    assert terms() == {(0,), (1,), (2,)}
    assert terms(minfreq=2) == terms(minsup=0.9) == {(0,), (2,)}
    assert terms(minconf=0.8) == {(2,)}
    model = AprioriClassifier(minsup=0.25, minconf=0.9).fit(counts, classes)
    assert list(model.term_rules(counts)) == [((1,), (0,), 0.25, 1.0)]
