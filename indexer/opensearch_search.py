"""The query tree in OpenSearch's query language."""

import zlib
from collections import Counter
from collections.abc import Sequence
from typing import Any

from indexer.engine import COUNTED_SITES, ID_BITS, Found, Search
from indexer.opensearch_client import Client
from indexer.query import And, Bonus, Boost, Days, Field, Ids, Not, Or, Phrase, Prefix, Query, SetField, Term, any_of

Json = dict[str, Any]

MAX_VOCABULARY = 20_000
VOCABULARY_SAMPLE = 100_000  # pages of each shard whose words are counted
_COUNTS = {
    "group": {"terms": {"field": "group", "size": 60_000}},  # OpenSearch refuses more than 65,535 buckets
    "site": {"terms": {"field": "site", "size": COUNTED_SITES, "shard_size": 5000}},
}
_NOT_REMOVED = {"exists": {"field": "id"}}
_ORDERS: dict[str, list[Json]] = {
    "score": [{"_score": "desc"}, {"id": "asc"}],
    "recency": [{"recency": "desc"}],
    "id": [{"id": "desc"}],
}


class OpenSearchSnapshot:
    frozen = False  # a point in time for each commit of each server would pin segments and run into the node's limit

    def __init__(self, client: Client, alias: str) -> None:
        self._client = client
        self._alias = alias
        self._shards = self._search({"size": 0})["_shards"]["total"]
        self.size = sum(part["field_statistics"]["doc_count"] for part in self._statistics("body", ["any"]))

    def search(self, search: Search) -> Found:
        scorers = [_scorer(clause) for clause in search.scoring] if search.limit and search.order == "score" else []
        body: Json = {
            "query": {"bool": {"filter": [_translate(search.match), _NOT_REMOVED], "should": scorers}},
            "size": search.limit,
            "sort": _ORDERS[search.order],
            "stored_fields": "_none_",
            "aggs": _COUNTS if search.counted else {},
        }
        # Replicas merge at different times and so score a little differently. Paging needs the same one every time.
        replica = str(zlib.crc32(ascii(search.match).encode()))
        kind = "dfs_query_then_fetch" if scorers else "query_then_fetch"  # dfs scores by the statistics of all shards
        answer = self._search(body, preference=replica, search_type=kind)
        values = [hit["sort"] for hit in answer["hits"]["hits"]]
        if search.order == "score":
            hits = [(page_id, score) for score, page_id in values]
        else:
            hits = [(value % 2**ID_BITS, 0.0) for (value,) in values]
        return Found(hits, _buckets(answer, "group"), _buckets(answer, "site")) if search.counted else Found(hits)

    def counts(self, matches: Sequence[Query]) -> list[int]:
        if not matches:
            return []
        filters = list(map(_translate, matches))
        query = {"bool": {"filter": [_translate(any_of(matches)), _NOT_REMOVED]}}
        answer = self._search({"query": query, "size": 0, "aggs": {"each": {"filters": {"filters": filters}}}})
        return [bucket["doc_count"] for bucket in answer["aggregations"]["each"]["buckets"]]

    def frequencies(self, field: Field, terms: Sequence[str]) -> list[int]:
        counts: Counter[str] = Counter()
        for part in self._statistics(field, terms) if terms else ():
            counts.update({term: known.get("doc_freq", 0) for term, known in part["terms"].items()})
        return [min(counts[term], self.size) for term in terms]  # the index may have grown

    def vocabulary(self, field: SetField, prefix: str) -> dict[str, int]:
        pattern = "".join(letter if letter.isalnum() else f"\\{letter}" for letter in prefix) + ".*"
        body: Json = {
            "query": _translate(Prefix(field, prefix)),
            "size": 0,
            "aggs": {field: {"terms": {"field": field, "include": pattern, "size": MAX_VOCABULARY}}},
        }
        if field == "words":
            body["terminate_after"] = VOCABULARY_SAMPLE
        return _buckets(self._search(body), field)

    def _search(self, body: Json, **parameters: str) -> Any:
        path, body = f"/{self._alias}/_search", body | {"track_total_hits": False}
        return self._client.call("POST", path, body, allow_partial_search_results="false", **parameters)

    def _statistics(self, field: Field, terms: Sequence[str]) -> list[Json]:
        """The term vectors of a made-up document read the term dictionary, and no postings, but of one shard only."""
        body = {"doc": {field: list(terms)}, "term_statistics": True, "positions": False, "offsets": False}
        answers = (
            self._client.call("POST", f"/{self._alias}/_termvectors", body, preference=f"_shards:{shard}")
            for shard in range(self._shards)
        )
        return [
            part for answer in answers if (part := answer["term_vectors"].get(field)) and "field_statistics" in part
        ]


def _buckets(answer: Json, name: str) -> dict[str, int]:
    return {bucket["key"]: bucket["doc_count"] for bucket in answer["aggregations"][name]["buckets"]}


def _scorer(clause: Boost | Bonus) -> Json:
    query = _translate(clause.query)
    if isinstance(clause, Bonus):
        return {"constant_score": {"filter": query, "boost": clause.weight}}
    # A scripted similarity scores a phrase once for each of its terms.
    times = len(clause.query.terms) if isinstance(clause.query, Phrase) else 1
    return {"bool": {"must": query, "boost": clause.weight / times}}


def _translate(query: Query) -> Json:
    match query:
        case Term(field, text):
            return {"term": {field: text}}
        case Phrase(field, terms):
            return {"match_phrase": {field: " ".join(terms)}}
        case Or(parts):
            return {"bool": {"should": list(map(_translate, parts))}} if parts else {"match_none": {}}
        case And(parts):
            return {"bool": {"filter": list(map(_translate, parts))}}
        case Not(part):
            return {"bool": {"must_not": _translate(part)}}
        case Prefix(field, text):
            return {"prefix": {field: text}}
        case Days(first, last):
            return {"range": {"recency": {"gte": first << ID_BITS, "lt": (last + 1) << ID_BITS}}}
        case Ids(ids):
            return {"terms": {"id": ids}}
