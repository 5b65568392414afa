"""Training a category, and knowing when to.

A training writes its rows under a new model, waits for the index, and only then makes that model the published one. So
search sees the old category or the new one, and whatever a crash leaves behind is deleted by the next training.
"""

import time
from dataclasses import asdict
from typing import TYPE_CHECKING

from sqlalchemy import Connection

from classifier.categorizer import members, overrule
from operations import jobs, runs
from operations.collection import Collection
from preprocessor.errors import InvalidInput
from preprocessor.urls import is_web
from store import categories, examples, focus, models, outbox, samples
from store import jobs as job_rows
from store.categories import Category
from store.packing import key_of

if TYPE_CHECKING:
    from classifier.teaching import Outcome

GROWTH = 2.0  # training again at each doubling costs at most twice the last training
SETTLED_GROWTH = 1.1
LABEL_BATCH = 1000


def request_for(category: Category, settled: bool = False) -> jobs.Request:
    spec = {"category_id": category.id, "settled": settled}
    return jobs.Request("train", f"category {category.id}", f"train {category.name}", spec)


def due_trainings(collection: Collection, settled: bool = False) -> list[jobs.Request]:
    """The categories to train now. `settled` is for the end of a crawl or an import, when less growth is enough."""
    with collection.database.read() as connection:
        known = categories.every(connection)
        pages = samples.count(connection) if known else 0
        return [request_for(category, settled) for category in known if _is_due(connection, category, pages, settled)]


def _is_due(connection: Connection, category: Category, pages: int, settled: bool) -> bool:
    if not _is_stale(category, pages, settled):
        return False
    job = job_rows.latest(connection, "train", key_of(request_for(category).identity))
    if job is None or job.state == "finished":
        return True
    if job.state in ("queued", "running"):
        return settled  # the end of a crawl waits for it, or takes it over
    # It failed or was stopped: only news is a reason to try again.
    return category.revision != category.tried_revision or _has_changed(category.tried_pages, pages, settled)


def _is_stale(category: Category, pages: int, settled: bool) -> bool:
    return category.revision != category.trained_revision or _has_changed(category.trained_pages, pages, settled)


def _has_changed(before: int, now: int, settled: bool) -> bool:
    """Whether the collection has grown, or shrunk, enough to learn from it again."""
    return now != before and max(before, now) >= min(before, now) * (SETTLED_GROWTH if settled else GROWTH)


def run_training(run: runs.Run) -> None:
    """The handler of "train" jobs. It goes round again if examples or many pages came meanwhile."""
    category_id = run.spec["category_id"]
    while True:
        _train(run, category_id)
        with run.write(alone=True) as connection:
            category = categories.get(connection, category_id)
            settled = job_rows.spec_of(connection, run.job.id)["settled"]
            if category is None or not _is_stale(category, samples.count(connection), settled):
                # Ended in the same transaction as the check, or a request could join a job that will not see it.
                job_rows.change(connection, run.job.id, state="finished", ended_at=time.time())
                return


def _train(run: runs.Run, category_id: int) -> None:
    _drop_unpublished(run, category_id)
    revision = _note_attempt(run, category_id).revision
    _fetch_examples(run, category_id)
    category = _note_attempt(run, category_id, revision)
    outcome = _learn(run, category)
    with run.write(alone=True) as connection:
        _require(connection, category_id)
        arrays = outcome.model.to_bytes() if outcome.model else None
        model_id = models.add(connection, category_id, asdict(outcome.report), arrays)
    _label(run, category_id, model_id, outcome)
    run.collection.index.catch_up()
    run.check()
    with run.write(alone=True) as connection:
        seen = {"trained_revision": revision, "trained_pages": category.tried_pages}
        categories.change(connection, category_id, model_id=model_id, **seen)
    _show_matching(run)
    _drop_unpublished(run, category_id)


def _show_matching(run: runs.Run) -> None:
    """Pages from crawls with --only-matching come into search, and leave it, with their categories."""
    more = True
    while more:
        with run.write() as connection:
            more = focus.apply_conditions(connection)
    run.collection.index.catch_up()


def _require(connection: Connection, category_id: int) -> Category:
    category = categories.get(connection, category_id)
    if category is None:
        raise InvalidInput("The category was removed before its training ended")
    return category


def _note_attempt(run: runs.Run, category_id: int, revision: int | None = None) -> Category:
    with run.write() as connection:
        revision = revision or _require(connection, category_id).revision
        categories.change(connection, category_id, tried_revision=revision, tried_pages=samples.count(connection))
        run.report(connection, note="learning", done=0, total=None)
        return _require(connection, category_id)


def _drop_unpublished(run: runs.Run, category_id: int) -> None:
    with run.collection.database.read() as connection:
        known = models.every(connection)
    for model_id in (model_id for model_id in known if known[model_id] == (category_id, False)):
        gone = False
        while not gone:
            with run.write(alone=True) as connection:
                gone = models.remove_some(connection, model_id)


def _fetch_examples(run: runs.Run, category_id: int) -> None:
    with run.collection.database.read() as connection:
        said = examples.of_category(connection, category_id)
    missing = [each.url for each in said if each.page_id is None and each.wanted and not each.problem]
    if not (missing := list(filter(is_web, missing))):
        return
    from operations.fetching import fetch_pages

    with run.write() as connection:
        run.report(connection, note=f"fetching {len(missing):,} examples")
    fetched = fetch_pages(run.collection, missing)
    with run.write() as connection:
        _require(connection, category_id)
        held = samples.headings(connection, [result for result in fetched.values() if isinstance(result, int)])
        for url, result in fetched.items():
            if isinstance(result, str):
                examples.note_problem(connection, category_id, url, result)
            elif result in held and held[result].url != url:  # it redirected
                examples.remove(connection, category_id, [url])
                examples.save(connection, category_id, {held[result].url: True}, answer=False)


def _learn(run: runs.Run, category: Category) -> "Outcome":
    from classifier.teaching import teach

    with run.collection.database.read() as connection:
        said = examples.of_category(connection, category.id)
    wanted = [example for example in said if example.wanted]
    if wanted and all(example.page_id is None and example.problem for example in wanted):
        raise InvalidInput(f"No example of {category.name} could be read ({wanted[0].url[:200]}: {wanted[0].problem})")
    return teach(run.collection.database, said, category.method, run.check)


def _label(run: runs.Run, category_id: int, model_id: int, outcome: "Outcome") -> None:
    """Write the model's rows for the stored pages. Pages saved from now on get theirs from the categorizer."""
    last = done = 0
    with run.collection.database.read() as connection:
        total = samples.count(connection)
    while True:
        run.check()
        with run.collection.database.read() as connection:
            versions = samples.versions_after(connection, last, LABEL_BATCH)
        if not versions:
            return
        guessed = outcome.probabilities(run.collection.database, versions)
        with run.write() as connection:
            _require(connection, category_id)
            now = samples.versions_after(connection, last, LABEL_BATCH)
            guessed = {page_id: guess for page_id, guess in guessed.items() if now.get(page_id) == versions[page_id]}
            found = members(overrule(guessed, examples.decisions(connection, guessed)[category_id]))
            models.relabel(connection, model_id, guessed, found)
            outbox.add(connection, found)
            last, done = max(versions), done + len(versions)
            run.report(connection, note="labelling", done=done, total=max(total, done))
