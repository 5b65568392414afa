"""Scoring one page against every category, with the reasons. Nothing is stored."""

from dataclasses import dataclass
from pathlib import Path

from classifier.categorizer import CUT, load_model
from classifier.report import Reason
from operations.categories import address_of
from operations.collection import Collection
from preprocessor.page import Page
from store import categories, examples, pages

REASONS = 8


@dataclass(frozen=True, slots=True)
class CategoryScore:
    name: str
    score: float  # the probability that the page belongs
    member: bool
    decided: bool  # the page is an example or was answered, so the score is that person's word
    model_score: float | None  # None while the category is not trained
    features: list[Reason]  # weights are in log-odds
    rules: list[Reason]
    rest: list[Reason]  # with these, the weights add up to the page's log-odds


@dataclass(frozen=True, slots=True)
class Classification:
    url: str
    title: str
    categories: list[CategoryScore]  # the likeliest first


def classify(collection: Collection, target: str | Path) -> Classification:
    """A string is an address, which is fetched unless it is held. Never pass on a `Path` that came over the network."""
    page, page_id = _find(collection, target)
    scores = []
    with collection.database.read() as connection:
        decisions = examples.decisions(connection, [page_id] if page_id else [])
        for category in categories.every(connection):
            model = load_model(connection, category.model_id)
            guess, *reasons = model.explain(page, REASONS) if model else (None, [], [], [])
            said = decisions[category.id].get(page_id or 0)
            score = (guess or 0.0) if said is None else float(said)
            scores.append(CategoryScore(category.name, score, score >= CUT, said is not None, guess, *reasons))
    return Classification(page.url, page.title, sorted(scores, key=lambda found: -found.score))


def _find(collection: Collection, target: str | Path) -> tuple[Page, int | None]:
    """The page, and its id if it is held. A file that is the same as a held page means that page."""
    packed = None
    if isinstance(target, Path):
        from operations.example_files import read_file

        packed = read_file(target)
    with collection.database.read() as connection:
        url = examples.held_twin(connection, packed) if packed else address_of(connection, str(target))
        if url and (page_id := pages.ids_of(connection, [url]).get(url)):
            return pages.load(connection, [page_id])[page_id], page_id
    if packed:
        return packed.page, None
    from operations.fetching import preview

    return preview(collection, str(target)), None
