"""The schema, one module for each subject. Times are seconds since the epoch."""

from store.tables import categories, crawls, index, jobs, pages
from store.tables.base import metadata

__all__ = ["categories", "crawls", "index", "jobs", "metadata", "pages"]
