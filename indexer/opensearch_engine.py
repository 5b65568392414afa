"""The engine for clusters: an index on OpenSearch, which every process reads and writes over the network."""

from collections.abc import Callable, Collection, Iterable
from pathlib import Path
from typing import Any

import orjson

from indexer.engine import K1, TEXT_FIELDS, B, Document
from indexer.opensearch_client import Client, IndexMissing
from indexer.opensearch_search import OpenSearchSnapshot
from indexer.settings import IndexSettings
from store.indexes import IndexRow

MAX_HITS = 20_000

# Lucene leaves empty fields out of the mean length, and other engines do not. So each text ends with one more term,
# which the formula takes off again. To Lucene a no-break space is a term; to us it is white space, which no term holds.
_PADDING = "\N{NO-BREAK SPACE}"
_SATURATED_FREQUENCY = (
    "double mean = Math.max(field.sumTotalTermFreq - field.docCount, 1) / (double) field.docCount;"
    f"return query.boost * doc.freq / (doc.freq + {K1} * (1 - {B} + {B} * (doc.length - 1) / mean));"
)
_MAPPINGS: dict[str, Any] = {
    "dynamic": "strict",
    "_source": {"enabled": False},
    "properties": {
        **{name: {"type": "long"} for name in ("id", "recency")},
        **{name: {"type": "keyword", "index": False} for name in ("group", "site")},
        **{name: {"type": "keyword"} for name in ("words", "marks")},
        **{str(name): {"type": "text", "analyzer": "whitespace", "similarity": "saturated"} for name in TEXT_FIELDS},
    },
}


class OpenSearchEngine:
    def __init__(self, folder: Path, settings: IndexSettings) -> None:
        self._client = Client(settings)
        self._settings = settings
        self._index = _index_of(folder.name)
        self._alias = f"{self._index}-alias"  # see `Client.bulk`

    def create(self) -> None:
        """An index that is there is kept: this may be a stalled writer, and another has filled it meanwhile."""
        if self.is_sound():
            return
        settings = {
            "number_of_shards": self._settings.opensearch_shards,
            "auto_expand_replicas": f"0-{self._settings.opensearch_replicas}",  # so that one node alone is green
            "refresh_interval": -1,  # each write ends with a refresh
            "max_result_window": MAX_HITS,
            "similarity": {"saturated": {"type": "scripted", "script": {"source": _SATURATED_FREQUENCY}}},
        }
        body = {"settings": settings, "mappings": _MAPPINGS, "aliases": {self._alias: {}}}
        self._client.call("PUT", f"/{self._index}", body)

    def write(self, removed: Collection[int], added: Iterable[Document], version: int = 0) -> None:
        # A removed page becomes an empty document. OpenSearch forgets a deleted one's version after `index.gc_deletes`,
        # and a stalled writer could then bring it back.
        sources = dict.fromkeys(removed, b"{}") | {document.id: _source(document) for document in added}
        versioned = {"version": version, "version_type": "external_gte"}
        actions = (
            b"%b\n%b\n" % (orjson.dumps({"index": {"_id": str(page_id), **versioned}}), source)
            for page_id, source in sources.items()
        )
        self._client.bulk(self._alias, actions)
        self._client.call("POST", f"/{self._alias}/_refresh")

    def snapshot(self) -> OpenSearchSnapshot:
        return OpenSearchSnapshot(self._client, self._alias)

    def is_sound(self) -> bool:
        """OpenSearch checks its own files, and mends them from replicas. An outage raises."""
        try:
            self._client.call("POST", f"/{self._alias}/_search", {"size": 0, "track_total_hits": False})
        except IndexMissing:
            return False
        return True


def sweep(settings: IndexSettings, rows: Callable[[], list[IndexRow]]) -> None:
    """In one step, point the collection's alias at its live index and delete its indexes that are no more."""
    client = Client(settings)
    alias = _index_of(rows()[0].name).rpartition("-")[0]
    # Listed first, so that an index made meanwhile is not among them.
    present = client.call("GET", f"/{alias}-*/_alias")
    states = {_index_of(row.name): row.state for row in rows()}
    actions: list[dict[str, Any]] = [{"remove_index": {"index": name}} for name in present if name not in states]
    actions += [{"add": {"index": name, "alias": alias}} for name in present if states.get(name) == "live"]
    if actions:
        client.call("POST", "/_aliases", {"actions": actions})


def _index_of(name: str) -> str:
    return f"scenthound-{name.partition('-')[2]}"


def _source(document: Document) -> bytes:
    texts = {field: " ".join([*document.terms[field], _PADDING]) for field in TEXT_FIELDS}
    known = {"id": document.id, "recency": document.recency, "group": document.group, "site": document.site}
    return orjson.dumps(texts | known | {field: document.terms[field] for field in ("words", "marks")})
