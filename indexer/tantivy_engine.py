"""The embedded engine for large collections."""

import json
import mmap
import shutil
import zlib
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import tantivy
from tantivy import FieldType, Occur
from tantivy import Query as Native

from indexer.engine import (
    COUNTED_SITES,
    FIELDS,
    ID_BITS,
    K1,
    REMEMBERED_FREQUENCIES,
    TEXT_FIELDS,
    Document,
    Found,
    Search,
)
from indexer.query import And, Bonus, Boost, Days, Field, Ids, Not, Or, Phrase, Prefix, Query, Term
from indexer.settings import IndexSettings
from indexer.view import idf

WRITER_BYTES = 96_000_000
_MAX_GROUPS = 60_000  # Tantivy refuses more than 65,000 buckets
_COUNTS = {
    "group": {"terms": {"field": "group", "size": _MAX_GROUPS, "segment_size": _MAX_GROUPS}},
    # Every segment reports all its sites, or the largest counts would be estimates.
    "site": {"terms": {"field": "site", "size": COUNTED_SITES, "segment_size": 2**31}},
}
_EVERY_DOCUMENT = "*"  # a mark whose frequency is the size that Tantivy's idf uses, deleted documents included


def _schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    builder.add_unsigned_field("id", indexed=True, fast=True)
    builder.add_unsigned_field("recency", fast=True)
    for name in ("group", "site"):
        builder.add_text_field(name, fast=True, tokenizer_name="raw", index_option="basic")
    for name in FIELDS:
        builder.add_text_field(
            name, tokenizer_name="whitespace", index_option="position" if name in TEXT_FIELDS else "basic"
        )
    return builder.build()


_SCHEMA = _schema()


class TantivyEngine:
    def __init__(self, folder: Path, _settings: IndexSettings) -> None:
        self._folder = folder

    def create(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)
        self._folder.mkdir(parents=True)
        tantivy.Index(_SCHEMA, str(self._folder))

    def write(self, removed: Collection[int], added: Iterable[Document], version: int = 0) -> None:
        # Not `with`: that commits even when the block raises, and hides a failed commit.
        writer = self._open().writer(WRITER_BYTES, num_threads=1)
        try:
            writer.delete_documents_by_query(Native.term_set_query(_SCHEMA, "id", list(removed)))
            for document in added:
                writer.add_document(_native_document(document))
            writer.commit()
        except ValueError as error:  # how Tantivy reports a full disk, among other things
            raise OSError(f"Cannot write the index: {error}") from error
        finally:
            writer.wait_merging_threads()

    def snapshot(self) -> "TantivySnapshot":
        return TantivySnapshot(self._open().searcher())

    def is_sound(self) -> bool:
        try:
            segments = json.loads((self._folder / "meta.json").read_bytes())["segments"]
            names = [segment["segment_id"].replace("-", "") for segment in segments]
            sound = all(_matches_footer(path) for name in names for path in self._folder.glob(f"{name}.*"))
            return sound and self.snapshot().size >= 0
        except (OSError, ValueError, KeyError, TypeError):
            return False

    def _open(self) -> tantivy.Index:
        index = tantivy.Index.open(str(self._folder))
        index.config_reader("manual")
        return index


def _native_document(document: Document) -> tantivy.Document:
    native = tantivy.Document()
    native.add_unsigned("id", document.id)
    native.add_unsigned("recency", document.recency)
    native.add_text("group", document.group)
    native.add_text("site", document.site)
    native.add_text("marks", _EVERY_DOCUMENT)
    for field, terms in document.terms.items():
        native.add_text(field, " ".join(terms))
    return native


def _matches_footer(path: Path) -> bool:
    """A Tantivy file ends with a JSON footer that holds its CRC, the footer's length, and a magic number."""
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        end = len(data) - 8 - int.from_bytes(data[-8:-4], "little")
        checksum = json.loads(data[max(end, 0) : -8][:1000])["crc"]
        with memoryview(data)[:end] as body:
            return bool(zlib.crc32(body) == checksum)


