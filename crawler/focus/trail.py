"""The link graph that a crawl has lately seen, as flat arrays."""

import re
from array import array
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from urllib.parse import unquote

import numpy as np
from numpy.typing import NDArray

from crawler.focus.words import Vocabulary
from preprocessor.page import Link
from preprocessor.terms import tokenize
from preprocessor.urls import path_of, site_of

Indexes = NDArray[np.intp]

MAX_LINKS_OF_A_PAGE = 3000
_ANCHORS_READ = 4  # for one address; further links to it mostly say the same
_NEARBY_CHARACTERS = 60
_LOWER, _UPPER, _NUMBER = re.compile(r"[a-z]+"), re.compile(r"[A-Z]+"), re.compile(r"\d+")


class Pairs:
    """Addresses, by number, and keys that they have."""

    def __init__(self) -> None:
        self._addresses, self._keys = array("i"), array("i")

    def add(self, address: int, keys: Iterable[int]) -> None:
        self._keys.extend(keys)
        self._addresses.extend([address] * (len(self._keys) - len(self._addresses)))

    def arrays(self) -> tuple[Indexes, Indexes]:
        return np.array(self._addresses, np.intp), np.array(self._keys, np.intp)


class Trail:
    """Addresses are numbered as they are met. Each list has an item for each."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.urls: list[str] = []
        self.depths = array("i")
        self.visited = bytearray()
        self.traits: defaultdict[str, Pairs] = defaultdict(Pairs)
        # For each link: its page, its target, its list, whether it came before the target's visit, and whether the
        # target lies in the page's own folder.
        self._links = array("i")
        self._numbers: dict[str, int] = {}
        self._names: dict[Hashable, int] = {}
        self._anchors: defaultdict[int, set[str]] = defaultdict(set)
        self._groups = 0

    @property
    def link_count(self) -> int:
        return len(self._links) // 5

    def links(self) -> Indexes:
        return np.array(self._links, np.intp).reshape(-1, 5).T

    def number(self, url: str, depth: int) -> int:
        number = self._numbers.get(url)
        if number is None:
            number = self._numbers[url] = len(self.urls)
            self.urls.append(url)
            self.depths.append(depth)
            self.visited.append(False)
            self._describe(number, url)
        return number

    def redirect(self, url: str, target: str) -> None:
        """What the target turns out to be counts for the links to the first address."""
        number = self._numbers.get(url)
        if number is not None and target not in self._numbers:
            self._numbers[target] = number
            self.urls[number] = target

    def visit(self, url: str, depth: int, links: Sequence[Link], text: str) -> int:
        page = self.number(url, depth)
        self.visited[page] = True
        folder = url[: url.rfind("/") + 1]
        has_folder = folder.count("/") > 3  # the top of a site is none
        first_group = self._groups
        for link in links[:MAX_LINKS_OF_A_PAGE]:
            target = self.number(link.url, depth + 1)
            if target == page or not link.follow:
                continue
            is_open = not self.visited[target]
            self._groups = max(self._groups, first_group + link.group + 1)
            is_below = is_open and has_folder and link.url.startswith(folder)
            self._links.extend((page, target, first_group + link.group, is_open, is_below))
            if is_open:
                self.depths[target] = min(self.depths[target], depth + 1)
                self._read_anchor(target, link.anchor, text)
        return page

    def _describe(self, number: int, url: str) -> None:
        site, path = site_of(url), unquote(path_of(url))
        parts = path.split("/")
        is_home, is_folder = "~" in path, path.endswith("/") or "/index." in path
        name = _shape(path.rstrip("/").rpartition("/")[2].lower())
        self._note("site", number, [site])
        self._note("folder", number, [(site, *parts[:end]) for end in range(2, len(parts))][-2:])
        self._note(
            "shape", number, [(site, _shape(path)), (site, is_home or "".join(parts[1:2]), len(parts), is_folder)]
        )
        self._note("form", number, [(is_home, is_folder, len(parts)), (name, is_folder)])  # alike across sites
        self.traits["address words"].add(number, self.vocabulary.numbers(tokenize(path)))

    def _read_anchor(self, target: int, anchor: str, text: str) -> None:
        read = self._anchors[target]
        if not anchor or anchor in read or len(read) >= _ANCHORS_READ:
            return
        known = self.vocabulary.numbers(tokenize(" ".join(read))) if read else set()
        read.add(anchor)
        self.traits["anchor words"].add(target, self.vocabulary.numbers(tokenize(anchor)) - known)
        self._note("anchor shape", target, [_shape(re.sub(r"[^\w ]", "", anchor))[:9]])
        if (start := text.find(anchor)) >= 0:
            before = text[max(start - _NEARBY_CHARACTERS, 0) : start].rpartition("\n")[2]
            after = text[start + len(anchor) :][:_NEARBY_CHARACTERS].partition("\n")[0]
            self.traits["nearby words"].add(target, self.vocabulary.numbers(tokenize(f"{before} {after}")))

    def _note(self, trait: str, number: int, names: Sequence[Hashable]) -> None:
        self.traits[trait].add(number, [self._names.setdefault((trait, name), len(self._names)) for name in names])


def _shape(text: str) -> str:
    return _LOWER.sub("a", _UPPER.sub("A", _NUMBER.sub("0", text)))
