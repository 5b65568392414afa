"""Putting pages into categories as they arrive."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from sqlalchemy import Connection

from preprocessor.page import Page
from store import examples, models
from store.database import Database

if TYPE_CHECKING:
    from classifier.model import Model

CUT = 0.5  # a page is in a category when that is more likely than not


@dataclass(frozen=True, slots=True)
class Verdicts:
    pages: Sequence[Page]
    probabilities: dict[int, list[float]]  # for each model, one for each page


class Categorizer:
    """Keeps the models in memory between batches. A model's row never changes, so its id is enough to know it by."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._loaded: dict[int, Model | None] = {}

    def judge(self, pages: Sequence[Page]) -> Verdicts:
        """Score the pages by every model, published or being built. Call it outside any transaction."""
        with self._database.read() as connection:
            known = self._load(connection, list(models.every(connection)))
        return Verdicts(pages, _score(known, pages))

    def record(
        self, connection: Connection, page_ids: Sequence[int | None], verdicts: Verdicts
    ) -> list[dict[int, float]]:
        """Write the pages' categories, in the transaction that saved them. A page whose id is None is left alone.

        Returns, for each page, the probability of each published category by its id.
        """
        current = models.every(connection)
        probabilities = verdicts.probabilities
        if unheard := current.keys() - probabilities.keys():
            known = self._load(connection, list(current))
            probabilities = probabilities | _score({new: known[new] for new in unheard}, verdicts.pages)
        saved = {page_id: place for place, page_id in enumerate(page_ids) if page_id is not None}
        decided = examples.decisions(connection, saved) if current else {}
        results: list[dict[int, float]] = [{} for _ in page_ids]
        for model_id, (category_id, published) in current.items():
            guessed = probabilities[model_id]
            scores = overrule({page_id: guessed[saved[page_id]] for page_id in saved}, decided.get(category_id, {}))
            models.relabel(connection, model_id, saved, members(scores))
            if published:
                for result, page_id, guess in zip(results, page_ids, guessed, strict=True):
                    result[category_id] = guess if page_id is None else scores[page_id]
        return results

    def _load(self, connection: Connection, model_ids: list[int]) -> "dict[int, Model | None]":
        before = self._loaded
        self._loaded = loaded = {
            model_id: before[model_id] if model_id in before else load_model(connection, model_id)
            for model_id in model_ids
        }
        return loaded


def load_model(connection: Connection, model_id: int | None) -> "Model | None":
    """None while the category has too little to learn from."""
    arrays = models.arrays_of(connection, model_id)
    if arrays is None:
        return None
    from classifier.model import Model

    return Model.from_bytes(arrays)


def overrule(probabilities: Mapping[int, float], decided: Mapping[int, bool]) -> dict[int, float]:
    """What a person said about a page outranks the model."""
    return {page_id: float(decided.get(page_id, guess)) for page_id, guess in probabilities.items()}


def members(probabilities: Mapping[int, float]) -> dict[int, float]:
    return {page_id: round(score, 4) for page_id, score in probabilities.items() if score >= CUT}


def _score(known: "Mapping[int, Model | None]", pages: Sequence[Page]) -> dict[int, list[float]]:
    scores = {model_id: [0.0] * len(pages) for model_id in known}
    if pages and any(known.values()):
        from classifier.features import extract

        features = extract(pages)
        scores |= {model_id: model.probabilities(features).tolist() for model_id, model in known.items() if model}
    return scores
