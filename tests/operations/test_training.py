import pytest

from classifier import lessons
from classifier.categorizer import Categorizer
from operations import categories, jobs, runs, training
from store import models, pages
from tests.support.pages import packed, store_pages
from tests.support.topics import Writer, birds_among_others, f1, finish, scores_in, teach


def due(collection, settled=False):
    return [request.title for request in training.due_trainings(collection, settled)]


def all_models(collection):
    with collection.database.read() as connection:
        return [published for _, published in models.every(connection).values()]


def before_publishing(monkeypatch, collection, action):
    """Do this once, when the next training has written its rows and waits for the index."""

    def interrupt():
        monkeypatch.undo()
        action()
        collection.index.catch_up()

    monkeypatch.setattr(collection.index, "catch_up", interrupt)


def test_with_too_few_pages_the_examples_wait_for_more(collection):
    writer = Writer()
    examples = writer.pages(5, "birds")
    store_pages(collection, examples)
    shown = teach(collection, "birds", examples)
    assert (shown.state, shown.size, due(collection, settled=True)) == ("waiting", 5, [])
    birds, ids = birds_among_others(collection, writer=writer)
    (request,) = training.due_trainings(collection)
    finish(collection, request)
    assert f1(scores_in(collection, "birds", ids), birds) >= 0.9


def test_training_is_due_after_growth_or_new_examples(collection):
    writer = Writer()
    birds, _ = birds_among_others(collection, 20, 50, writer)
    teach(collection, "birds", birds[:5])
    store_pages(collection, writer.others(5))
    assert due(collection, settled=True) == []
    store_pages(collection, writer.others(15))
    assert (due(collection), due(collection, settled=True)) == ([], ["train birds"])
    store_pages(collection, writer.others(50))
    assert due(collection) == ["train birds"]
    finish(collection, training.due_trainings(collection)[0])
    assert due(collection, settled=True) == []
    request = categories.add_category(collection, "birds", birds[5:6])
    assert due(collection) == ["train birds"]
    jobs.submit(collection, request)
    assert due(collection) == []


@pytest.mark.parametrize("fault", [OSError("broken"), KeyboardInterrupt()])
def test_a_training_that_is_cut_off_shows_nothing_and_is_not_retried_without_news(collection, monkeypatch, fault):
    writer = Writer()
    birds, ids = birds_among_others(collection, writer=writer)
    teach(collection, "birds", birds[:5])
    published = scores_in(collection, "birds", ids)

    def fail():
        raise fault

    before_publishing(monkeypatch, collection, fail)
    assert runs.perform(collection, categories.add_category(collection, "birds", birds[5:9])).state != "finished"
    assert (scores_in(collection, "birds", ids), sorted(all_models(collection))) == (published, [False, True])
    assert due(collection, settled=True) == []
    store_pages(collection, writer.others(30))
    finish(collection, training.due_trainings(collection, settled=True)[0])
    assert all_models(collection) == [True]
    assert scores_in(collection, "birds", ids)[birds[8]] == 1


def test_examples_and_pages_that_come_during_a_training_are_not_lost(collection, monkeypatch):
    writer = Writer()
    birds, ids = birds_among_others(collection, writer=writer)
    late = packed(*writer.pages(1, "birds").popitem())

    def save_page():
        categorizer = Categorizer(collection.database)
        verdicts = categorizer.judge([late.page])
        with collection.database.write() as connection:
            ids[late.page.url] = pages.save(connection, [late])[0].id
            assert categorizer.record(connection, [ids[late.page.url]], verdicts) == [{}]

    before_publishing(monkeypatch, collection, save_page)
    teach(collection, "birds", birds[:8])
    assert late.page.url in scores_in(collection, "birds", ids)

    before_publishing(monkeypatch, collection, lambda: categories.add_category(collection, "birds", birds[-1:]))
    finish(collection, categories.train_category(collection, "birds"))
    assert (scores_in(collection, "birds", ids)[birds[-1]], due(collection)) == (1, [])


def test_removing_a_category_during_its_training_leaves_nothing(collection, monkeypatch):
    birds, _ = birds_among_others(collection)
    before_publishing(monkeypatch, collection, lambda: categories.remove_category(collection, "birds"))
    runs.perform(collection, categories.add_category(collection, "birds", birds[:5]))
    assert (all_models(collection), due(collection)) == ([], [])


def test_pages_outside_the_sample_are_labelled_too(collection, monkeypatch):
    monkeypatch.setattr(lessons, "SAMPLE_PAGES", 100)
    monkeypatch.setattr(training, "LABEL_BATCH", 70)
    birds, ids = birds_among_others(collection, 60, 200)
    teach(collection, "birds", birds[:8])
    assert f1(scores_in(collection, "birds", ids), birds) >= 0.9


def test_training_is_repeatable(collection):
    birds, ids = birds_among_others(collection)
    first = teach(collection, "birds", birds[:6])
    second = teach(collection, "again", birds[5::-1])
    assert scores_in(collection, "birds", ids) == scores_in(collection, "again", ids)
    assert (first.features, first.rules) == (second.features, second.rules)
