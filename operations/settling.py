"""The end of a crawl or an import: when the job is finished, its pages are labelled and searchable."""

from operations import jobs, training
from store import jobs as job_rows


def settle(run: jobs.Run, *, train: bool = True) -> None:
    collection = run.collection
    if train:
        run.say("training")
        with collection.database.read() as connection:
            under_way = job_rows.active(connection, ["train"])
        for job in under_way:
            jobs.finish(collection, job.id, within=run)
        for request in training.due_trainings(collection, settled=True):
            jobs.finish(collection, *jobs.begin(collection, request), within=run)
    run.say("indexing")
    collection.index.catch_up()
