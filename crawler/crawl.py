"""One process's part in a crawl job: what its pieces share."""

import threading
from collections.abc import Collection
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Protocol

from sqlalchemy import Connection

from crawler.plan import CrawlPlan
from crawler.settings import CrawlSettings
from store import sites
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

    @property
    def delay(self) -> float:
        return self.settings.delay if self.plan.delay is None else self.plan.delay

    @property
    def connections_per_host(self) -> int:
        return self.plan.connections_per_host or self.settings.connections_per_host

    def reorder(self, connection: Connection, changed: Collection[str] | None) -> None:
        """Call after the queues of these sites, or of any, have changed."""
        sites.reorder(connection, self.id, changed, self.plan.max_pages_per_site, by_rank=bool(self.plan.focus))
