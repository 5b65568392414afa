"""Scenthound: a vertical search engine that learns its categories from a few example pages."""

from importlib import import_module
from typing import TYPE_CHECKING

from preprocessor.errors import ScenthoundError

if TYPE_CHECKING:
    from classifier.estimators import AprioriClassifier, MappingConvergenceClassifier
    from scenthound.engine import SearchEngine

__all__ = ["AprioriClassifier", "MappingConvergenceClassifier", "ScenthoundError", "SearchEngine"]


def __getattr__(name: str) -> object:
    """These load on first use, since their libraries would slow down every command."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("scenthound.engine" if name == "SearchEngine" else "classifier.estimators"), name)
