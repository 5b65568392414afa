"""Searching a collection from Python, with no server in between."""

from collections.abc import Sequence
from os import PathLike
from typing import Self

from operations.collection import DATABASE_FILE, Collection
from operations.settings import load_settings
from preprocessor.errors import NotFound
from search_api.results import Count, Hit, Order, PageDetails, Results, SearchRequest
from search_api.searcher import Searcher


class SearchEngine:
    """The collection in the folder `data`, or else the one that the command line would use.

    Answers are dataclasses with the fields of the HTTP API's JSON. They follow crawls and trainings in other
    processes, and threads may share one engine. Pages from behind a login exist only for an `operator`. A mistake
    in what is asked raises `ScenthoundError`.
    """

    def __init__(self, data: str | PathLike[str] | None = None, *, operator: bool = False) -> None:
        settings = load_settings(data=data)
        if not (settings.database_url or (settings.data / DATABASE_FILE).exists()):
            raise NotFound(f"There is no collection in {settings.data}")
        self._collection = Collection(settings)
        self._searcher = Searcher(self._collection)
        self._operator = operator

    def search(
        self,
        q: str = "",
        category: str | Sequence[str] = (),
        *,
        limit: int = 10,
        offset: int = 0,
        order: Order = "best",
        expand: bool = True,
        explain: bool = False,
        group: bool = False,
    ) -> Results:
        """Hits with snippets, and counts. Without `q`, browse. Several categories mean any of them."""
        request = SearchRequest(q, _names(category), limit, offset, self._operator, order, expand, explain, group)
        return self._searcher.search(request)

    def suggest(self, q: str, category: str | Sequence[str] = (), *, limit: int = 8) -> list[str]:
        """Whole queries that finish the last word of `q`."""
        return self._searcher.suggest(q, _names(category), limit, self._operator)

    def categories(self) -> list[Count]:
        """Every category and every parent, with its number of pages."""
        return self._searcher.categories(self._operator)

    def page(self, id: int) -> PageDetails:
        """The main text, categories and copies of the page with this hit's id."""
        return self._searcher.page(id, self._operator)

    def similar(self, id: int, *, limit: int = 10) -> list[Hit]:
        """The pages that share most of this page's telling words."""
        return self._searcher.similar(id, limit, self._operator)

    def close(self) -> None:
        self._collection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()


def _names(category: str | Sequence[str]) -> list[str]:
    return [category] if isinstance(category, str) else list(category)
