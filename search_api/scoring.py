"""What the engine adds up for each page that matches. A query's words share one unit, so scores have one scale."""

from collections import Counter, defaultdict
from itertools import pairwise
from typing import NamedTuple

from indexer import marks
from indexer.query import Bonus, Boost, Term, TextField, all_of, any_of, sequence
from indexer.view import View
from search_api.matching import MAX_WORDS, Conditions, stems_by_language
from search_api.results import Expansion
from search_api.stop_words import STOP_WORDS

Parts = dict[str, list[Boost | Bonus]]  # by the name that `explain` shows

ZONES: dict[TextField, tuple[str, float]] = {
    "body": ("text", 10.0),
    "title": ("title", 4.5),
    "headings": ("headings", 1.0),
    "rest": ("other text", 1.0),
}
PROXIMITY = 3.0
RELATIONS = {"synonym": 4.0, "narrower": 2.0, "broader": 1.0, "related": 1.0}
# More than all the finer signals add up to, so a bonus of this size sorts pages into tiers.
TIER = 100.0

MAX_PAIRS = 30
PREFIX_COMPLETIONS = 8


class Scoring(NamedTuple):
    parts: Parts
    stems: dict[str, float]  # each typed word's stems, with its share of the query
    words: int


def score_by(view: View, query: str, conditions: Conditions, expansions: list[Expansion]) -> Scoring:
    counts = Counter(_scored_tokens(view, conditions))
    stems = {token: [term for (term,) in stems_by_language((token,), view.languages)] for token in counts}
    weights = {token: count * min(view.idfs(stems[token])) for token, count in counts.items()}
    for words in conditions.words:
        if words.prefix:  # or the rarest way to finish it would count most
            finished = [token for token in weights if token.startswith(words.tokens[-1])]
            weights |= dict.fromkeys(finished, min((weights[token] for token in finished), default=0))
    total = sum(weights.values())
    shares = {token: weight / total for token, weight in weights.items()}
    by_stem: dict[str, float] = defaultdict(float)
    for token, share in shares.items():
        for term in stems[token]:
            by_stem[term] += share

    parts: Parts = {
        name: [Boost(Term(field, term), weight * share) for term, share in by_stem.items()]
        for field, (name, weight) in ZONES.items()
    }
    parts["proximity"] = [
        Boost(sequence("body", terms), PROXIMITY * (shares[first] + shares[second]) / 2)
        for first, second in _neighbours(conditions, shares)
        for terms in stems_by_language((first, second), view.languages)
    ]
    parts["same title"] = [Bonus(mark, TIER) for mark in marks.titled(query)]
    if len(conditions.wanted) > 1:
        parts["all words"] = [Bonus(all_of(conditions.wanted), TIER)]
    if any(expansion.widens for expansion in expansions):
        parts["typed words"] = [Bonus(any_of(conditions.wanted), TIER)]
    if expansions:
        per_word = Counter(expansion.word for expansion in expansions)
        parts["related terms"] = [
            Boost(sequence("body", terms), RELATIONS[each.relation] / per_word[each.word] ** 0.5 / len(per_word))
            for each in expansions
            for terms in stems_by_language(tuple(each.term.split()), view.languages)
        ]
    if looks_like_address(query):
        parts["same address"] = [Bonus(marks.at_address(query.strip()), 2 * TIER)]
    return Scoring(parts, by_stem, len(conditions.wanted))


def looks_like_address(query: str) -> bool:
    return len(query.split()) == 1 and ("/" in query or "." in query)


def _scored_tokens(view: View, conditions: Conditions) -> list[str]:
    tokens: list[str] = []
    for words in conditions.words:
        tokens += words.tokens[: -1 if words.prefix else None]
        if words.prefix:
            tokens += view.completions(words.tokens[-1], PREFIX_COMPLETIONS)
    kept = {token for words in conditions.plain if len(words.tokens) == 1 for token in words.tokens}
    return ([token for token in tokens if token not in STOP_WORDS or token in kept] or tokens)[:MAX_WORDS]


def _neighbours(conditions: Conditions, scored: dict[str, float]) -> list[tuple[str, str]]:
    tokens = [token for words in conditions.words for token in words.tokens]
    pairs = dict.fromkeys(pair for pair in pairwise(tokens) if pair[0] in scored and pair[1] in scored)
    return list(pairs)[:MAX_PAIRS]
