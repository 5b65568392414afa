"""Metrics for Prometheus, and the log: one JSON object a line, with no header, query or body in it."""

import logging
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime

import orjson
from prometheus_client import CollectorRegistry, Histogram, ProcessCollector
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector
from starlette.types import Scope

from operations import jobs
from operations.collection import Collection
from operations.status import status

logger = logging.getLogger(__name__)

_BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10)
_COUNTED_JOBS = 1000


class Monitor:
    def __init__(self, collection: Collection) -> None:
        self._logs_all = collection.settings.access_log
        self.registry = CollectorRegistry()
        self.registry.register(_CollectionGauges(collection))
        ProcessCollector(registry=self.registry)
        self._seconds = Histogram(
            "scenthound_request_seconds",
            "Time taken to answer a request.",
            ["route", "status"],
            registry=self.registry,
            buckets=_BUCKETS,
        )

    def record(self, scope: Scope, code: int, seconds: float) -> None:
        # The route's pattern, since a label that callers could choose would grow without end.
        self._seconds.labels(getattr(scope.get("route"), "path", "other"), code).observe(seconds)
        changes = scope["method"] not in ("GET", "HEAD", "OPTIONS") and code != 429
        if self._logs_all or changes or code == 401 or code >= 500:
            fields = {
                "method": scope["method"],
                "path": scope["path"][:200],
                "status": code,
                "ms": round(seconds * 1000, 1),
                "client": scope["client"][0] if scope.get("client") else None,
                "operator": scope["caller"].operator,
            }
            logger.info("request", extra={"fields": fields})


class _CollectionGauges(Collector):
    def __init__(self, collection: Collection) -> None:
        self._collection = collection

    def collect(self) -> Iterator[GaugeMetricFamily]:
        now = status(self._collection)
        yield GaugeMetricFamily("scenthound_pages", "Pages in the collection.", now.pages)
        yield GaugeMetricFamily("scenthound_index_lag", "Changes that search does not show yet.", now.index_lag)
        sizes = GaugeMetricFamily("scenthound_category_pages", "Pages in each category.", labels=["category"])
        for category in now.categories:
            sizes.add_metric([category.name], category.size)
        yield sizes
        states = GaugeMetricFamily("scenthound_jobs", f"The last {_COUNTED_JOBS} jobs.", labels=["kind", "state"])
        recent = jobs.list_jobs(self._collection, _COUNTED_JOBS)
        for labels, number in Counter((job.kind, job.state) for job in recent).items():
            states.add_metric(labels, number)
        yield states


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "event": record.getMessage().strip(),
            **getattr(record, "fields", {}),
        }
        if record.exc_info:
            line["traceback"] = self.formatException(record.exc_info)
        return orjson.dumps(line).decode()
