"""Other projects' cases for robots.txt, encodings, addresses, sitemaps and feeds. Prints every miss.

python -m benchmarks.conformance DATA_FOLDER
"""

import argparse
import ast
import csv
import gzip
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from protego import Protego
from w3lib.encoding import to_unicode

from crawler.robots import Robots
from preprocessor.decoding import decode
from preprocessor.page import Source
from preprocessor.sitemaps import read_listing
from preprocessor.urls import normalize


class Case(NamedTuple):
    suite: str
    given: str
    expected: object
    found: object


def robots_specification(folder: Path) -> Iterator[Case]:
    field = re.compile(r'(\w+):\s*((?:"(?:[^"\\]|\\.)*"\s*)+|[A-Z_]+)')
    for file in sorted(folder.glob("*.textproto")):
        body = b""
        expectations: list[dict[str, str]] = []
        bodies = []
        for name, written in field.findall(file.read_text("latin-1")):
            value = ast.literal_eval(f"({written})") if written.startswith('"') else written
            if name == "robotstxt":
                body = value.encode("latin-1")
            elif name == "testurl":
                expectations.append({})
                bodies.append(body)
            if name in ("testurl", "useragent", "expected_outcome", "test_type"):
                expectations[-1][name] = value.encode("latin-1").decode()
        for body, case in zip(bodies, expectations, strict=True):
            url, agent = case["testurl"], case["useragent"]
            rule = Robots(body, agent).forbidding(normalize(url) or url)
            kind = "Google's own" if case.get("test_type") == "GOOGLE_SPECIFIC" else "standard"
            given = f"{file.stem}: {agent!r} {url} {body[-70:]!r}"
            yield Case(f"robots.txt, {kind}", given, case["expected_outcome"], "DISALLOWED" if rule else "ALLOWED")


def robots_samples(folder: Path) -> Iterator[Case]:
    """These come without answers, so each rule's own path is tried, and Protego alone gives a second opinion."""
    for file in sorted(set(folder.glob("*.txt")) - {folder / "SOURCE.txt"}):
        text = decode(file.read_bytes())
        robots, peer = Robots(file.read_bytes()), Protego.parse(text)
        urls = sorted({f"http://site.test{path}" for path in re.findall(r"(?i)allow\s*:\s*(/[^\s*$#]*)", text)})
        differing = [url for url in urls if peer.can_fetch(url, "scenthound") == bool(robots.forbidding(url))]
        yield Case("robots.txt files, beside Protego", file.name, [], differing)


def encodings(folder: Path) -> Iterator[Case]:
    """A case passes if the text is right. Most are ASCII, so the second suite puts a word before each to tell."""
    for file in sorted(folder.glob("*.dat")):
        cases = re.findall(rb"#data\n(.*?)\n#encoding\n(\S+)", file.read_bytes(), re.DOTALL)
        for number, (data, label) in enumerate(cases, 1):
            mark = b"\xef\xbb\xbf" if data.startswith(b"\xef\xbb\xbf") else b""
            for suite, word in (("as given", b""), ("with a word added", b"d\xe9j\xe0 tr\xe8s \xe9l\xe9gant ")):
                body = word + data.removeprefix(mark)
                is_right = decode(mark + body) == to_unicode(body, label.decode()).replace("\0", "")
                yield Case(f"encodings, {suite}", f"{file.name} {number}: {data[:150]!r}", True, is_right)


def web_platform_urls(folder: Path) -> Iterator[Case]:
    """Anything but an http(s) address must be refused. The fragment, password and empty query are not kept."""
    for case in json.loads((folder / "urltestdata.json").read_text()):
        if isinstance(case, dict):
            expected = None
            if case.get("protocol") in ("http:", "https:"):
                expected = f"{case['protocol']}//{case['host']}{case['pathname']}{case['search']}"
            given = f"{case['input']!a} on {case['base']}"
            yield Case("addresses, WHATWG", given, expected, normalize(case["input"], case["base"]))


def crawler_commons_urls(folder: Path) -> Iterator[Case]:
    for address, expected in _rows(folder / "normalizer/weirdToNormalizedUrls.csv"):
        yield Case("addresses, crawler-commons' normal form", ascii(address), expected, normalize(address))
    for address, *_ in _rows(folder / "normalizer/invalidUrls.csv"):
        yield Case("addresses, invalid", ascii(address), None, normalize(address))
    for address, base, expected in _rows(folder / "url-utils/url-resolve.csv"):
        yield Case("addresses, resolving", f"{address} on {base}", normalize(expected), normalize(address, base))


def _rows(file: Path) -> Iterator[list[str]]:
    lines = [line for line in file.read_text().split("\n") if line.strip() and not line.startswith("#")]
    return ([cell.strip() for cell in row] for row in csv.reader(lines, skipinitialspace=True))


def listings(folder: Path) -> Iterator[Case]:
    """These come without answers too. The count of entries is taken with a strict XML parser."""
    for file in sorted(folder.glob("*/**/*.*")):
        body = file.read_bytes()
        plain = gzip.decompress(body) if file.suffix == ".gz" else body
        if ".txt" in file.suffixes:
            entries = len(plain.split())
        else:
            nodes = ElementTree.fromstring(plain.strip()).iter()
            entries = sum(node.tag.rpartition("}")[2] in ("url", "sitemap", "item", "entry") for node in nodes)
        listing = read_listing(Source(f"http://site.test/{file.name}", body))
        yield Case("sitemaps and feeds", file.name, entries, listing and len(listing.pages + listing.sitemaps))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    folder = parser.parse_args().data / "conformance"
    suites = defaultdict(list)
    for case in (
        *robots_specification(folder / "robotstxt-spec-test"),
        *robots_samples(folder / "robots-crawler-commons"),
        *encodings(folder / "html5lib-encoding"),
        *web_platform_urls(folder / "wpt-url"),
        *crawler_commons_urls(folder / "url-normalizer"),
        *listings(folder / "sitemaps-feeds"),
    ):
        suites[case.suite].append(case)
    for suite, cases in suites.items():
        misses = [case for case in cases if case.found != case.expected]
        print(f"{suite}: {len(cases) - len(misses)} of {len(cases)}")
        for case in misses:
            print(f"    {case.given}: expected {case.expected!a}, found {case.found!a}")


if __name__ == "__main__":
    main()
