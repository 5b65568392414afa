"""One caller's searches on one view of the index and the store."""

from dataclasses import replace

from sqlalchemy import Connection

from indexer import marks
from indexer.engine import Found, Search
from indexer.query import NOTHING, Ids, Query, all_of, any_of
from indexer.view import View
from preprocessor.terms import is_unspaced
from search_api import ranker
from search_api.catalogue import Catalogue
from search_api.concepts import expansions_of
from search_api.facets import facets_of
from search_api.matching import Conditions, Matcher
from search_api.ranker import Ranked
from search_api.results import Expansion, Hit, HitGroup, Results, SearchRequest
from search_api.scoring import Parts, looks_like_address, score_by
from search_api.snippets import Highlighter
from search_api.spelling import respell
from search_api.stop_words import STOP_WORDS
from search_api.syntax import parse
from store import hits
from store.packing import unpack_text

GROUPS = 10
HITS_IN_GROUP = 3
MAX_HIGHLIGHTED_WORDS = 24


class Inquiry:
    def __init__(self, connection: Connection, view: View, catalogue: Catalogue, operator: bool) -> None:
        self.connection = connection
        self.view = view
        self.operator = operator
        self.visible = view.visible(operator)
        self.catalogue = catalogue
        self.matcher = Matcher(view, catalogue.models, operator)

    def search(self, request: SearchRequest, within: str | None = None) -> Results:
        """`within` narrows the request to one more category."""
        model_ids = self.catalogue.models_of(request.categories)
        filters = [self.visible, *([marks.in_models(model_ids)] if request.categories else [])]
        if within:
            model_ids = self.catalogue.models[within]
            filters.append(marks.in_models(model_ids))
        clauses = parse(request.q)
        conditions = self.matcher.conditions(clauses)
        rules = [rule for model_id in model_ids for rule in self.catalogue.rules(self.connection, model_id)]
        expansions = expansions_of(self.connection, self.matcher, conditions, rules) if request.expand else []
        if request.q.strip() and not clauses:
            filters.append(NOTHING)
        match = all_of([*filters, *conditions.required, *self._any_word(request.q, conditions, expansions)])

        end = request.offset + request.limit
        parts: Parts = {}
        if conditions.words and request.order == "best":
            scoring = score_by(self.view, request.q, conditions, expansions)
            parts = scoring.parts
            summed = [clause for part in parts.values() for clause in part]
            found = self.view.search(
                Search(match, summed, request.limit and max(end, ranker.window_for(scoring)), counted=True)
            )
            ranked = ranker.rerank(self.connection, self.view, found.hits, scoring, model_ids)
        else:
            found, ranked = self._browse(request, match, [] if request.q.strip() or within else model_ids)

        shown = ranked[request.offset : end]
        results = Results(
            total=sum(found.groups.values()),
            hits=self.hits(shown, _highlighter(conditions, expansions)),
            facets=facets_of(found, self.catalogue.models),
            rewrite=expansions,
            did_you_mean=None if within else respell(self.view, self.matcher, request.q, conditions.plain),
        )
        if request.explain:
            self._explain(results.hits, shown, parts)
        if request.group:
            each = replace(request, limit=HITS_IN_GROUP, offset=0, group=False)
            for count in results.facets.categories[:GROUPS]:
                results.groups.append(HitGroup(count.name, count.count, self.search(each, count.name).hits))
        return results

    def hits(self, ranked: list[Ranked], highlighter: Highlighter) -> list[Hit]:
        if not ranked:
            return []
        ids = [page.id for page in ranked]
        cards = hits.cards(self.connection, ids, self.operator)
        unscored = [page.id for page in ranked if page.models is None]
        scores = hits.model_scores(self.connection, unscored) if unscored else {}
        found = []
        for page in ranked:
            if card := cards.get(page.id):
                snippet, highlights = highlighter.snippet(unpack_text(card.packed_text), card.language)
                known = card.site, card.type, card.language, card.published, card.added_at
                shown = card.id, card.url, card.title, snippet, highlights, round(page.score, 4)
                labels = self.catalogue.labels(page.models or scores.get(page.id, {}))
                found.append(Hit(*shown, labels, *known, card.copies))
        return found

    def _any_word(self, query: str, conditions: Conditions, expansions: list[Expansion]) -> list[Query]:
        if not conditions.wanted:
            return []
        related = [self.matcher.phrase(tuple(each.term.split())) for each in expansions if each.widens]
        address = [marks.at_address(query.strip())] if looks_like_address(query) else []
        return [any_of([*conditions.wanted, *related, *address])]

    def _browse(self, request: SearchRequest, match: Query, model_ids: list[int]) -> tuple[Found, list[Ranked]]:
        """With no words to rank by, a category shows its surest pages first, and anything else its newest."""
        end = request.offset + request.limit
        if model_ids and request.order == "best":
            found = self.view.search(Search(match, counted=True))
            return found, [Ranked(*hit) for hit in hits.surest(self.connection, model_ids, self.operator, end)]
        found = self.view.search(Search(match, (), end, "id" if request.order == "added" else "recency", counted=True))
        return found, [Ranked(*hit) for hit in found.hits]

    def _explain(self, found: list[Hit], ranked: list[Ranked], parts: Parts) -> None:
        ids = Ids(tuple(hit.id for hit in found))
        scores = {name: dict(self.view.search(Search(ids, part, len(found))).hits) for name, part in parts.items()}
        signals = {page.id: page.signals for page in ranked}
        for hit in found:
            values = {name: of_page.get(hit.id, 0.0) for name, of_page in scores.items()} | signals[hit.id]
            hit.explanation = {name: round(value, 4) for name, value in values.items() if value}


def _highlighter(conditions: Conditions, expansions: list[Expansion]) -> Highlighter:
    tokens = [token for words in conditions.words for token in words.tokens[: -1 if words.prefix else None]]
    runs = [
        "".join(words.tokens) for words in conditions.words + conditions.plain if all(map(is_unspaced, words.tokens))
    ]
    spaced = [token for token in tokens if not any(token in run for run in runs)]
    prefixes = [words.tokens[-1] for words in conditions.words if words.prefix]
    telling = [token for token in spaced if token not in STOP_WORDS] or ([] if runs or prefixes else spaced)
    related = [token for expansion in expansions for token in expansion.term.split() if token not in STOP_WORDS]
    return Highlighter([*runs, *telling, *related][:MAX_HIGHLIGHTED_WORDS], prefixes)
