"""The end of a crawl or an import: when the job is finished, its pages are labelled and searchable."""

from operations import jobs, link_analysis, training
from store import jobs as job_rows


def settle(run: jobs.Run) -> None:
    collection = run.collection
    run.say("weighing links")
    link_analysis.refresh(collection)
    run.say("training")
    with collection.database.read() as connection:
        under_way = job_rows.active(connection, ["train"])
    for job in under_way:
        jobs.finish(collection, job.id, within=run)
    for request in training.due_trainings(collection, settled=True):
        jobs.finish(collection, *jobs.begin(collection, request), within=run)
    run.say("indexing")
    collection.index.catch_up()
