"""The published categories, as a searcher keeps them between requests."""

from collections.abc import Iterable
from typing import NamedTuple

from sqlalchemy import Connection

from preprocessor.terms import stem
from search_api.results import Label
from store import hits, labels


class Rule(NamedTuple):
    stems: tuple[str, ...]
    implies: list[str]


class Catalogue:
    def __init__(self, connection: Connection) -> None:
        self._published = hits.published_models(connection)
        self.models = labels.models_by_name(connection)  # of each category and each parent
        self._name_of = {model_id: name for name, model_id in self._published if model_id}
        self._rules: dict[int, list[Rule]] = {}

    def is_current(self, connection: Connection) -> bool:
        return hits.published_models(connection) == self._published

    def models_of(self, names: Iterable[str]) -> list[int]:
        return sorted({model_id for name in names for model_id in labels.models_under(self.models, name)})

    def labels(self, scores: dict[int, float]) -> list[Label]:
        """A page's categories, the surest first, from its score by each model."""
        own = [Label(self._name_of[model_id], score) for model_id, score in scores.items() if model_id in self._name_of]
        return sorted(own, key=lambda label: (-label.score, label.name))

    def rules(self, connection: Connection, model_id: int) -> list[Rule]:
        if model_id not in self._rules:
            mined = hits.associations(connection, model_id)
            self._rules[model_id] = [Rule(tuple(stem(terms, "en")), implies) for terms, implies in mined]
        return self._rules[model_id]
