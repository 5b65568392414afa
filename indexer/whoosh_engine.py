"""The default engine: a Whoosh index, written through the array codec."""

import shutil
import warnings
import zlib
from collections.abc import Callable, Collection, Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from indexer.engine import FIELDS, ID_BITS, TEXT_FIELDS, Document
from indexer.settings import IndexSettings
from store.database import batches

with warnings.catch_warnings(action="ignore"):  # Python warns about Whoosh's old syntax when it first compiles it
    from whoosh import fields, formats, index, writing

    from indexer.whoosh_codec import MAX_SEGMENT_DOCUMENTS, ArrayCodec, Occurrences, keep_documents, occurrences_in
    from indexer.whoosh_search import WhooshSnapshot
    from indexer.whoosh_segments import COLUMN, COLUMNS, Extent, SegmentFiles, choose_merge, live_documents

_ALL_FIELDS = sorted((*FIELDS, "group", "site"))


class WhooshEngine:
    def __init__(self, folder: Path, _settings: IndexSettings) -> None:
        self._folder = folder
        self._open: dict[str, SegmentFiles] = {}

    def create(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)
        self._folder.mkdir(parents=True)
        schema = fields.Schema(**{name: fields.FieldType(formats.Positions(), None) for name in _ALL_FIELDS})
        index.create_in(str(self._folder), schema)

    def write(self, removed: Collection[int], added: Iterable[Document], version: int = 0) -> None:
        whoosh_index = index.open_dir(str(self._folder))
        segments = whoosh_index._segments()
        for segment, files in zip(segments, self._files(whoosh_index, segments), strict=True):
            ids = files.columns["recency"] & (1 << ID_BITS) - 1
            for number in np.flatnonzero(np.isin(ids, list(removed))).tolist():
                segment.delete_document(number)
        segments = [segment for segment in segments if segment.doc_count()]
        segments += [_write_documents(whoosh_index, batch) for batch in batches(added, MAX_SEGMENT_DOCUMENTS)]
        while chosen := choose_merge([Extent(s.doc_count(), s.deleted_count(), s.terms) for s in segments]):
            merged = _write_merged(whoosh_index, [segments[position] for position in chosen])
            segments = [segment for position, segment in enumerate(segments) if position not in chosen] + [merged]
        _new_writer(whoosh_index).commit(mergetype=lambda *_: segments)

    def snapshot(self) -> WhooshSnapshot:
        whoosh_index = index.open_dir(str(self._folder))
        segments = whoosh_index._segments()
        return WhooshSnapshot(self._files(whoosh_index, segments), [live_documents(segment) for segment in segments])

    def is_sound(self) -> bool:
        try:
            whoosh_index = index.open_dir(str(self._folder))
            return all(_checksum(whoosh_index, segment) == segment.checksum for segment in whoosh_index._segments())
        except Exception:  # a damaged table of contents is a damaged pickle, which can raise anything
            return False

    def _files(self, whoosh_index: Any, segments: list[Any]) -> list[SegmentFiles]:
        known = self._open
        self._open = current = {s.segid: known.get(s.segid) or SegmentFiles(whoosh_index.storage, s) for s in segments}
        return list(current.values())


def _write_documents(whoosh_index: Any, documents: Sequence[Document]) -> Any:
    def parts(field: Any) -> list[tuple[Occurrences, int]]:
        texts = [each.terms[field] if field in FIELDS else [getattr(each, field)] for each in documents]
        return [(occurrences_in(texts), 0)]

    rows = [(each.recency, *(len(each.terms[field]) for field in TEXT_FIELDS)) for each in documents]
    return _write_segment(whoosh_index, np.array(rows), parts)


def _write_merged(whoosh_index: Any, segments: list[Any]) -> Any:
    sources = [(SegmentFiles(whoosh_index.storage, segment), live_documents(segment)) for segment in segments]
    firsts = np.cumsum([0, *(live.sum() for _, live in sources)]).tolist()
    if any(_checksum(whoosh_index, segment) != segment.checksum for segment in segments):
        raise OSError("A segment does not match its checksum")  # merging would give the damage a new, valid one

    def parts(field: str) -> list[tuple[Occurrences, int]]:
        return list(zip((keep_documents(f.occurrences(field), live) for f, live in sources), firsts, strict=False))

    rows = [np.column_stack([files.columns[name] for name in COLUMNS])[live] for files, live in sources]
    return _write_segment(whoosh_index, np.concatenate(rows), parts)


def _write_segment(
    whoosh_index: Any, rows: NDArray[np.int64], parts: Callable[[str], list[tuple[Occurrences, int]]]
) -> Any:
    """Write a segment's files, one field at a time. It is no part of the index until a commit names it."""
    writer = _new_writer(whoosh_index)
    for number, row in enumerate(rows.tolist()):
        writer.perdocwriter.start_doc(number)
        for name, value in zip(COLUMNS, row, strict=True):
            writer.perdocwriter.add_column_value(name, COLUMN, value)
        writer.perdocwriter.finish_doc()
    for field in _ALL_FIELDS:
        writer.fieldwriter.add_field(field, writer.schema[field], parts(field))
    writer.docnum = len(rows)
    writer.cancel()  # closes the files
    segment = writer.get_segment()
    segment.terms = int(rows[:, 1:].sum())
    segment.checksum = _checksum(whoosh_index, segment)
    return segment


def _new_writer(whoosh_index: Any) -> Any:
    # The caller holds a lock already, and a compound file would be read into memory whole.
    return writing.SegmentWriter(whoosh_index, codec=ArrayCodec(), compound=False, _lk=False)


def _checksum(whoosh_index: Any, segment: Any) -> int:
    checksum = 0
    for name in sorted(segment.list_files(whoosh_index.storage)):
        checksum = zlib.crc32(Path(whoosh_index.storage.folder, name).read_bytes(), checksum)
    return checksum
