"""How alike pages are, by their telling words."""

import math
from collections import Counter
from itertools import filterfalse

from indexer.view import View
from preprocessor.page import Zone
from preprocessor.terms import stem
from search_api.stop_words import STOP_WORDS

READ_CHARACTERS = 6000  # the start of a page says what it is about


def term_counts(tokens: dict[Zone, str], language: str) -> Counter[str]:
    words = f"{tokens['title']} {tokens['body'][:READ_CHARACTERS]}".split()
    return Counter(stem(list(filterfalse(str.isdigit, filterfalse(STOP_WORDS.__contains__, words))), language))


def key_terms(view: View, counts: Counter[str], limit: int) -> dict[str, float]:
    """A page's most telling stems that other pages have too, each with its share of the whole."""
    shared = [term for term, pages in zip(counts, view.frequencies("body", list(counts)), strict=True) if pages > 1]
    weights = Counter({t: (1 + math.log(counts[t])) * idf for t, idf in zip(shared, view.idfs(shared), strict=True)})
    best = weights.most_common(limit)
    total = sum(weight for _, weight in best)
    return {term: weight / total for term, weight in best}
