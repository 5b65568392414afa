"""The peers of the search benchmark. Each gets the exported pages, and is asked for a filter, counts and snippets."""

import json
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from benchmarks.speed.client import Client
from store.database import batches

Ask = Callable[[str, str], int]  # from words and a category to the number of hits shown
INDEX = "/scenthound-benchmark"


@contextmanager
def plain_whoosh(pages: list[dict[str, Any]], folder: Path) -> Iterator[Ask]:
    """As Whoosh's manual shows, in one segment and with one searcher kept open."""
    from whoosh import analysis, fields, index, qparser, query, sorting

    stemming = analysis.StemmingAnalyzer()
    schema = fields.Schema(
        url=fields.STORED,
        title=fields.TEXT(stemming, stored=True),
        text=fields.TEXT(stemming, stored=True),
        categories=fields.KEYWORD(commas=True),
    )
    whoosh_index = index.create_in(folder, schema)
    with whoosh_index.writer(limitmb=512) as writer:
        for page in pages:
            writer.add_document(**_fields(page) | {"categories": ",".join(_fields(page)["categories"])})
    parser = qparser.MultifieldParser(["title", "text"], schema, group=qparser.OrGroup)
    facet = sorting.FieldFacet("categories", allow_overlap=True, maptype=sorting.Count)
    with whoosh_index.searcher() as searcher:

        def ask(words: str, category: str) -> int:
            results = searcher.search(parser.parse(words), filter=query.Term("categories", category), groupedby=facet)
            results.groups()
            return len([hit.highlights("text", top=1) for hit in results[:10]])  # grouping lifts the limit

        yield ask


@contextmanager
def opensearch(pages: list[dict[str, Any]], address: str) -> Iterator[Ask]:
    """One shard, merged to one segment, with offsets in the postings as its manual advises for highlighting."""
    text = {"type": "text", "analyzer": "english", "index_options": "offsets"}
    properties = {"url": {"type": "keyword"}, "title": text, "text": text, "categories": {"type": "keyword"}}
    with closing(Client(address)) as client:
        index = {"settings": {"number_of_replicas": 0}, "mappings": {"properties": properties}}
        client.send("PUT", INDEX, json.dumps(index))
        try:
            for batch in batches(pages):
                lines = "".join(f'{{"index": {{}}}}\n{json.dumps(_fields(page))}\n' for page in batch)
                if json.loads(client.send("POST", f"{INDEX}/_bulk", lines))["errors"]:
                    raise RuntimeError("OpenSearch refused some pages")
            for step in ("_refresh", "_forcemerge?max_num_segments=1", "_refresh"):
                client.post(f"{INDEX}/{step}")

            def ask(words: str, category: str) -> int:
                match = {"multi_match": {"query": words, "fields": ["title", "text"]}}
                body = {
                    "query": {"bool": {"must": match, "filter": {"term": {"categories": category}}}},
                    "_source": ["url", "title", "categories"],
                    "track_total_hits": True,
                    "aggs": {"categories": {"terms": {"field": "categories"}}},
                    "highlight": {"fields": {"text": {"number_of_fragments": 1, "fragment_size": 240}}},
                }
                return len(client.post(f"{INDEX}/_search", body)["hits"]["hits"])

            yield ask
        finally:
            client.send("DELETE", INDEX)


def _fields(page: dict[str, Any]) -> dict[str, Any]:
    names = [category["name"] for category in page["categories"]]
    return {"url": page["url"], "title": page["title"], "text": page["text"], "categories": names}
