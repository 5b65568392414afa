"""The policy of a focused crawl: told of each visit, it says which links to follow next."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice
from statistics import mode

import numpy as np
from numpy.typing import NDArray

from crawler.focus import link_scorer
from crawler.focus.nose import Floats, Nose, Scent, scent_of
from crawler.focus.reasons import EVEN, REASONS
from crawler.focus.trail import MAX_LINKS_OF_A_PAGE, Trail
from crawler.focus.words import Vocabulary
from preprocessor.page import Link, Page

# These bound the cost of scoring, however large the frontier. Past one, start a new hound on the latest visits.
MAX_PAGES = 3000
MAX_LINKS = 300_000
MAX_ADDRESSES = 60_000
RESCORED = 500  # queued links whose rank may change in one round, besides the new ones

_SAMPLE_PAGES = 300
_DEAD_END = 0.1  # what a dead link teaches, beside a page: lists of wanted pages have dead links too
_CATEGORIZER_SHARE = 0.3
_DRY_PAGES, _DRY = 12, 0.15  # the trail has gone cold when the latest pages resemble the examples less than this
_PROMISING = -1.0  # in log-odds, with some allowance for a crawl that has found little


@dataclass(frozen=True, slots=True)
class Ranked:
    url: str
    rank: float
    reasons: bytes


def window(visits: int) -> int:
    """How many addresses may be under way at once. At first each visit teaches much, so few are chosen at a time."""
    return min(max(6, visits // 16), 256)


class Hound:
    def __init__(
        self, categories: Sequence[Sequence[Page]], may_fetch: Callable[[str], bool], is_home: Callable[[str], bool]
    ) -> None:
        """Each category comes as its examples. A page is wanted if it belongs to any."""
        examples = [page for category in categories for page in category]
        self._vocabulary = Vocabulary(mode(page.language for page in examples))
        self._trail = Trail(self._vocabulary)
        self._may_fetch, self._is_home = may_fetch, is_home
        self._examples = [[scent_of(page, self._vocabulary) for page in category] for category in categories]
        self._example_numbers = {self._trail.visit(page.url, 0, [], "") for page in examples}
        self._scents: dict[int, Scent] = {}
        self._verdicts: dict[int, float] = {}
        self._resemblance: dict[int, float] = {}
        self._dead: list[int] = []
        self._noses: list[Nose] = []
        self._fitted_at = 0
        self._fetchable, self._home = bytearray(), bytearray()
        self._ranks: Floats = np.zeros(0)  # as last given out; NaN before
        self._parts: Floats = np.zeros((0, len(REASONS)))

    @property
    def is_full(self) -> bool:
        trail = self._trail
        return len(self._scents) > MAX_PAGES or trail.link_count > MAX_LINKS or len(trail.urls) > MAX_ADDRESSES

    @staticmethod
    def has_room_for(pages: Sequence[Page]) -> bool:
        """Whether a new hound that is shown these can go on for a good while."""
        links = [link.url for page in pages for link in page.links[:MAX_LINKS_OF_A_PAGE]]
        return len(links) < MAX_LINKS / 3 and len(set(links)) < MAX_ADDRESSES / 3

    def saw(self, page: Page, depth: int, verdict: float | None = None) -> None:
        """`verdict` is the categorizer's probability, once it has learned the category."""
        number = self._trail.visit(page.url, depth, page.links, page.text)
        if number not in self._example_numbers:
            self._scents[number] = scent_of(page, self._vocabulary)
            if verdict is not None:
                self._verdicts[number] = verdict

    def passed(self, url: str, depth: int, links: Sequence[Link] = (), *, dead: bool = False) -> None:
        """The address gave no page, though perhaps links, and is not to be offered again."""
        number = self._trail.visit(url, depth, links, "")
        if dead:
            self._dead.append(number)

    def redirected(self, url: str, target: str, depth: int) -> None:
        self._trail.redirect(url, target)
        if self._trail.urls[self._trail.number(url, depth)] == url:
            self.passed(url, depth)

    def rescore(self) -> list[Ranked]:
        """Learn from the visits so far. Returns the new links, and the changes among the best of the others."""
        trail = self._trail
        self._sniff()
        for url in trail.urls[len(self._home) :]:
            self._fetchable.append(self._may_fetch(url))
            self._home.append(self._is_home(url))
        self._parts = link_scorer.score(trail, self._evidence())
        waiting = _mask(self._fetchable) & ~_mask(trail.visited)
        self._send_scouts(np.flatnonzero(waiting))
        ranks = (EVEN - self._parts.sum(axis=1)).clip(1, 2 * EVEN)
        given = self._ranks = np.append(self._ranks, np.full(len(ranks) - len(self._ranks), np.nan))
        moved = np.flatnonzero(waiting & (np.abs(ranks - given) > 0.02))
        best = moved[np.argsort(np.minimum(ranks, given)[moved], kind="stable")[:RESCORED]]
        chosen = np.concatenate([np.flatnonzero(waiting & np.isnan(given)), best])
        given[chosen] = ranks[chosen]
        packed = self._parts[chosen].astype("<f2")
        return [
            Ranked(trail.urls[number], rank, parts.tobytes())
            for number, rank, parts in zip(chosen.tolist(), ranks[chosen].tolist(), packed, strict=True)
        ]

    def is_wanted(self, url: str) -> bool:
        """For a page that it saw before the last `rescore`."""
        number = self._trail.number(url, 0)
        return bool(self._verdicts.get(number, self._resemblance.get(number, 1)) >= 0.5)

    def promising(self) -> list[str]:
        """The unvisited addresses that looked good at the last `rescore`, wherever they lie."""
        usual, site = (self._parts[:, REASONS.index(name)].clip(max=0) for name in ("usual", "site"))
        odds = self._parts.sum(axis=1) - site - usual / 2
        unvisited = ~_mask(self._trail.visited)[: len(odds)]
        return [self._trail.urls[number] for number in np.flatnonzero(unvisited & (odds > _PROMISING))]

    def _send_scouts(self, waiting: NDArray[np.intp]) -> None:
        """While the best links give nothing, the scores cannot be trusted: part of each round goes breadth-first."""
        latest = [self._resemblance[number] for number in islice(reversed(self._scents), _DRY_PAGES)]
        if len(waiting) and len(latest) == _DRY_PAGES and np.mean(latest) < _DRY:
            odds = self._parts.sum(axis=1)
            nearest = np.lexsort((-odds[waiting], np.array(self._trail.depths)[waiting]))
            scouts = waiting[nearest[: window(len(self._scents)) // 3]]
            self._parts[scouts, REASONS.index("unexplored")] += odds[waiting].max() - odds[scouts] + 0.1

    def _sniff(self) -> None:
        numbers = list(self._scents)
        growth = 1.1 if len(numbers) < _SAMPLE_PAGES else 1.5
        if not self._noses or len(numbers) > growth * self._fitted_at:
            sample = numbers[:: max(1, math.ceil(len(numbers) / _SAMPLE_PAGES))]
            scents = [self._scents[number] for number in sample]
            self._noses = [Nose(examples, scents, self._vocabulary.size) for examples in self._examples]
            self._resemblance = dict(zip(sample, np.max([nose.held_out for nose in self._noses], axis=0), strict=True))
            self._fitted_at = len(numbers)
        new = [number for number in numbers if number not in self._resemblance]
        scents = [self._scents[number] for number in new]
        self._resemblance |= zip(new, np.max([nose.sniff(scents) for nose in self._noses], axis=0), strict=True)

    def _evidence(self) -> link_scorer.Evidence:
        resemblance, weight, is_example = np.zeros((3, len(self._trail.urls)))
        pages, judged, examples = list(self._resemblance), list(self._verdicts), list(self._example_numbers)
        weight[self._dead] = _DEAD_END
        resemblance[pages] = list(self._resemblance.values())
        resemblance[judged] += _CATEGORIZER_SHARE * (list(self._verdicts.values()) - resemblance[judged])
        weight[pages] = weight[examples] = resemblance[examples] = is_example[examples] = 1
        words = np.max([nose.word_weights(self._vocabulary.size) for nose in self._noses], axis=0)
        return link_scorer.Evidence(resemblance, weight, is_example, _mask(self._home).astype(float), words)


def _mask(flags: bytearray) -> NDArray[np.bool_]:
    return np.array(flags, bool)
