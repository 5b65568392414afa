"""Scenthound: a vertical search engine that learns its categories from a few example pages."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from classifier.estimators import AprioriClassifier, MappingConvergenceClassifier

__all__ = ["AprioriClassifier", "MappingConvergenceClassifier"]


def __getattr__(name: str) -> object:
    """The estimators load on first use, since scikit-learn would slow down every command."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from classifier import estimators

    return getattr(estimators, name)
