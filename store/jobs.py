"""Job rows, and the leases of the processes that work on them."""

import os
import socket
import time
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

from preprocessor.errors import NotFound
from store.tables.jobs import jobs, leases, specs

Kind = Literal["crawl", "fetch", "import", "train", "reindex"]
State = Literal["queued", "running", "paused", "finished", "cancelled", "failed"]

LEASE_SECONDS = 30


@dataclass(frozen=True, slots=True)
class Job:
    id: int
    kind: Kind
    key: int
    title: str
    state: State
    progress: dict[str, Any]  # `done`, `total` and `note` feed the progress bar; the rest belongs to the kind
    error: str | None
    due_at: float
    started_at: float | None
    ended_at: float | None


def add(connection: Connection, kind: Kind, key: int, title: str, spec: dict[str, Any], due_at: float) -> int:
    row = {"kind": kind, "key": key, "title": title, "due_at": due_at}
    statement = insert(jobs).values(state="queued", progress={}, **row).returning(jobs.c.id)
    job_id = int(connection.execute(statement).scalar_one())
    connection.execute(insert(specs).values(job_id=job_id, spec=spec))
    return job_id


def spec_of(connection: Connection, job_id: int) -> dict[str, Any]:
    return dict(connection.execute(select(specs.c.spec).where(specs.c.job_id == job_id)).scalar_one())


def set_spec(connection: Connection, job_id: int, spec: dict[str, Any]) -> None:
    connection.execute(update(specs).where(specs.c.job_id == job_id).values(spec=spec))


def rename_focus(connection: Connection, old: str, new: str) -> None:
    """Keep crawls and schedules on a category, and on those under it, that changes its name."""
    old, new = f"{old.casefold()}/", f"{new.casefold()}/"
    for job in recent(connection, None, "crawl"):
        spec = spec_of(connection, job.id)
        names = [f"{name}/" for name in spec["focus"]]
        if any(name.startswith(old) for name in names):
            focus = [(new + name.removeprefix(old) if name.startswith(old) else name)[:-1] for name in names]
            set_spec(connection, job.id, spec | {"focus": focus})


def get(connection: Connection, job_id: int, *, lock: bool = False) -> Job:
    query = select(jobs).where(jobs.c.id == job_id)
    query = query.with_for_update(key_share=True) if lock else query
    row = connection.execute(query).first() if 0 < job_id < 2**63 else None
    if row is None:
        raise NotFound(f"There is no job {job_id}")
    return Job(*row)


def change(connection: Connection, job_id: int, **values: object) -> None:
    connection.execute(update(jobs).where(jobs.c.id == job_id).values(values))


def recent(connection: Connection, limit: int | None, kind: Kind | None = None) -> list[Job]:
    return _find(connection, *([jobs.c.kind == kind] if kind else []), limit=limit)


def latest(connection: Connection, kind: Kind, key: int) -> Job | None:
    """The newest job that was the same command."""
    return next(iter(_find(connection, jobs.c.kind == kind, jobs.c.key == key, limit=1)), None)


def active(connection: Connection, kinds: Collection[Kind]) -> list[Job]:
    """Jobs that are running or due, oldest first."""
    states = jobs.c.state.in_(("queued", "running"))
    return _find(connection, jobs.c.kind.in_(kinds), states, jobs.c.due_at <= time.time())[::-1]


def _find(connection: Connection, *conditions: ColumnElement[bool], limit: int | None = None) -> list[Job]:
    return [Job(*row) for row in connection.execute(select(jobs).where(*conditions).order_by(-jobs.c.id).limit(limit))]


def take_lease(connection: Connection, job_id: int) -> int:
    row = {"job_id": job_id, "machine": _machine(), "pid": os.getpid()}
    statement = insert(leases).values(expires_at=time.time() + LEASE_SECONDS, **row).returning(leases.c.id)
    return int(connection.execute(statement).scalar_one())


def renew_lease(connection: Connection, lease_id: int) -> bool:
    """False once the lease is gone. On PostgreSQL this also locks it until the transaction ends."""
    statement = update(leases).where(leases.c.id == lease_id).values(expires_at=time.time() + LEASE_SECONDS)
    return connection.execute(statement).rowcount == 1


def drop_leases(connection: Connection, lease_ids: Collection[int]) -> None:
    if lease_ids:
        connection.execute(delete(leases).where(leases.c.id.in_(lease_ids)))


def leases_of(connection: Connection, job_id: int) -> list[int]:
    return list(connection.scalars(select(leases.c.id).where(leases.c.job_id == job_id)))


def dead_leases(connection: Connection) -> list[int]:
    """Leases that ran out, and those of processes on this machine that are gone, which need not be waited for."""
    here, now = _machine(), time.time()
    return [
        lease.id
        for lease in connection.execute(select(leases))
        if lease.expires_at < now or (lease.machine == here and not _is_alive(lease.pid))
    ]


def _machine() -> str:
    """Where process ids mean the same. Containers may share a host name, and not their process ids."""
    namespace = Path("/proc/self/ns/pid")
    return f"{socket.gethostname()} {namespace.stat().st_ino if namespace.exists() else ''}"


def _is_alive(pid: int) -> bool:
    try:
        os.kill(pid, 0)
    except OSError as error:
        return isinstance(error, PermissionError)
    return True