class TantivySnapshot:
    frozen = True

    def __init__(self, searcher: tantivy.Searcher) -> None:
        self._searcher = searcher
        self._frequency = lru_cache(REMEMBERED_FREQUENCIES)(searcher.doc_freq)
        self.size = searcher.doc_freq("marks", _EVERY_DOCUMENT)

    def search(self, search: Search) -> Found:
        match = _translate(search.match)
        if not search.limit:
            hits = []
        elif search.order == "score":
            hits = self._best(match, search.scoring, search.limit)
        else:
            found = self._searcher.search(match, search.limit, count=False, order_by_field=search.order)
            hits = [(value & (1 << ID_BITS) - 1, 0.0) for value, _ in found.hits]
        if not search.counted:
            return Found(hits)
        counts = self._searcher.aggregate(match, _COUNTS)
        groups, sites = ({bucket["key"]: bucket["doc_count"] for bucket in counts[name]["buckets"]} for name in _COUNTS)
        return Found(hits, groups, sites)

    def counts(self, matches: Sequence[Query]) -> list[int]:
        results: list[Any] = [self._searcher.search(_translate(match), 1, order_by_field="id") for match in matches]
        return [result.count for result in results]  # which Tantivy's type stubs leave out

    def frequencies(self, field: Field, terms: Sequence[str]) -> list[int]:
        return [self._frequency(field, term) for term in terms]

    def vocabulary(self, field: Field, prefix: str) -> dict[str, int]:
        return dict(self._searcher.terms_with_prefix(field, prefix))

    def _best(self, match: Native, scoring: Sequence[Boost | Bonus], limit: int) -> list[tuple[int, float]]:
        clauses = [(Occur.Should, scorer) for clause in scoring if (scorer := self._scorer(clause))]
        query = Native.boolean_query([(Occur.Must, Native.const_score_query(match, 0)), *clauses])
        # Tantivy breaks ties by place in the index. Fetch past the last tie, to break them by id.
        fetched = limit + 20
        while len(hits := self._searcher.search(query, fetched, count=False).hits) == fetched:
            if hits[-1][0] < hits[limit - 1][0]:
                break
            fetched *= 16
        ids = self._searcher.fast_field_values("id", [address for _, address in hits])
        ordered = sorted(zip((-score for score, _ in hits), ids, strict=True))
        return [(int(page_id or 0), -score) for score, page_id in ordered[:limit]]

    def _scorer(self, clause: Boost | Bonus) -> Native | None:
        if isinstance(clause, Bonus):
            return Native.const_score_query(_translate(clause.query), clause.weight)
        query = clause.query
        frequencies = self.frequencies(query.field, query.terms if isinstance(query, Phrase) else [query.text])
        if not all(frequencies):
            return None
        # The weight has an idf already, so Tantivy's own is divided out.
        own_weight = (K1 + 1) * sum(idf(frequency, self.size) for frequency in frequencies)
        return Native.boost_query(_translate(query, "freq"), clause.weight / own_weight)


def _translate(query: Query, detail: str = "basic") -> Native:
    match query:
        case Term(field, text):
            return Native.term_query(_SCHEMA, field, text, detail)
        case Phrase(field, terms):
            return Native.phrase_query(_SCHEMA, field, list(terms))
        case Or(parts):
            return Native.boolean_query([(Occur.Should, _translate(part)) for part in parts])
        case And(parts):
            wanted = [_translate(part) for part in parts if not isinstance(part, Not)] or [Native.all_query()]
            unwanted = [(Occur.MustNot, _translate(part.part)) for part in parts if isinstance(part, Not)]
            return Native.boolean_query([*((Occur.Must, part) for part in wanted), *unwanted])
        case Not():
            return _translate(And((query,)))
        case Prefix(field, text):
            return Native.regex_query(_SCHEMA, field, "".join(f"\\x{{{ord(letter):x}}}" for letter in text) + ".*")
        case Days(first, last):
            return Native.range_query(
                _SCHEMA, "recency", FieldType.Unsigned, first << ID_BITS, (last + 1 << ID_BITS) - 1
            )
        case Ids(ids):
            return Native.term_set_query(_SCHEMA, "id", ids)
