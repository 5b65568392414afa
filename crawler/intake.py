"""Saving pages together with their categories, for crawls and imports alike."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Connection

from classifier.categorizer import Categorizer, Verdicts
from crawler.settings import CrawlSettings
from preprocessor.urls import host_of
from store import pages
from store.database import Database
from store.packing import PackedPage
from store.pages import Role, Saved


@dataclass(frozen=True)
class Judged:
    batch: Sequence[PackedPage]
    verdicts: Verdicts

    def by_url(self) -> dict[str, dict[int, float]]:
        """Each page's probability by each model."""
        scores = self.verdicts.probabilities
        return {
            page.url: {model: scores[model][place] for model in scores}
            for place, page in enumerate(self.verdicts.pages)
        }


class Intake:
    def __init__(self, database: Database, settings: CrawlSettings, role: Role) -> None:
        self._categorizer = Categorizer(database)
        self._settings = settings
        self._role = role

    def judge(self, batch: Sequence[PackedPage]) -> Judged:
        """The slow half, to be done before the transaction."""
        return Judged(batch, self._categorizer.judge([packed.page for packed in batch]))

    def save(self, connection: Connection, judged: Judged) -> list[Saved | None]:
        if not judged.batch:
            return []
        urls = (packed.page.url for packed in judged.batch)
        private = {url for url in urls if self._settings.is_private(host_of(url))}
        saved = pages.save(connection, judged.batch, self._role, private)
        changed = [page.id if page and page.changed else None for page in saved]
        self._categorizer.record(connection, changed, judged.verdicts)
        return saved
