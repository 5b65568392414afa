"""Counting what each client does in a minute. Each server process counts for itself."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from ipaddress import IPv6Address, IPv6Network, ip_address

from cachetools import TTLCache
from starlette.exceptions import HTTPException

WINDOW_SECONDS = 60
MAX_GUESSES = 10
MAX_CLIENTS = 100_000
LOOPBACK = "loopback"


@dataclass(slots=True)
class _Window:
    ends_at: float
    requests: int = 0
    guesses: set[bytes] = field(default_factory=set)


class Rates:
    """For use on the event loop only."""

    def __init__(self, limit: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._limit = limit
        self._clock = clock
        self._windows: TTLCache[str, _Window] = TTLCache(MAX_CLIENTS, WINDOW_SECONDS, clock)

    def count_request(self, client: str) -> None:
        window = self._window(client)
        window.requests += 1
        if 0 < self._limit < window.requests:
            raise self._refusal(window, f"The limit is {self._limit:,} requests a minute")

    def count_guess(self, client: str, wrong_digest: bytes | None) -> None:
        """Past the limit the right token is refused too, or the answer would still tell it from a wrong one.

        One wrong token counts once, so a script with an old token does not lock its owner out.
        """
        window = self._window(client)
        if len(window.guesses) >= MAX_GUESSES:
            raise self._refusal(window, "Too many wrong tokens were tried")
        if wrong_digest:
            window.guesses.add(wrong_digest)

    def _window(self, client: str) -> _Window:
        return self._windows.setdefault(client, _Window(self._clock() + WINDOW_SECONDS))

    def _refusal(self, window: _Window, cause: str) -> HTTPException:
        seconds = max(1, math.ceil(window.ends_at - self._clock()))
        return HTTPException(429, f"{cause}. Try again in {seconds} s", {"Retry-After": str(seconds)})


@lru_cache(maxsize=4096)
def client_of(host: str) -> str:
    """The name that an address is counted under. An IPv6 subscriber has a whole /64 to choose from."""
    try:
        address = ip_address(host)
    except ValueError:
        return "unknown"
    if isinstance(address, IPv6Address):
        address = address.ipv4_mapped or address
    if address.is_loopback:
        return LOOPBACK
    return str(IPv6Network((int(address), 64), strict=False) if address.version == 6 else address)
