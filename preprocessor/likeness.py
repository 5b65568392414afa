"""When two pages are one search result. A missed copy costs a line of results; a wrong fold hides a page."""

from collections import Counter
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import NamedTuple

from preprocessor.page import Zone

MIN_WORDS = 10  # below this, equal text says nothing: stubs, error notes, shells for scripts
NEAR_RESEMBLANCE = 0.9  # shared shingles, of those in either page
CANONICAL_CONTAINMENT = 0.5  # shared shingles, of those in the shorter page


class Traits(NamedTuple):
    """What is known of a page without reading its text."""

    id: int
    digest: int
    title_key: int
    words: int
    canonical_key: int | None  # None where the page's claim is not believed
    is_canonical: bool  # it names no other address as its canonical one


class Wording:
    """A page's tokens, in the forms in which they are compared."""

    def __init__(self, tokens: Mapping[Zone, str]) -> None:
        self._body = tokens["body"].split()
        self._labels = {*tokens["url"].split(), *tokens["headings"].split()}
        self.counts = Counter(self._body)

    @cached_property
    def shingles(self) -> set[tuple[str, ...]]:
        return set(zip(self._body, self._body[1:], self._body[2:], strict=False))

    def names_something_not_in(self, other: "Wording") -> bool:
        """Whether a word that the other page lacks is a name here: in the address, in a heading, or repeated."""
        own = self.counts.keys() - other.counts.keys()
        return any(word in self._labels or (self.counts[word] > 1 and not word.isdigit()) for word in own)


def precedence(page: Traits) -> tuple[bool, int]:
    """The least is the original: the canonical address, or else the earliest."""
    return not page.is_canonical, page.id


def is_same_page(one: Traits, other: Traits, wording: Callable[[int], Wording]) -> bool:
    """Exact copies, and pages that share a canonical address and enough text to bear that out."""
    if one.digest == other.digest and one.words >= MIN_WORDS:
        return True
    if one.canonical_key is None or one.canonical_key != other.canonical_key:
        return False
    has_target = one.is_canonical or other.is_canonical
    if one.digest == other.digest:
        return has_target
    if not has_target and one.title_key != other.title_key:
        return False
    first, second = wording(one.id), wording(other.id)
    if not (one.is_canonical and other.is_canonical) and _differ_in_a_name(first, second):
        return False  # the pages of a list often all point at the first
    shared = len(first.shingles & second.shingles)
    return shared > 0 and shared >= CANONICAL_CONTAINMENT * min(len(first.shingles), len(second.shingles))


def is_near_copy(one: Traits, other: Traits, wording: Callable[[int], Wording]) -> bool:
    """The same title and nearly the same text, as with a new date or counter, but not another name."""
    if one.title_key != other.title_key or min(one.words, other.words) < MIN_WORDS:
        return False
    first, second = wording(one.id), wording(other.id)
    if _differ_in_a_name(first, second):
        return False
    shared = len(first.shingles & second.shingles)
    return shared >= NEAR_RESEMBLANCE * (len(first.shingles) + len(second.shingles) - shared)


def _differ_in_a_name(first: Wording, second: Wording) -> bool:
    return first.names_something_not_in(second) and second.names_something_not_in(first)
