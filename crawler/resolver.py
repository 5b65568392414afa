"""Name resolution that gives Twisted only addresses that the network policy has passed."""

import asyncio
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from cachetools import LRUCache
from scrapy.resolver import HostResolution
from twisted.internet.address import IPv4Address, IPv6Address
from twisted.internet.interfaces import IHostnameResolver
from zope.interface import implementer

from crawler.addresses import Endpoint, NetworkPolicy

CACHE_SECONDS = 300


class PrivateAddress(Exception):
    """The host lies in a network that the operator did not open to the crawl."""


@implementer(IHostnameResolver)
class GuardedResolver:
    """Twisted asks it before every connection, for names and literals alike, and it never looks a name up then.

    So the address that was checked is the address that is connected to, however the name's DNS changes.
    """

    def __init__(self, policy: NetworkPolicy) -> None:
        self._policy = policy
        self._passed: LRUCache[Endpoint, tuple[list[str], float]] = LRUCache(10_000)
        self._threads = ThreadPoolExecutor(64)  # its own, so that slow name servers hold up nothing else

    async def check(self, endpoint: Endpoint) -> None:
        """Call before each request. Raises `PrivateAddress`, or `OSError` for a name that does not resolve."""
        if self._passed.get(endpoint, ([], 0))[1] > time.monotonic():
            return
        loop = asyncio.get_running_loop()
        answers = await loop.run_in_executor(self._threads, socket.getaddrinfo, *endpoint, 0, socket.SOCK_STREAM)
        addresses = [str(answer[4][0]) for answer in answers]
        for address in addresses:
            if not self._policy.allows(endpoint, address):
                raise PrivateAddress(address)
        self._passed[endpoint] = addresses, time.monotonic() + CACHE_SECONDS

    def resolveHostName(
        self,
        resolutionReceiver: Any,
        hostName: str,
        portNumber: int = 0,
        addressTypes: object = None,
        transportSemantics: str = "TCP",
    ) -> HostResolution:
        resolution = HostResolution(hostName)
        resolutionReceiver.resolutionBegan(resolution)
        for address in self._passed.get((hostName, portNumber), ([], 0))[0]:
            family = IPv6Address if ":" in address else IPv4Address
            resolutionReceiver.addressResolved(family("TCP", address, portNumber))
        resolutionReceiver.resolutionComplete()
        return resolution
