"""robots.txt (RFC 9309), as pure functions of an answer's status and bytes."""

import re
from functools import cached_property

from protego import Protego

from preprocessor.decoding import decode
from preprocessor.directives import AGENT_TOKEN

MAX_BYTES = 512 * 1024  # section 2.5 asks for 500 KiB at least
MAX_REDIRECTS = 5  # section 2.3.1.2
CACHE_SECONDS = 24 * 3600  # section 2.4

_AGENT = re.compile(r"user[- ]?agent\s*[:\s]\s*(\*(?!\S)|[a-z_-]*)", re.IGNORECASE)
_RULE = re.compile(r"(?:allow|di\w+)\s*[:\s]", re.IGNORECASE)  # Protego knows the common misspellings of "disallow"
_DELAY = re.compile(r"crawl[- ]delay\s*[:\s]\s*(\d{1,9}(?:\.\d*)?|\.\d+)\s*$", re.IGNORECASE)
_SITEMAP = re.compile(r"site-?map\s*:\s*(\S+)", re.IGNORECASE)


class Robots:
    """One origin's rules for one agent.

    Protego matches the paths. The group is chosen here, because Protego takes a prefix of our name for our name,
    misses `name/1.0`, and lets a Crawl-delay line end a group, against section 2.2.4.
    """

    def __init__(self, body: bytes = b"", agent: str = AGENT_TOKEN) -> None:
        if len(body) > MAX_BYTES:
            body = body[:MAX_BYTES].rpartition(b"\n")[0]  # half a rule could allow too much
        agent = agent.lower()
        rules: dict[str, list[str]] = {}
        delays: dict[str, float] = {}
        group: set[str] = set()
        after_rule = False
        self.sitemaps: list[str] = []
        for written in re.split(r"[\r\n]+", decode(body, "text/plain; charset=utf-8")):
            line = written.partition("#")[0].lstrip("\ufffd").strip()  # a damaged byte-order mark
            if match := _AGENT.match(line):
                group = (set() if after_rule else group) | ({match[1].lower()} & {agent, "*"})
                after_rule = False
                for name in group:
                    rules.setdefault(name, [])
            elif _RULE.match(line):
                after_rule = True
                for name in group:
                    rules[name].append(line)
            elif match := _DELAY.match(line):
                for name in group:
                    delays.setdefault(name, float(match[1]))
            elif match := _SITEMAP.match(line):
                self.sitemaps.append(match[1])
        ours = agent if agent in rules else "*"
        self.delay = delays.get(ours, 0.0)
        self._lines = rules.get(ours, [])
        self._rules = _parse(self._lines)

    def forbidding(self, url: str) -> str | None:
        """The rule that forbids this address, or None if it is allowed."""
        if not self._lines or self._rules.can_fetch(url, "*"):
            return None
        return next((line for line, rule in self._each_rule if not rule.can_fetch(url, "*")), "Disallow")

    @cached_property
    def _each_rule(self) -> list[tuple[str, Protego]]:
        return [(line, _parse([line])) for line in sorted(self._lines, key=len, reverse=True)]


def from_answer(status: int, body: bytes) -> Robots | None:
    """Section 2.3.1. None means "ask again later": until then nothing may be fetched."""
    if status >= 500 or status == 429:
        return None
    return Robots(body if 200 <= status < 300 else b"")


def _parse(lines: list[str]) -> Protego:
    return Protego.parse("\n".join(["User-agent: *", *lines]))
