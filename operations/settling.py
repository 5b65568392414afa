"""The end of a crawl or an import: when the job is finished, its pages are labelled and searchable."""

from operations import link_analysis, runs, training
from store import jobs as job_rows


def settle(run: runs.Run) -> None:
    run.say("weighing links")
    link_analysis.refresh(run.collection)
    finish_trainings(run)
    run.say("indexing")
    run.collection.index.catch_up()


def finish_trainings(run: runs.Run) -> None:
    """Wait for the trainings that are under way, and do those that are due."""
    collection = run.collection
    run.say("training")
    with collection.database.read() as connection:
        under_way = job_rows.active(connection, ["train"])
    for job in under_way:
        runs.finish(collection, job.id, within=run)
    for request in training.due_trainings(collection, settled=True):
        runs.finish(collection, *runs.begin(collection, request), within=run)
