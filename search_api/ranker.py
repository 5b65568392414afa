"""Ranking the engine's best pages again, by what the store knows about them.

The window is fixed and every signal only adds, so no page from beyond it can belong inside it: paging stays in order.
"""

from collections.abc import Collection
from dataclasses import dataclass, field

from sqlalchemy import Connection

from indexer.view import View
from search_api.likeness import term_counts
from search_api.scoring import TIER, Scoring
from store import hits

WINDOW = 30
AGREEMENT_WINDOW = 50

AUTHORITY = 0.6
ANCHORS = 1.5
CATEGORY = 1.0
AGREEMENT_FROM_WORDS = 4  # a shorter query names a page; a longer one describes a subject


@dataclass(slots=True)
class Ranked:
    id: int
    score: float
    signals: dict[str, float] = field(default_factory=dict)  # the parts of the score that were added here
    models: dict[int, float] | None = None  # its score by each model, if that was read

    def add(self, name: str, value: float) -> None:
        if value > 0:
            self.score += value
            self.signals[name] = value


def window_for(scoring: Scoring) -> int:
    return AGREEMENT_WINDOW if scoring.words >= AGREEMENT_FROM_WORDS else WINDOW


def rerank(
    connection: Connection,
    view: View,
    found: list[tuple[int, float]],
    scoring: Scoring,
    model_ids: Collection[int],
) -> list[Ranked]:
    """`model_ids` are those of the category filter."""
    ranked = [Ranked(*hit) for hit in found]
    window = {page.id: page for page in ranked[: window_for(scoring)]}
    if not window:
        return ranked
    ids = list(window)
    if scoring.words >= AGREEMENT_FROM_WORDS:
        _add_agreement(connection, view, window)
    for page_id, authority, anchors in hits.citations_of(connection, ids):
        window[page_id].add("authority", AUTHORITY * authority)
        window[page_id].add("anchor text", ANCHORS * anchor_match(scoring.stems, anchors))
    if model_ids:
        for page_id, scores in hits.model_scores(connection, ids).items():
            window[page_id].models = scores
            window[page_id].add("category", CATEGORY * max(scores.get(model_id, 0.0) for model_id in model_ids))
    return sorted(window.values(), key=lambda page: (-page.score, page.id)) + ranked[len(window) :]


def _add_agreement(connection: Connection, view: View, window: dict[int, Ranked]) -> None:
    from search_api.agreement import agreement  # NumPy takes as long to import as the rest of a search

    tokens = hits.tokens_of(connection, list(window))
    pages = [page for page in window.values() if page.id in tokens]
    counts = [term_counts(*tokens[page.id]) for page in pages]
    for page, value in zip(pages, agreement(view, counts, [page.score % TIER for page in pages]), strict=True):
        page.add("like other hits", value)


def anchor_match(stems: dict[str, float], anchors: str) -> float:
    """From 0 to 1, for the anchor text that covers most of the query and says least besides."""
    best = 0.0
    if any(map(anchors.__contains__, stems)):
        for line in anchors.split("\n"):
            terms = line.split()
            if shared := stems.keys() & terms:
                best = max(best, sum(stems[term] for term in shared) * len(shared) / len(terms))
    return min(best, 1.0)
