"""Building the index again, on the same engine or another, while the old one goes on answering."""

from indexer.settings import EngineName
from operations.collection import Collection
from operations.jobs import Request
from operations.runs import Run


def reindex_request(collection: Collection, engine: EngineName | None = None) -> Request:
    name = engine or collection.index.status().engine
    return Request("reindex", name, f"Index with {name}", {"engine": name})


def run_reindex(run: Run) -> None:
    total, last = run.job.progress.get("total", 0), None

    def step(left: int) -> None:
        nonlocal total, last
        run.check()
        if left != last:
            total, last = max(total, left), left
            with run.write() as connection:
                run.report(connection, done=total - left, total=total)

    run.collection.index.rebuild(run.spec["engine"], run.job.id, step)
