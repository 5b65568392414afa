"""Long work as job rows: asking for it, running it under a lease, pausing and resuming it."""

import logging
import pkgutil
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Connection
from sqlalchemy.exc import OperationalError

from operations.collection import Collection
from operations.failures import explain
from preprocessor.errors import Conflict
from store import jobs
from store.jobs import Job, Kind, State
from store.packing import key_of

logger = logging.getLogger(__name__)

# Each takes a `Run`. They are named, not imported, to keep Scrapy and scikit-learn out of other commands.
HANDLERS: dict[Kind, str] = {
    "crawl": "operations.crawling:run_crawl",
    "import": "operations.imports:run_import",
    "train": "operations.training:run_training",
    "reindex": "operations.reindexing:run_reindex",
}
UNFINISHED = ("queued", "running", "paused")
POLL_SECONDS = 0.2


class Stopped(Exception):
    """The job was paused or cancelled, or has passed to another process."""


@dataclass
class Run:
    """A handler's hold on its job. A handler may be run again after a crash at any point."""

    collection: Collection
    job: Job
    lease_id: int
    stopping: threading.Event = field(default_factory=threading.Event)

    def check(self) -> None:
        """Call between steps: raises `Stopped` when the work should end."""
        if self.stopping.is_set():
            raise Stopped

    @contextmanager
    def write(self, *, alone: bool = False) -> Iterator[Connection]:
        """A transaction that only the holder of the lease can commit."""
        with self.collection.database.write(alone=alone) as connection:
            if not jobs.renew_lease(connection, self.lease_id):
                self.stopping.set()
                raise Stopped
            yield connection

    def report(self, connection: Connection, **progress: object) -> None:
        """Merge these values into the job's progress."""
        known = jobs.get(connection, self.job.id, lock=True).progress
        jobs.change(connection, self.job.id, progress=known | progress)


@dataclass(frozen=True)
class Request:
    """A job to be done. Requests with the same kind and identity are the same command."""

    kind: Kind
    identity: str
    title: str
    spec: dict[str, Any]


def submit(collection: Collection, request: Request) -> Job:
    """Leave the job for a worker."""
    with collection.database.write(alone=True) as connection:
        return jobs.get(connection, enqueue(connection, request))


def perform(collection: Collection, request: Request) -> Job:
    """Do the job in this process, and return it as it ended."""
    return finish(collection, *begin(collection, request))


def begin(collection: Collection, request: Request) -> tuple[int, Run | None]:
    """Queue the job and lease it in one step, so that no worker takes it first."""
    with collection.database.write(alone=True) as connection:
        job_id = enqueue(connection, request)
        return job_id, _lease(collection, connection, job_id)


def finish(collection: Collection, job_id: int, run: Run | None = None) -> Job:
    """Run the job here. While another process holds it, wait, and take over if that process dies."""
    while True:
        if run := run or claim(collection, job_id):
            execute(run)
        job = get_job(collection, job_id)
        if job.state not in ("queued", "running"):
            return job
        run = None
        time.sleep(POLL_SECONDS)


def enqueue(connection: Connection, request: Request, due_at: float | None = None) -> int:
    """Add a job, or take up the same command's job if it has not come to its end."""
    key = key_of(request.identity)
    due_at = due_at or time.time()
    job = jobs.latest(connection, request.kind, key)
    if job is None or job.state in ("finished", "cancelled"):
        return jobs.add(connection, request.kind, key, request.title, request.spec, due_at)
    state = "running" if job.state == "running" else "queued"
    jobs.change(connection, job.id, state=state, spec=request.spec, error=None, ended_at=None, due_at=due_at)
    return job.id


def claim(collection: Collection, job_id: int) -> Run | None:
    with collection.database.write(alone=True) as connection:
        return _lease(collection, connection, job_id)


def _lease(collection: Collection, connection: Connection, job_id: int) -> Run | None:
    jobs.drop_leases(connection, jobs.dead_leases(connection))
    job = jobs.get(connection, job_id)
    if job.state not in ("queued", "running") or jobs.leases_of(connection, job_id):
        return None
    jobs.change(connection, job_id, state="running", started_at=job.started_at or time.time())
    return Run(collection, jobs.get(connection, job_id), jobs.take_lease(connection, job_id))


def execute(run: Run) -> None:
    """Call the job's handler, keep the lease alive meanwhile, and record how it ended."""
    done = threading.Event()
    heartbeat = threading.Thread(target=_beat, args=(run, done), daemon=True)
    heartbeat.start()
    state: State | None = None
    message = None
    try:
        pkgutil.resolve_name(HANDLERS[run.job.kind])(run)
        state = "finished"
    except Stopped:
        pass
    except KeyboardInterrupt:
        state = "paused"
    except Exception as error:
        state, message = "failed", explain(error)
        if message is None:
            logger.exception("Job %d failed", run.job.id)
            message = f"Internal error: {error!r}"
    finally:
        done.set()
        heartbeat.join()
    with suppress(Stopped), run.write() as connection:
        if state and jobs.get(connection, run.job.id, lock=True).state == "running":
            ended_at = None if state == "paused" else time.time()
            jobs.change(connection, run.job.id, state=state, error=message, ended_at=ended_at)
        jobs.drop_leases(connection, [run.lease_id])


def _beat(run: Run, done: threading.Event) -> None:
    renewed = time.monotonic()
    while not done.wait(POLL_SECONDS):
        # A database that fails here fails the handler too, which reports it.
        with suppress(Stopped, OperationalError):
            if get_job(run.collection, run.job.id).state != "running":
                run.stopping.set()
            if time.monotonic() - renewed > jobs.LEASE_SECONDS / 6:
                with run.write():
                    renewed = time.monotonic()


def get_job(collection: Collection, job_id: int) -> Job:
    with collection.database.read() as connection:
        return jobs.get(connection, job_id)


def list_jobs(collection: Collection, limit: int = 50, kind: Kind | None = None) -> list[Job]:
    with collection.database.read() as connection:
        return jobs.recent(connection, limit, kind)


def pause(collection: Collection, job_id: int) -> Job:
    return _move(collection, job_id, "paused", UNFINISHED)


def resume(collection: Collection, job_id: int) -> Job:
    """Queue a paused or failed job again."""
    return _move(collection, job_id, "queued", ("queued", "paused", "failed"))


def cancel(collection: Collection, job_id: int) -> Job:
    return _move(collection, job_id, "cancelled", (*UNFINISHED, "failed", "cancelled"))


def _move(collection: Collection, job_id: int, state: State, allowed: tuple[str, ...]) -> Job:
    with collection.database.write() as connection:
        job = jobs.get(connection, job_id, lock=True)
        if job.state not in allowed:
            raise Conflict(f"Job {job_id} is {job.state}, so it cannot be {'resumed' if state == 'queued' else state}")
        jobs.change(connection, job_id, state=state, error=None, ended_at=time.time() if state == "cancelled" else None)
        return jobs.get(connection, job_id)
