"""What a training found out, as it is stored beside the model and shown to the user."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True, slots=True)
class Reason:
    """A feature or a rule, and how much it speaks for the category (or, below zero, against it)."""

    text: str
    weight: float


@dataclass(frozen=True, slots=True)
class Rule:
    """Pages with all the `terms` are in the category, or, if it `implies` other terms, have those too."""

    terms: list[str]
    implies: list[str]
    support: float
    confidence: float


@dataclass(frozen=True, slots=True)
class Report:
    learned: bool = False  # False: too little to learn from, so the category holds its examples only
    precision: float | None = None
    recall: float | None = None
    features: list[Reason] = field(default_factory=list)
    rules: list[Rule] = field(default_factory=list)
    associations: list[Rule] = field(default_factory=list)
    advice: list[str] = field(default_factory=list)
    doubtful: list[int] = field(default_factory=list)  # the pages of the examples that are unlike the others
    questions: list[tuple[int, float]] = field(default_factory=list)  # pages worth asking about, and their scores

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Report":
        kinds = {"features": Reason, "rules": Rule, "associations": Rule}
        nested: dict[str, Any] = {name: [kinds[name](**item) for item in stored.get(name, [])] for name in kinds}
        return cls(**stored | nested)
