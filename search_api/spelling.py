"""Spelling suggestions and completions. Each is tried as a search, so it leads to a page that the caller may see."""

from string import ascii_lowercase

from indexer.query import Query, Term, all_of
from indexer.view import View
from preprocessor.terms import token_spans, tokenize
from search_api.matching import Matcher
from search_api.stop_words import STOP_WORDS
from search_api.syntax import Words

MIN_LENGTH = 3
TWO_EDITS_FROM = 6
MAX_RESPELLED = 4
TRIED = 5
TRIED_IN_A_NAME = 100

_JOINERS = ("_", "-", ".", "/")


def respell(view: View, matcher: Matcher, query: str, plain: list[Words]) -> str | None:
    """The query with each word that no page has replaced by the nearest that some page has."""
    unknown = dict.fromkeys(
        (words.start + start, words.start + end, token)
        for words in plain
        if len(words.tokens) == 1 and _is_unknown(view, matcher, words.tokens[0])
        for start, end, token in token_spans(words.typed)
        if token == words.tokens[0]
    )
    respelled = query
    for start, end, token in sorted(list(unknown)[:MAX_RESPELLED], reverse=True):
        found = (word for word in _near(view, token)[:TRIED] if matcher.finds(Term("words", word)))
        if word := next(found, None):
            respelled = respelled[:start] + word + respelled[end:]
    return respelled if respelled != query else None


def _is_unknown(view: View, matcher: Matcher, token: str) -> bool:
    if len(token) < MIN_LENGTH or not token.isalpha():
        return False
    if matcher.sees_all and view.frequencies("words", [token])[0]:
        return False
    return not matcher.finds(matcher.phrase((token,)))


def _near(view: View, token: str) -> list[str]:
    """Words within an edit or two, the nearest and then the commonest first. A wrong first letter is the only edit."""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    letters = {*ascii_lowercase, *token}
    other_starts = [token[1:], token[1] + token[0] + token[2:], *(x + token[cut:] for x in letters for cut in (0, 1))]
    known = view.vocabulary("words", token[0])
    known |= {word: n for word, n in zip(other_starts, view.frequencies("words", other_starts), strict=True) if n}
    edits = 2 if len(token) >= TWO_EDITS_FROM else 1
    near = process.extract(token, list(known), scorer=OSA.distance, score_cutoff=edits, limit=None)
    return [word for word, _, _ in sorted(near, key=lambda match: (match[1], -known[match[0]], match[0]))]


def complete(view: View, matcher: Matcher, typed: str, within: Query, limit: int) -> list[str]:
    """Ways to finish the last word, the likeliest first."""
    spans = list(token_spans(typed))
    if not spans or spans[-1][1] != len(typed.rstrip()):
        return []
    start, _, begun = spans[-1]
    before = typed[:start].rpartition(":")[2]
    earlier = tuple(tokenize(before)[-3:])
    if before.endswith(_JOINERS) and (name := tuple(tokenize(before.split()[-1])[-3:])):
        words = _finish_name(view, matcher, name, begun, all_of([within, *_each(matcher, earlier[: -len(name)])]))
    else:
        words = _finish_word(view, matcher, earlier, view.completions(begun, 3 * limit), within)
    return [typed[:start] + word for word in words[:limit]]


def _finish_word(view: View, matcher: Matcher, earlier: tuple[str, ...], words: list[str], within: Query) -> list[str]:
    """By how many pages have the result: as a phrase, or else with the other words."""
    context = _each(matcher, earlier)
    pages = _pages_with(view, {word: all_of([within, Term("words", word), *context]) for word in words})
    phrases = {word: all_of([within, matcher.phrase((earlier[-1], word))]) for word in pages if earlier}
    in_phrase = _pages_with(view, phrases)
    return sorted(pages, key=lambda word: (word in STOP_WORDS, -in_phrase.get(word, 0), -pages[word], word))


def _finish_name(view: View, matcher: Matcher, name: tuple[str, ...], begun: str, within: Query) -> list[str]:
    """The parts of `pg_dump` must stand together. Phrases match by stems, so a stem gives only its commonest form."""
    words = view.completions(begun, TRIED_IN_A_NAME)
    phrases = {word: matcher.phrase((*name, word)) for word in words}
    pages = _pages_with(view, {word: all_of([within, Term("words", word), phrases[word]]) for word in words})
    forms: dict[Query, str] = {}
    for word in sorted(pages, key=lambda word: (-pages[word], len(word), word)):
        forms.setdefault(phrases[word], word)
    return list(forms.values())


def _each(matcher: Matcher, tokens: tuple[str, ...]) -> list[Query]:
    return [matcher.phrase((token,)) for token in tokens]


def _pages_with(view: View, queries: dict[str, Query]) -> dict[str, int]:
    return {word: count for word, count in zip(queries, view.counts(list(queries.values())), strict=True) if count}
