"""Running a job in this process, under a lease that passes to another if this one dies."""

import logging
import pkgutil
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any, TypeVar

from sqlalchemy import Connection
from sqlalchemy.exc import OperationalError

from operations.collection import Collection
from operations.failures import explain
from operations.jobs import ACTIVE, Request, enqueue, get_job
from preprocessor.errors import Unavailable
from store import jobs
from store.jobs import Job, Kind, State

logger = logging.getLogger(__name__)
T = TypeVar("T")

# Each takes a `Run`. They are named, not imported, to keep Scrapy and scikit-learn out of other commands.
HANDLERS: dict[Kind, str] = {
    "crawl": "operations.crawling:run_crawl",
    "fetch": "operations.crawling:run_crawl",
    "import": "operations.imports:run_import",
    "train": "operations.training:run_training",
    "reindex": "operations.reindexing:run_reindex",
}
OUTAGE_SECONDS = 1
POLL_SECONDS = 0.2


class Stopped(Exception):
    """The job was paused or cancelled, or has passed to another process."""


@dataclass
class Run:
    """A handler's hold on its job. A handler may be run again after a crash at any point."""

    collection: Collection
    job: Job
    spec: dict[str, Any]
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

    def say(self, note: str) -> None:
        """Name the step under way."""
        self.check()
        with self.write() as connection:
            self.report(connection, note=note)


def perform(collection: Collection, request: Request) -> Job:
    """Do the job in this process, and return it as it ended."""
    return finish(collection, *begin(collection, request))


def begin(collection: Collection, request: Request) -> tuple[int, Run | None]:
    """Queue the job and lease it in one step, so that no worker takes it first."""
    with collection.database.write(alone=True) as connection:
        job_id = enqueue(connection, request)
        return job_id, _lease(collection, connection, job_id)


def finish(
    collection: Collection,
    job_id: int,
    run: Run | None = None,
    *,
    stopping: threading.Event | None = None,
    within: Run | None = None,
    join: bool = False,
) -> Job:
    """Run the job here. While another process holds it, wait, and take over if that process dies; or `join` it.

    Setting `stopping` leaves the job for a worker. A job done `within` another hands Ctrl-C and pauses on to it.
    A crawl runs only once in a process, since Twisted's reactor cannot restart, so it may come back unfinished.
    """
    stopping = within.stopping if within else stopping or threading.Event()
    while True:
        if run := run or patiently(lambda: claim(collection, job_id, join), stopping):
            _execute(run, stopping, nested=within is not None)
        if within:
            within.check()
        job = patiently(lambda: get_job(collection, job_id), stopping)
        if job.state not in ACTIVE or stopping.is_set() or (run and job.kind in ("crawl", "fetch")):
            return job
        run = None
        time.sleep(POLL_SECONDS)


def patiently(step: Callable[[], T], stopping: threading.Event) -> T:
    """Do a step that is safe to repeat, waiting for as long as the database is away."""
    while True:
        try:
            return step()
        except Unavailable:
            if stopping.wait(OUTAGE_SECONDS):
                raise


def claim(collection: Collection, job_id: int, join: bool = False) -> Run | None:
    with collection.database.write(alone=True) as connection:
        return _lease(collection, connection, job_id, join)


def takes_help(job: Job) -> bool:
    """Whether more processes may work on it now. Only a crawl says so, while it fetches."""
    return job.state == "running" and bool(job.progress.get("shared"))


def _lease(collection: Collection, connection: Connection, job_id: int, join: bool = False) -> Run | None:
    jobs.drop_leases(connection, jobs.dead_leases(connection))
    job = jobs.get(connection, job_id)
    if job.state not in ACTIVE or (jobs.leases_of(connection, job_id) and not (join and takes_help(job))):
        return None
    jobs.change(connection, job_id, state="running", started_at=job.started_at or time.time())
    spec = jobs.spec_of(connection, job_id)
    return Run(collection, jobs.get(connection, job_id), spec, jobs.take_lease(connection, job_id))


def _execute(run: Run, stopping: threading.Event, nested: bool) -> None:
    """Call the job's handler, keep the lease alive meanwhile, and record how it ended."""
    done = threading.Event()
    heartbeat = threading.Thread(target=_beat, args=(run, stopping, done), daemon=True)
    heartbeat.start()
    state: State | None = None
    message = None
    try:
        pkgutil.resolve_name(HANDLERS[run.job.kind])(run)
        state = "finished"
    except Stopped:
        pass
    except Unavailable as error:  # the job stays open, and is taken up again as after a crash
        logger.warning("%s. Job %d will go on when it can.", error, run.job.id)
        stopping.wait(OUTAGE_SECONDS)
    except KeyboardInterrupt:
        if nested:
            raise
        state = "paused"
    except Exception as error:
        state, message = "failed", explain(error)
        if message is None:
            logger.exception("Job %d failed", run.job.id)
            message = f"Internal error: {error!r}"
    finally:
        done.set()
        heartbeat.join()
        patiently(lambda: _end(run, state, message), stopping)


def _end(run: Run, state: State | None, message: str | None) -> None:
    with suppress(Stopped), run.write() as connection:
        job = jobs.get(connection, run.job.id, lock=True)
        if state and job.state == "running":
            now = time.time()
            jobs.change(connection, job.id, state=state, error=message, ended_at=None if state == "paused" else now)
            if state != "paused" and (every := run.spec.get("every")):
                jobs.add(connection, job.kind, job.key, job.title, run.spec, now + every)
        jobs.drop_leases(connection, [run.lease_id])


def _beat(run: Run, stopping: threading.Event, done: threading.Event) -> None:
    renewed = time.monotonic()
    while not done.wait(POLL_SECONDS):
        # A database that fails here fails the handler too, which reports it.
        with suppress(Stopped, OperationalError, Unavailable):
            if stopping.is_set() or get_job(run.collection, run.job.id).state != "running":
                run.stopping.set()
            if time.monotonic() - renewed > jobs.LEASE_SECONDS / 6:
                with run.write():
                    renewed = time.monotonic()


@contextmanager
def pausing_on_interrupt(run: Run) -> Iterator[None]:
    """For code that must not be torn by an exception: Ctrl-C sets `stopping`, and is raised once that code returns."""
    interrupted = threading.Event()

    def interrupt(*_: object) -> None:
        interrupted.set()
        run.stopping.set()

    before = signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)
    if interrupted.is_set():
        raise KeyboardInterrupt
