"""The worker: it keeps the index up to date, asks for retraining, and runs waiting jobs in child processes."""

import logging
import threading
import time
from collections import Counter
from collections.abc import Callable, Sequence

from operations import jobs, processes, runs, training
from operations.collection import Collection
from operations.failures import explain
from store import jobs as job_rows
from store.jobs import Job, Kind

logger = logging.getLogger(__name__)

# Jobs at a time, for each kind on its own, so that a training never waits behind a crawl.
SLOTS: dict[Kind, int] = {"crawl": 4, "fetch": 2, "import": 1, "train": 1, "reindex": 1}
POLL_SECONDS = 0.25
GATHER_SECONDS = 0.7  # an index commit has a fixed cost, so changes wait for company unless there is a backlog
BACKLOG = 500
RETRAIN_SECONDS = 3
RETRY_SECONDS = 3
MAX_CRASHES = 3


def work(collection: Collection, stopping: threading.Event, kinds: Sequence[Kind] = tuple(SLOTS)) -> None:
    """Until `stopping` is set. Jobs under way are then left for the next worker."""
    foreman = _Foreman(collection, kinds)
    thread = threading.Thread(target=_repeat, args=(foreman.tend, stopping, POLL_SECONDS))
    thread.start()
    try:
        _repeat(lambda: collection.index.drain() >= BACKLOG, stopping, GATHER_SECONDS)
    finally:
        stopping.set()
        thread.join()
        processes.stop(*(child for _, child in foreman.children.values()))


def _repeat(step: Callable[[], object], stopping: threading.Event, pause: float) -> None:
    """A step that returns true goes again at once. One that fails, as when the database restarts, goes again later."""
    last_complaint = None
    while not stopping.is_set():
        try:
            stopping.wait(0 if step() else pause)
        except Exception as error:
            complaint = explain(error)
            if complaint is None or complaint != last_complaint:
                logger.warning("%s", complaint or "The worker met a fault", exc_info=complaint is None)
            last_complaint = complaint
            stopping.wait(RETRY_SECONDS)


class _Foreman:
    def __init__(self, collection: Collection, kinds: Sequence[Kind]) -> None:
        self._collection = collection
        self._kinds = kinds
        self._crashes: Counter[int] = Counter()
        self._retrained_at = time.monotonic()
        self.children: dict[int, tuple[Kind, processes.Child]] = {}

    def tend(self) -> None:
        self._reap()
        if time.monotonic() - self._retrained_at > RETRAIN_SECONDS:
            self._retrained_at = time.monotonic()
            for request in training.due_trainings(self._collection):
                jobs.submit(self._collection, request)
        for job in self._waiting():
            busy = sum(kind == job.kind for kind, _ in self.children.values())
            if job.id not in self.children and busy < SLOTS[job.kind]:
                self.children[job.id] = job.kind, processes.start(self._collection, "join", job.id)

    def _waiting(self) -> list[Job]:
        with self._collection.database.read() as connection:
            dead = set(job_rows.dead_leases(connection))
            active = job_rows.active(connection, self._kinds)
            return [
                job for job in active if runs.takes_help(job) or dead.issuperset(job_rows.leases_of(connection, job.id))
            ]

    def _reap(self) -> None:
        for job_id, (_, child) in list(self.children.items()):
            if child.poll() is None:
                continue
            processes.stop(child)
            del self.children[job_id]
            if child.returncode:
                self._crashes[job_id] += 1
                if self._crashes[job_id] == MAX_CRASHES:
                    del self._crashes[job_id]
                    jobs.fail(self._collection, job_id, f"Its process died {MAX_CRASHES} times; is memory short?")
