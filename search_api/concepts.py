"""Concept search: the terms to look for beside the typed ones."""

from collections import Counter
from collections.abc import Iterator

from sqlalchemy import Connection

from preprocessor.terms import stem
from search_api.catalogue import Rule
from search_api.matching import Conditions, Matcher
from search_api.results import Expansion
from store import thesaurus

MAX_EXPANDED_WORDS = 12  # a longer query has said it in several ways already
MAX_PHRASE_WORDS = 4
# For one typed word. WordNet lists hundreds of kinds of some things, and few of them are in any one collection.
KEPT = {"synonym": 8, "narrower": 6, "broader": 2, "related": 3}
TRIED = 60


def expansions_of(
    connection: Connection, matcher: Matcher, conditions: Conditions, rules: list[Rule]
) -> list[Expansion]:
    """Terms from the thesaurus, and from the rules of the categories searched, that some page has."""
    plain = {token for words in conditions.plain for token in words.tokens}
    if not 0 < len(plain) <= MAX_EXPANDED_WORDS:
        return []
    typed = [token for words in conditions.words if not words.quoted for token in words.tokens]
    phrases = {
        phrase: None
        for start in range(len(typed))
        for length in range(1, MAX_PHRASE_WORDS + 1)
        if plain.intersection(phrase := tuple(typed[start : start + length]))
    }
    entries = thesaurus.look_up(connection, phrases)
    candidates = [
        Expansion(" ".join(phrase), entry.related, entry.relation)
        for phrase in phrases
        for entry in entries.get(phrase, [])[:TRIED]
    ]
    candidates += _implied(rules, sorted(plain))

    kept = []
    seen = {tuple(stem(list(phrase), "en")) for phrase in phrases}
    taken: Counter[tuple[str, str]] = Counter()
    for candidate in candidates:
        tokens = candidate.term.split()
        stems = tuple(stem(tokens, "en"))
        if stems in seen or taken[candidate.word, candidate.relation] == KEPT[candidate.relation]:
            continue
        seen.add(stems)
        if (matcher.sees_all and not candidate.widens) or matcher.finds(matcher.phrase(tuple(tokens))):
            taken[candidate.word, candidate.relation] += 1
            kept.append(candidate)
    return kept


def _implied(rules: list[Rule], words: list[str]) -> Iterator[Expansion]:
    word_of = dict(zip(stem(words, "en"), words, strict=True))
    for stems, implies in rules:
        if stems[0] in word_of and all(term in word_of for term in stems):
            yield from (Expansion(" ".join(word_of[term] for term in stems), other, "related") for other in implies)
