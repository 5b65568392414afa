"""One request through Scrapy: no redirects, no retries, and every failure as a value with its reason."""

import asyncio
from importlib.metadata import version
from string import punctuation
from typing import Any
from urllib.parse import quote

from scrapy import Request, signals
from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.httpcompression import HttpCompressionMiddleware
from scrapy.downloadermiddlewares.httpproxy import HttpProxyMiddleware
from scrapy.exceptions import DownloadCancelledError, DownloadTimeoutError, IgnoreRequest, StopDownload
from scrapy.http import Headers, Response
from scrapy.utils.misc import build_from_crawler

from crawler.addresses import NetworkPolicy, endpoint_of
from crawler.plan import CrawlPlan
from crawler.resolver import GuardedResolver, PrivateAddress
from crawler.settings import CrawlSettings
from crawler.visits import Answer, NoAnswer
from preprocessor.limits import MAX_BODY_BYTES
from preprocessor.parse import is_readable
from preprocessor.urls import host_of, origin_of

# Repeats of these cannot be joined by commas without changing their meaning.
_SEPARATORS = {b"X-Robots-Tag": b"\n", b"Set-Cookie": b"\n"}


def scrapy_settings(settings: CrawlSettings) -> dict[str, Any]:
    """Scrapy as a plain, safe downloader. Its queues, robots.txt, retries and redirects give way to the frontier's."""
    return {
        "EXTENSIONS_BASE": {},  # among them the telnet console and the remote control, which both run Python
        "TELNETCONSOLE_ENABLED": False,
        "REMOTE_CONTROL_ENABLED": False,
        "SPIDER_MIDDLEWARES_BASE": {},
        "DOWNLOADER_MIDDLEWARES_BASE": {},
        "DOWNLOAD_HANDLERS_BASE": {},
        "DOWNLOAD_VERIFY_CERTIFICATES": True,
        "DOWNLOAD_MAXSIZE": MAX_BODY_BYTES,
        "DOWNLOAD_WARNSIZE": 0,
        "CONCURRENT_REQUESTS": settings.connections,
        "CONCURRENT_REQUESTS_PER_DOMAIN": settings.connections,
        "ASYNCIO_EVENT_LOOP": "uvloop.Loop",
        "LOG_ENABLED": False,
        "LOG_INSTALL_ROOT_HANDLER": False,
    }


class Downloader:
    """Calls Scrapy's components itself. Its engine would only queue each request a second time."""

    def __init__(self, crawler: Crawler, plan: CrawlPlan, settings: CrawlSettings) -> None:
        from twisted.internet import reactor

        self._handler = build_from_crawler(HTTP11DownloadHandler, crawler)
        self._compression = build_from_crawler(HttpCompressionMiddleware, crawler)
        self._proxying = build_from_crawler(HttpProxyMiddleware, crawler)
        self._settings = settings
        self._seed_origins = set(map(origin_of, plan.seeds))
        named = [*self._seed_origins, *([settings.proxy] if settings.proxy else [])]
        self._resolver = GuardedResolver(NetworkPolicy.of(named, plan.allow_network))
        reactor.installNameResolver(self._resolver)
        crawler.signals.connect(_drop_unreadable, signals.headers_received)
        contact = f" (+{settings.contact})" if settings.contact else ""
        self._headers = {
            "User-Agent": f"Scenthound/{version('scenthound')}{contact}",
            "Accept": "text/html,application/xhtml+xml,application/pdf;q=0.9,*/*;q=0.8",
        }
        self.connections = asyncio.Semaphore(settings.connections)

    async def check(self, url: str) -> NoAnswer | None:
        """Resolve the host, and see that it may be connected to."""
        try:
            await self._resolver.check(endpoint_of(origin_of(url)))
            if self._settings.proxy:
                await self._resolver.check(endpoint_of(self._settings.proxy))
        except PrivateAddress as address:
            return NoAnswer("private", f"{address} is not a public address; name it as a seed or give --allow-network")
        except (OSError, UnicodeError):
            return NoAnswer("failed", "the host name does not resolve")
        return None

    async def get(self, url: str, headers: dict[str, str], *, any_type: bool = False) -> Answer | NoAnswer:
        if refusal := await self.check(url):
            return refusal
        meta = {"verbatim_url": True, "download_timeout": self._settings.timeout, "any_type": any_type}
        request = Request(url, headers=self._headers | headers | self._login(url), meta=meta)
        try:
            response = await self._download(request)
        except (DownloadCancelledError, IgnoreRequest):
            return NoAnswer("refused", f"too large: over {MAX_BODY_BYTES >> 20} MiB, or compressed more than once")
        except DownloadTimeoutError:
            return NoAnswer("failed", f"no whole answer within {self._settings.timeout:g} s")
        except Exception as error:
            return NoAnswer("failed", _cause(error))
        received = {
            name.decode("latin-1").lower(): _SEPARATORS.get(name, b", ").join(values).decode(errors="replace")
            for name, values in response.headers.items()
        }
        if location := response.headers.get("Location"):
            received["location"] = quote(location, safe=punctuation)  # as browsers do, whatever its encoding
        return Answer(response.status, received, response.body)

    async def _download(self, request: Request) -> Response:
        self._compression.process_request(request)
        if self._settings.proxy:
            request.meta["proxy"] = self._settings.proxy
            self._proxying.process_request(request)
        response = await self._compression.process_response(request, await self._handler.download_request(request))
        assert isinstance(response, Response)
        return response

    def _login(self, url: str) -> dict[str, str]:
        login = self._settings.logins.get(host_of(url))
        # A link must not move the secret to plain http: only the operator's own seed can.
        if login is None or not (url.startswith("https:") or origin_of(url) in self._seed_origins):
            return {}
        cookie = "; ".join(f"{name}={value}" for name, value in login.cookies.items())
        return login.headers | ({"Cookie": cookie} if cookie else {})


def _drop_unreadable(headers: Headers, request: Request) -> None:
    content_type = headers.get("Content-Type")
    if content_type and not request.meta["any_type"] and not is_readable(content_type.decode("latin-1")):
        raise StopDownload(fail=False)


def _cause(error: Exception) -> str:
    text = f"{error!r} {error.__cause__!r}"
    causes = {
        "certificate verify failed": "the TLS certificate is not trusted, or has expired",
        "VerificationError": "the TLS certificate is for another host",
        "OpenSSL": "the TLS handshake failed",
        "TunnelError": "the proxy refused the connection",
        "ConnectionRefused": "the connection was refused",
        "DataLoss": "the answer was cut off",
        "Decompression": "the compressed answer is damaged",
        "ResponseNeverReceived": "the connection closed without an answer",
    }
    return next((cause for sign, cause in causes.items() if sign in text), f"{type(error).__name__}: {error}"[:200])
