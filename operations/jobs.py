"""Long work as job rows: asking for it, listing, pausing, resuming and cancelling it. `runs` does the work."""

import time
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection

from operations.collection import Collection
from preprocessor.errors import Conflict
from store import jobs
from store.jobs import Job, Kind, State
from store.packing import key_of

ACTIVE = ("queued", "running")
UNFINISHED = (*ACTIVE, "paused")


@dataclass(frozen=True)
class Request:
    """A job to be done. Requests with the same kind and identity are the same command."""

    kind: Kind
    identity: str
    title: str
    spec: dict[str, Any]


@dataclass(frozen=True)
class JobSummary:
    id: int
    kind: Kind
    title: str
    state: State
    done: int
    total: int | None
    error: str | None
    due_at: float
    started_at: float | None
    ended_at: float | None


def summarize(job: Job) -> JobSummary:
    done, total = job.progress.get("done", 0), job.progress.get("total")
    return JobSummary(
        job.id, job.kind, job.title, job.state, done, total, job.error, job.due_at, job.started_at, job.ended_at
    )


def submit(collection: Collection, request: Request) -> Job:
    """Leave the job for a worker."""
    with collection.database.write(alone=True) as connection:
        return jobs.get(connection, enqueue(connection, request))


def enqueue(connection: Connection, request: Request, due_at: float | None = None) -> int:
    """Add a job, or take up the same command's job if it has not come to its end."""
    key = key_of(request.identity)
    due_at = due_at or time.time()
    job = jobs.latest(connection, request.kind, key)
    if job is None or job.state in ("finished", "cancelled"):
        return jobs.add(connection, request.kind, key, request.title, request.spec, due_at)
    state = "running" if job.state == "running" else "queued"
    jobs.change(connection, job.id, state=state, error=None, ended_at=None, due_at=due_at)
    jobs.set_spec(connection, job.id, request.spec)
    return job.id


def get_job(collection: Collection, job_id: int) -> Job:
    with collection.database.read() as connection:
        return jobs.get(connection, job_id)


def list_jobs(collection: Collection, limit: int = 50, kind: Kind | None = None) -> list[JobSummary]:
    with collection.database.read() as connection:
        return [summarize(job) for job in jobs.recent(connection, limit, kind)]


def pause(collection: Collection, job_id: int) -> JobSummary:
    return _move(collection, job_id, "paused", UNFINISHED)


def resume(collection: Collection, job_id: int) -> JobSummary:
    """Queue a paused or failed job again."""
    return _move(collection, job_id, "queued", ("queued", "paused", "failed"))


def cancel(collection: Collection, job_id: int) -> JobSummary:
    return _move(collection, job_id, "cancelled", (*UNFINISHED, "failed", "cancelled"))


def fail(collection: Collection, job_id: int, error: str) -> JobSummary:
    return _move(collection, job_id, "failed", ACTIVE, error)


def _move(
    collection: Collection, job_id: int, state: State, allowed: tuple[str, ...], error: str | None = None
) -> JobSummary:
    with collection.database.write() as connection:
        job = jobs.get(connection, job_id, lock=True)
        if job.state not in allowed:
            raise Conflict(f"Job {job_id} is {job.state}, so it cannot be {'resumed' if state == 'queued' else state}")
        jobs.change(connection, job_id, state=state, error=error, ended_at=None if state in UNFINISHED else time.time())
        return summarize(jobs.get(connection, job_id))
