"""The OpenSearch that TEST_OPENSEARCH_URL names (`.ci/opensearch` starts one), and a proxy to put before it."""

import json
import os
import ssl
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.util import find_spec

import httpx

from tests.support.postgres import require

_http = httpx.Client(trust_env=False, timeout=60, headers={"Content-Type": "application/json"})


def opensearch_url():
    url = os.environ.get("TEST_OPENSEARCH_URL")
    require(url and find_spec("opensearchpy"), "needs the cluster extra, and an OpenSearch at TEST_OPENSEARCH_URL")
    return url.rstrip("/")


def call(method, path, body=None):
    return _http.request(method, opensearch_url() + path, json=body).raise_for_status().json()


def family_of(name):
    """What the OpenSearch names of a collection's indexes start with, from the store's name for one of them."""
    return "scenthound-" + name.split("-")[1]


def delete_family(name):
    call("DELETE", f"/{family_of(name)}-*")


class Proxy:
    """Passes requests on. While it is `down` it hangs up, and `intercept(request)` may give a status and a body.

    The indexes that were made through it are deleted at the end.
    """

    def __init__(self, certificate=None):
        self.down = False
        self.made = []
        self.intercept = lambda request: None
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.proxy, self._server.target = self, opensearch_url()
        if certificate:
            context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
            certificate.configure_cert(context)
            self._server.socket = context.wrap_socket(self._server.socket, server_side=True)
        self.url = f"{'https' if certificate else 'http'}://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()
        for path in self.made:
            call("DELETE", f"{path}?ignore_unavailable=true")


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def forward(self, body):
        answer = _http.request(self.command, self.server.target + self.path, content=body)
        return answer.status_code, answer.json()

    def do_GET(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.server.proxy.down:
            self.close_connection = True
            return
        status, answer = self.server.proxy.intercept(self) or self.forward(self.body)
        is_page = isinstance(answer, str)
        data = (answer if is_page else json.dumps(answer)).encode()
        self.send_response(status)
        self.send_header("Content-Type", "text/html" if is_page else "application/json")
        self.send_header("Content-Length", len(data))
        self.end_headers()
        self.wfile.write(data)

    do_POST = do_GET

    def do_PUT(self):
        self.server.proxy.made.append(self.path)
        self.do_GET()

    def log_message(self, *_):
        pass
