import math
import subprocess
import sys

import pytest

from classifier.categorizer import Categorizer
from operations import categories, review
from operations.classify import classify
from store import pages
from tests.support.pages import packed
from tests.support.topics import Writer, birds_among_others, f1, scores_in, teach


def arrive(collection, documents, between=lambda: None):
    """As a crawl does. Returns {url: id} and the probabilities."""
    categorizer = Categorizer(collection.database)
    batch = [packed(url, document) for url, document in documents.items()]
    verdicts = categorizer.judge([each.page for each in batch])
    between()
    with collection.database.write() as connection:
        ids = [saved.id for saved in pages.save(connection, batch)]
        return dict(zip(documents, ids, strict=True)), categorizer.record(connection, ids, verdicts)


@pytest.mark.parametrize("trained", ["before", "between judging and saving"])
def test_pages_are_labelled_as_they_arrive(collection, trained):
    writer = Writer()
    birds, _ = birds_among_others(collection, writer=writer)
    new_birds = writer.pages(30, "birds")

    def train():
        teach(collection, "birds", birds[:8])

    if trained == "before":
        train()
    ids, probabilities = arrive(collection, new_birds | writer.others(50), str if trained == "before" else train)
    found = scores_in(collection, "birds", ids)
    assert f1(found, new_birds) >= 0.9
    category = categories.show_category(collection, "birds").id
    assert {url for url, each in zip(ids, probabilities, strict=True) if each[category] >= 0.5} == found.keys()


@pytest.mark.parametrize("home", ["one.test", "home.test"])
def test_the_stored_model_gives_the_scores_that_training_wrote(collection, home):
    writer = Writer()
    examples = writer.pages(8, "birds", site=home)
    ids, _ = arrive(
        collection, examples | writer.pages(9, "birds", site=home) | writer.pages(9, "birds") | writer.others(80)
    )
    teach(collection, "birds", examples)
    found = scores_in(collection, "birds", ids)
    assert len(found) > 20
    for url in found.keys() - examples:
        assert classify(collection, url).categories[0].score == pytest.approx(found[url], abs=1e-3)


def test_a_changed_page_is_judged_again_unless_a_person_spoke(collection):
    writer = Writer()
    birds, _ = birds_among_others(collection, writer=writer)
    teach(collection, "birds", birds[:8])
    review.save_answers(collection, "birds", {birds[10]: False})
    contents = writer.pages(2, "cars") | writer.pages(1, "birds")
    ids, _ = arrive(collection, dict(zip([birds[0], birds[9], birds[10]], contents.values(), strict=True)))
    assert scores_in(collection, "birds", ids) == {birds[0]: 1.0}


@pytest.mark.parametrize(("with_category", "unwanted"), [(False, "numpy"), (True, "scipy")])
def test_judging_and_polling_load_no_heavy_library(collection, with_category, unwanted):
    birds, _ = birds_among_others(collection)
    if with_category:
        teach(collection, "birds", birds[:5])
    script = f"""
import sys
from classifier.categorizer import Categorizer
from operations import categories, collection, settings, training
from store import pages
opened = collection.Collection(settings.Settings(data={str(collection.settings.data)!r}))
training.due_trainings(opened), categories.list_categories(opened)
assert "numpy" not in sys.modules
with opened.database.read() as connection:
    verdicts = Categorizer(opened.database).judge(list(pages.load(connection, [1]).values()))
assert len(verdicts.probabilities) == {int(with_category)}
assert not {{"sklearn", {unwanted!r}}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_the_reasons_for_a_page_add_up_to_its_score(collection):
    birds, ids = birds_among_others(collection)
    teach(collection, "birds", birds[:8])
    (found,) = classify(collection, list(ids)[-1]).categories
    log_odds = sum(reason.weight for reason in found.features + found.rules + found.rest)
    assert log_odds < 0
    assert 1 / (1 + math.exp(-log_odds)) == pytest.approx(found.score, abs=0.001)
    assert all(round(reason.weight, 2) for reason in found.features + found.rules)
