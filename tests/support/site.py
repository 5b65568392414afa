"""A web site on loopback that notes every request."""

import ssl
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import pairwise

from tests.support.pages import html


@dataclass
class Reply:
    body: str | bytes = ""
    status: int = 200
    headers: dict = field(default_factory=dict)
    wait: float = 0


@dataclass
class Request:
    path: str
    at: float
    headers: dict


def page(title, *links, text="", head=""):
    anchors = " ".join(f'<a href="{link}">link</a>' for link in links)
    return html(title, f"<h1>{title}</h1><p>This page is about {title}. {text}</p><p>{anchors}</p>", head)


def redirect(location, status=302):
    return Reply(status=status, headers={"Location": location})


def tree(count, fan=4):
    """Routes for `count` pages under `/`, each linking to its children."""
    names = ["/", *(f"/p{number}.html" for number in range(1, count))]
    return {
        name: page(f"word{number}", *names[number * fan + 1 : number * fan + fan + 1])
        for number, name in enumerate(names)
    }


class Site:
    """A route is a page, a `Reply`, or a function of the `Request` that gives one. The route "*" takes the rest."""

    def __init__(self, routes, wait=0, certificate=None):
        self.routes = routes
        self.wait = wait
        self.requests = []
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.site = self
        if certificate:
            context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
            certificate.configure_cert(context)
            self._server.socket = context.wrap_socket(self._server.socket, server_side=True)
        self.port = self._server.server_port
        self.host = f"127.0.0.1:{self.port}"
        self.url = f"{'https' if certificate else 'http'}://{self.host}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    @property
    def asked(self):
        """The paths asked for, less those that a crawler tries on its own."""
        return [request.path for request in self.requests if request.path not in ("/robots.txt", "/sitemap.xml")]

    @property
    def gaps(self):
        times = sorted(request.at for request in self.requests)
        return [later - earlier for earlier, later in pairwise(times)]

    def close(self):
        self._server.shutdown()
        self._server.server_close()


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, request, address):
        """Crawlers hang up, and are killed."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        site = self.server.site
        request = Request(self.path, time.monotonic(), {name.lower(): value for name, value in self.headers.items()})
        site.requests.append(request)
        reply = site.routes.get(self.path, site.routes.get("*") if self.path != "/robots.txt" else None)
        reply = reply(request) if callable(reply) else reply
        reply = reply if isinstance(reply, Reply) else Reply(status=404) if reply is None else Reply(reply)
        time.sleep(site.wait + reply.wait)
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        self.send_response(reply.status)
        for name, value in ({"Content-Type": "text/html", "Content-Length": len(body)} | reply.headers).items():
            self.send_header(name, value)
        self.end_headers()
        with suppress(ConnectionError):
            self.wfile.write(body)

    def log_message(self, *_):
        pass
