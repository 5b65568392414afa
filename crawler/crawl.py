"""One process's part in a crawl job: what its pieces share."""

import threading
from collections.abc import Collection, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Protocol

from sqlalchemy import Connection

from crawler.plan import CrawlPlan
from crawler.settings import CrawlSettings
from store import jobs, sites
from store.database import Database
from store.jobs import Job


class Hold(Protocol):
    """The lease on the job."""

    job: Job
    lease_id: int
    stopping: threading.Event

    def write(self) -> AbstractContextManager[Connection]: ...

    def report(self, connection: Connection, **progress: object) -> None: ...


@dataclass(frozen=True)
class Crawl:
    id: int
    plan: CrawlPlan
    settings: CrawlSettings
    database: Database
    hold: Hold
    focus_ids: Sequence[int] = ()  # the categories that the plan names, and those under them

    @property
    def delay(self) -> float:
        return self.settings.delay if self.plan.delay is None else self.plan.delay

    @property
    def connections_per_host(self) -> int:
        return self.plan.connections_per_host or self.settings.connections_per_host

    def is_shared(self, connection: Connection) -> bool:
        """Whether other processes work on the job too."""
        return len(jobs.leases_of(connection, self.hold.job.id)) > 1

    def reorder(self, connection: Connection, changed: Collection[str] | None) -> None:
        """Call after the queues of these sites, or of any, have changed."""
        sites.reorder(connection, self.id, changed, self.plan.max_pages_per_site, by_rank=bool(self.plan.focus))
