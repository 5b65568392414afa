"""The directory: nested categories, each with the words that set it apart."""

import threading
from itertools import chain, islice, zip_longest
from typing import Annotated

from cachetools import TTLCache, cached
from fastapi import APIRouter, Query, Request, Response

from operations.categories import show_category
from preprocessor.terms import stem
from search_api.guards.access import caller_of
from search_api.results import SearchRequest
from search_api.service import Service, service_of
from search_api.stop_words import STOP_WORDS
from search_api.web.rendering import render
from search_api.web.search_state import SearchState, tree_of
from search_api.web.taught import taught, teachable
from store.labels import fold

router = APIRouter()

SHOWN_TERMS = 8
TRIED_TERMS = 24
WORD_ZONES = ("title", "headings", "body")  # a feature reads "word" or "zone: word"


@router.get("/directory")
def directory_page(request: Request) -> Response:
    service, operator = service_of(request), caller_of(request).operator
    tree = tree_of(service.searcher.categories(operator))
    terms = {branch.name: _terms(service, branch.name, branch.count, operator) for branch in tree}
    return render(request, "directory.html", tree=tree, terms=terms)


@router.get("/directory/{name:path}")
def shelf_page(request: Request, name: str, page: Annotated[int, Query(ge=1)] = 1) -> Response:
    service, operator = service_of(request), caller_of(request).operator
    state = SearchState(category=[name], page=page)
    results = service.searcher.search(state.request(operator))
    counts = service.searcher.categories(operator)
    shelf = next(each for each in counts if each.name.casefold() == fold(name))
    under = [each for each in counts if each.name.startswith(f"{shelf.name}/")]
    (top,) = tree_of([shelf, *under])
    terms = {each.name: _terms(service, each.name, each.count, operator) for each in (top, *top.children)}
    shown = {"shelf": shelf, "tree": top.children, "terms": terms, "state": state, "results": results}
    return render(request, "shelf.html", teachable=teachable(request), **shown)


# It takes a search for each word, so it is kept for ten minutes, or until the category has doubled.
@cached(
    TTLCache(1000, 600),
    key=lambda service, name, size, operator: (service, name, size.bit_length(), operator),
    condition=threading.Condition(),
)
def _terms(service: Service, name: str, size: int, operator: bool) -> list[str]:
    """The words of the category's best features and rules. An untaught parent takes its children's in turn.

    Models also learn from private pages and example files, so a word is shown only if this caller can find it.
    """
    if not size:
        return []
    family = [each for each in taught(service.collection) if f"{each}/".startswith(f"{name}/")]
    lists = [_learned_words(service, each) for each in ([name] if name in family else family)]
    by_stem: dict[str, str] = {}
    for word in filter(None, chain.from_iterable(zip_longest(*lists))):
        by_stem.setdefault(stem([word], "en")[0], word)
    merits = {word: _merit(service, word, name, operator) for word in islice(by_stem.values(), TRIED_TERMS)}
    return sorted((word for word in merits if merits[word]), key=merits.__getitem__, reverse=True)[:SHOWN_TERMS]


def _merit(service: Service, word: str, name: str, operator: bool) -> float:
    """High for a word that many pages of the category have, and few others."""
    found = service.searcher.search(SearchRequest(f'"{word}"', limit=0, operator=operator, expand=False))
    inside = sum(each.count for each in found.facets.categories if each.name == name)
    return inside**2 / found.total if inside else 0


def _learned_words(service: Service, name: str) -> list[str]:
    details = show_category(service.collection, name)
    features = (feature.text.partition(": ") for feature in details.features if feature.weight > 0)
    words = [word or zone for zone, _, word in features if not word or zone in WORD_ZONES]
    words += [term for rule in details.rules for term in rule.terms]
    return [word for word in words if word.isalpha() and len(word.encode()) > 2 and word not in STOP_WORDS]
