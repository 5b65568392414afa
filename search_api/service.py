"""What the routes of one server share."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Annotated, TypeVar

from fastapi import Depends, Request

from operations.collection import Collection
from operations.tokens import operator_token
from search_api.guards.access import Access
from search_api.guards.rates import Rates
from search_api.monitoring import Monitor
from search_api.searcher import Searcher

T = TypeVar("T")

# Enough that one slow search holds up no other. More would only fight over the interpreter.
SEARCH_THREADS = 4
# Searches that only compute cost up to three times as much side by side, so each gets this long by itself.
TURN_SECONDS = 0.1


class Service:
    def __init__(self, collection: Collection) -> None:
        self.collection = collection
        self.searcher = Searcher(collection)
        self.rates = Rates(collection.settings.rate_limit)
        self.access = Access(operator_token(collection), self.rates)
        self.monitor = Monitor(collection)
        self._threads = ThreadPoolExecutor(SEARCH_THREADS, "search")
        waits_for_servers = not collection.database.is_sqlite or collection.settings.opensearch_url
        self._turns = asyncio.Semaphore(SEARCH_THREADS if waits_for_servers else 1)

    async def run(self, search: Callable[[], T]) -> T:
        """Searches have threads of their own, so that a crowd of them leaves the console and /healthz answering."""
        async with self._turns:
            answer = asyncio.get_running_loop().run_in_executor(self._threads, search)
            await asyncio.wait([answer], timeout=TURN_SECONDS)
        return await answer


def service_of(request: Request) -> Service:
    service: Service = request.scope["service"]
    return service


async def _collection(request: Request) -> Collection:
    return service_of(request).collection


Served = Annotated[Collection, Depends(_collection)]
