"""The demo's web: three sites that each write on every topic, so that no address gives a page's topic away."""

import random
import re
import threading
import tomllib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import date, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import cycle, islice
from pathlib import Path

from jinja2 import Template

SITES = ("The Pocket Almanac", "Weekend Notebook", "Curious Things")
FIRST_PORT = 8731
NOTES_ON_A_PAGE = 3
FIRST_DAY = date(2024, 1, 8)

_FOLDER = Path(__file__).parent


@dataclass(frozen=True)
class Web:
    homes: list[str]
    topics: dict[str, list[str]]  # the addresses of each topic's articles


@dataclass(frozen=True)
class Article:
    topic: str
    title: str
    paragraphs: list[str]
    published: date
    home: str

    @property
    def url(self) -> str:
        return f"{self.home}{'-'.join(re.findall(r'[a-z0-9]+', self.title.lower()))}"


class _Site(ThreadingHTTPServer):
    request_queue_size = 64
    pages: dict[str, str]

    @property
    def home(self) -> str:
        return f"http://127.0.0.1:{self.server_port}/"

    def handle_error(self, *_: object) -> None:
        """A visitor that hangs up is no news."""


class _Handler(BaseHTTPRequestHandler):
    server: _Site

    def do_GET(self) -> None:
        page = self.server.pages.get(self.server.home + self.path[1:])
        if page is None:
            self.send_error(404)
            return
        body = page.encode()
        self.send_response(200)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def open_web() -> Iterator[Web]:
    with ExitStack() as stack:
        sites = [stack.enter_context(_open_site(FIRST_PORT + number)) for number in range(len(SITES))]
        homes = [site.home for site in sites]
        articles = _write_articles(homes)
        pages = _lay_out(articles, dict(zip(homes, SITES, strict=True)))
        for site in sites:
            site.pages = pages
            threading.Thread(target=site.serve_forever, args=(0.1,), daemon=True).start()
            stack.callback(site.shutdown)
        topics: dict[str, list[str]] = {}
        for article in articles:
            topics.setdefault(article.topic, []).append(article.url)
        yield Web(homes, topics)


def _open_site(port: int) -> _Site:
    """Training orders pages by a hash of their addresses, so only the same ports give the same labels."""
    try:
        return _Site(("127.0.0.1", port), _Handler)
    except OSError:
        return _Site(("127.0.0.1", 0), _Handler)


def _write_articles(homes: list[str]) -> list[Article]:
    """Each article is its own text, and then a few of its topic's general notes."""
    dice = random.Random(0)
    articles = []
    for path in sorted((_FOLDER / "topics").glob("*.toml")):
        topic = tomllib.loads(path.read_text(encoding="utf-8"))
        general = cycle(dice.sample(topic["notes"], len(topic["notes"])))
        for number, (title, text) in enumerate(topic["articles"].items()):
            notes = " ".join(islice(general, NOTES_ON_A_PAGE))
            day = FIRST_DAY + timedelta(dice.randrange(700))
            articles.append(Article(path.stem, title, [text, notes], day, homes[number % len(homes)]))
    return articles


def _lay_out(articles: list[Article], names: dict[str, str]) -> dict[str, str]:
    dice = random.Random(0)
    template = Template((_FOLDER / "page.html").read_text(encoding="utf-8"), autoescape=True)
    pages = {}
    for home in names:
        own = sorted((article for article in articles if article.home == home), key=lambda article: article.published)
        pages[home] = template.render(home=home, names=names, article=None, links=own[::-1])
    for article in articles:
        kin = [other for other in articles if other.topic == article.topic and other is not article]
        pages[article.url] = template.render(home=article.home, names=names, article=article, links=dice.sample(kin, 2))
    return pages
