"""Which IP addresses a crawl may connect to. A crawled page must not steer it into the operator's network."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network
from typing import Self

from ada_url import URL

Address = IPv4Address | IPv6Address
Endpoint = tuple[str, int]  # a host name or literal, and a port

# IPv6 ranges whose last 32 bits are the IPv4 address that is really reached: mapped, and NAT64 (RFC 6052).
_CARRYING_IPV4 = IPv6Network("::ffff:0:0/96"), IPv6Network("64:ff9b::/96")
_GLOBAL_UNICAST = IPv6Network("2000::/3")
# `ipaddress` may call these global: protocol assignments, and Azure's host agent.
_ALSO_PRIVATE = IPv4Network("192.0.0.0/24"), IPv4Network("168.63.129.16/32")


@dataclass(frozen=True)
class NetworkPolicy:
    named: frozenset[Endpoint]
    networks: tuple[IPv4Network | IPv6Network, ...]

    @classmethod
    def of(cls, named_urls: Iterable[str], networks: Iterable[str]) -> Self:
        named = {endpoint_of(url) for url in named_urls}
        named |= {(host, 443) for host, port in named if port == 80}  # a site may move its visitors to https
        return cls(frozenset(named), tuple(map(ip_network, networks)))

    def allows(self, endpoint: Endpoint, resolved: str) -> bool:
        address = _reached(ip_address(resolved))
        return endpoint in self.named or _is_public(address) or any(address in network for network in self.networks)


@lru_cache(4096)
def endpoint_of(url: str) -> Endpoint:
    parts = URL(url)
    return parts.hostname.strip("[]"), int(parts.port or (443 if parts.protocol == "https:" else 80))


def _reached(address: Address) -> Address:
    if isinstance(address, IPv4Address):
        return address
    if any(address in network for network in _CARRYING_IPV4):
        return IPv4Address(address.packed[-4:])
    return address.sixtofour or address


def _is_public(address: Address) -> bool:
    if isinstance(address, IPv6Address):
        return address.is_global and address in _GLOBAL_UNICAST
    return address.is_global and not address.is_multicast and not any(address in net for net in _ALSO_PRIVATE)
