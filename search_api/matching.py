"""Which pages a typed query matches."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise

from indexer import marks
from indexer.query import EVERYTHING, NOTHING, And, Days, Not, Prefix, Query, TextField, all_of, any_of, sequence
from indexer.view import View
from preprocessor.errors import NotFound
from preprocessor.terms import is_unspaced, stem
from search_api.stop_words import STOP_WORDS
from search_api.syntax import Clause, Filter, Item, Words
from store import labels

LONG_QUERY = 12  # from this many words on, a query is prose: its quotes and hyphens ask for nothing
MAX_WORDS = 200  # later plain words are ignored
TITLE_COMPLETIONS = 200

_TYPES = {"txt": "text", "htm": "html"}


@dataclass(frozen=True, slots=True)
class Conditions:
    required: list[Query]
    wanted: list[Query]  # a page needs one of these, and is favoured if it has them all
    words: list[Words]  # what to score and to highlight
    plain: list[Words]  # those of them that may be respelled or joined by related terms


class Matcher:
    def __init__(self, view: View, categories: dict[str, list[int]], operator: bool) -> None:
        self._view = view
        self._categories = categories
        self._visible = view.visible(operator)
        self.sees_all = self._visible == EVERYTHING

    def conditions(self, clauses: list[Clause]) -> Conditions:
        typed = [item for clause in clauses if not clause.excluded for item in clause.items if isinstance(item, Words)]
        prose = sum(len(words.tokens) for words in typed if not words.quoted) >= LONG_QUERY
        required: list[Query] = []
        loose: list[list[Item]] = []
        for clause in clauses:
            first = clause.items[0]
            if clause.excluded:
                required.append(Not(self.item(first)))
            elif clause.required or not any(_is_loose(item, prose) for item in clause.items):
                required.append(any_of(map(self.item, clause.items)))
            elif isinstance(first, Words) and len(clause.items) == 1:
                loose += ([piece] for piece in self._pieces(first, prose))
            else:
                loose.append(clause.items)
        telling = [items for items in loose if not all(map(_is_stop_word, items))]
        has_other_words = any(not _is_loose(words, prose) for words in typed)
        loose = (telling or ([] if has_other_words else loose))[:MAX_WORDS]
        wanted = list(dict.fromkeys(any_of(map(self.item, items)) for items in loose))
        plain = [item for items in loose for item in items if isinstance(item, Words)]
        return Conditions(required, wanted, typed, [words for words in plain if not words.prefix and not words.quoted])

    def item(self, item: Item) -> Query:
        if isinstance(item, Days):
            return And((marks.DATED, item))
        if isinstance(item, Filter):
            return self._filter(item.name, item.value)
        fields: tuple[TextField, ...] = ("title",) if item.in_title else ("body", "rest")
        if not item.prefix:
            return self.phrase(item.tokens, fields)
        *whole, start = item.tokens
        before = [self.phrase(tuple(whole), fields)] if whole else []
        if not item.in_title:
            return all_of([*before, Prefix("words", start)])
        completions = self._view.completions(start, TITLE_COMPLETIONS)
        in_title = any_of([Prefix("title", start), *(self.phrase((word,), fields) for word in completions)])
        return all_of([*before, Prefix("words", start), in_title])

    def phrase(self, tokens: tuple[str, ...], fields: Iterable[TextField] = ("body", "rest")) -> Query:
        """Pages were stemmed by their own language, so the words are stemmed for each language that there is."""
        spellings = stems_by_language(tokens, self._view.languages)
        options = []
        for stems, languages in spellings.items():
            found = any_of(sequence(field, stems) for field in fields)
            spoken = [any_of(marks.mark("lang", language) for language in languages)] if len(spellings) > 1 else []
            options.append(all_of([found, *spoken]))
        return any_of(options)

    def finds(self, query: Query) -> bool:
        return self._view.count(all_of([query, self._visible])) > 0

    def _pieces(self, words: Words, prose: bool) -> list[Words]:
        """`pg_dump`, or a run of Chinese, stays a phrase if some page has it, and else falls into its parts."""
        if len(words.tokens) == 1 or words.prefix or (not prose and self.finds(self.item(words))):
            return [words]
        pairs = [pair for pair in pairwise(words.tokens) if all(map(is_unspaced, pair))]
        paired = {token for pair in pairs for token in pair}
        pieces = [*pairs, *((token,) for token in words.tokens if token not in paired)]
        return [replace(words, tokens=piece) for piece in pieces]

    def _filter(self, name: str, value: str) -> Query:
        if name == "site":
            return marks.on_site(value)
        if name == "lang":
            return marks.mark("lang", value.lower().replace("_", "-").partition("-")[0])
        if name == "type":
            return marks.mark("type", _TYPES.get(value.lower(), value.lower()))
        try:
            return marks.in_models(labels.models_under(self._categories, value))
        except NotFound:
            return NOTHING


def stems_by_language(tokens: tuple[str, ...], languages: Iterable[str]) -> dict[tuple[str, ...], list[str]]:
    found = defaultdict(list)
    for language in languages:
        found[tuple(stem(list(tokens), language))].append(language)
    return found


def _is_loose(item: Item, prose: bool) -> bool:
    return isinstance(item, Words) and not item.in_title and (prose or not item.quoted)


def _is_stop_word(item: Item) -> bool:
    """Capitals make a name of it, as in "WHO" or "IT"."""
    if not isinstance(item, Words) or item.prefix or (item.typed.isupper() and len(item.typed) > 1):
        return False
    return len(item.tokens) == 1 and item.tokens[0] in STOP_WORDS
