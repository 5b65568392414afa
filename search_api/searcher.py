"""The searcher: everything that can be asked of a collection without changing it."""

from collections.abc import Callable
from typing import TypeVar

from sqlalchemy import Connection

from indexer import marks
from indexer.engine import Search
from indexer.query import Boost, Ids, Not, Term, all_of, any_of
from indexer.view import View
from operations.collection import Collection
from preprocessor.errors import NotFound
from search_api import likeness
from search_api.catalogue import Catalogue
from search_api.facets import facets_of
from search_api.inquiry import Inquiry
from search_api.ranker import Ranked
from search_api.results import Count, Hit, PageDetails, Results, SearchRequest, check_limit, checked_query
from search_api.snippets import Highlighter
from search_api.spelling import complete
from store import hits
from store.packing import unpack_text

T = TypeVar("T")

MAX_SUGGESTIONS = 20
SIMILAR_TERMS = 30


class Searcher:
    """Safe to share between threads. Private pages exist only for calls made as an `operator`."""

    def __init__(self, collection: Collection) -> None:
        self._index = collection.index
        self._catalogue: Catalogue | None = None

    def search(self, request: SearchRequest) -> Results:
        return self._ask(request.operator, lambda inquiry: inquiry.search(request))

    def categories(self, operator: bool = False) -> list[Count]:
        """Every category and every parent, by name, with how many results browsing it gives."""

        def ask(inquiry: Inquiry) -> list[Count]:
            facets = facets_of(inquiry.view.search(Search(inquiry.visible, counted=True)), inquiry.catalogue.models)
            counts = {each.name: each.count for each in facets.categories}
            return [Count(name, counts.get(name, 0)) for name in inquiry.catalogue.models]

        return self._ask(operator, ask)

    def suggest(
        self, q: str, categories: list[str] | tuple[str, ...] = (), limit: int = 8, operator: bool = False
    ) -> list[str]:
        """Whole queries that finish the last word of `q`."""
        q = checked_query(q)
        check_limit(limit)

        def ask(inquiry: Inquiry) -> list[str]:
            filters = [marks.in_models(inquiry.catalogue.models_of(categories))] if categories else []
            within = all_of([inquiry.visible, *filters])
            return complete(inquiry.view, inquiry.matcher, q, within, min(limit, MAX_SUGGESTIONS))

        return self._ask(operator, ask)

    def page(self, page_id: int, operator: bool = False) -> PageDetails:
        def ask(inquiry: Inquiry) -> PageDetails:
            card = _card(inquiry, page_id)
            labels = inquiry.catalogue.labels(hits.model_scores(inquiry.connection, [page_id])[page_id])
            copies = hits.copies_of(inquiry.connection, page_id)
            known = card.site, card.type, card.language, card.published, card.added_at
            return PageDetails(card.id, card.url, card.title, unpack_text(card.packed_text), labels, *known, copies)

        return self._ask(operator, ask)

    def similar(self, page_id: int, limit: int = 10, operator: bool = False) -> list[Hit]:
        """The pages that share most of this page's telling words."""
        check_limit(limit)

        def ask(inquiry: Inquiry) -> list[Hit]:
            _card(inquiry, page_id)
            counts = likeness.term_counts(*hits.tokens_of(inquiry.connection, [page_id])[page_id])
            terms = likeness.key_terms(inquiry.view, counts, SIMILAR_TERMS)
            scoring = [Boost(Term("body", term), share) for term, share in terms.items()]
            match = all_of([inquiry.visible, Not(Ids((page_id,))), any_of(boost.query for boost in scoring)])
            found = inquiry.view.search(Search(match, scoring, limit))
            return inquiry.hits([Ranked(*hit) for hit in found.hits], Highlighter([]))

        return self._ask(operator, ask)

    def _ask(self, operator: bool, ask: Callable[[Inquiry], T]) -> T:
        def with_inquiry(connection: Connection, view: View) -> T:
            catalogue = self._catalogue
            if catalogue is None or not catalogue.is_current(connection):
                catalogue = self._catalogue = Catalogue(connection)
            return ask(Inquiry(connection, view, catalogue, operator))

        return self._index.read(with_inquiry)


def _card(inquiry: Inquiry, page_id: int) -> hits.Card:
    cards = hits.cards(inquiry.connection, [page_id], inquiry.operator) if 0 < page_id < 2**63 else {}
    if page_id not in cards:
        raise NotFound(f"There is no page {page_id}")
    return cards[page_id]
