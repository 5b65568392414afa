"""Importing pages from files. Nothing is fetched."""

import os
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from urllib.parse import quote

from operations import jobs, runs
from operations.collection import Collection
from preprocessor.errors import InvalidInput, NotFound, ScenthoundError, Unreadable
from preprocessor.page import Source
from preprocessor.urls import is_web, typed_url
from store import pages
from store.packing import FOLDER_HEADER, PackedPage, key_of

BATCH_PAGES = 200
BATCH_SECONDS = 0.5
LISTED_FAULTS = 20


@dataclass
class Tally:
    done: int = 0  # records read
    stored: int = 0
    unchanged: int = 0
    left_out: int = 0  # noindex, forgotten, or only a redirect
    unreadable: int = 0
    faults: list[str] = field(default_factory=list)  # the first few reasons


def import_request(
    collection: Collection, paths: Sequence[Path], base_url: str | None = None, background: bool = False
) -> jobs.Request:
    for path in paths:
        if not path.exists():
            raise NotFound(f"{path}: no such file or folder")
    spec = {
        "paths": [str(path.absolute()) for path in paths],
        "base_url": base_url and typed_url(base_url),
        "background": background,
    }
    return jobs.Request("import", repr(spec), f"import {', '.join(path.name for path in paths)[:100]}", spec)


def run_import(run: runs.Run) -> None:
    """A second run reads the files from their start, since they may have changed; saving a page twice is harmless."""
    from crawler.files import read_path
    from crawler.intake import Intake
    from crawler.parser_pool import ParserPool
    from operations.settling import settle

    collection, spec = run.collection, run.spec
    intake = Intake(collection.database, collection.settings, "background" if spec["background"] else "page")
    tally = Tally()
    broken: list[str] = []
    claimed: dict[str, str] = {}

    def records() -> Iterator[Source | Unreadable]:
        for path in spec["paths"]:
            try:
                for item in read_path(Path(path), spec["base_url"]):
                    is_file = isinstance(item, Source) and not is_web(item.url) and FOLDER_HEADER not in item.headers
                    yield (
                        _place(collection, item, Path(path), claimed) if isinstance(item, Source) and is_file else item
                    )
            except ScenthoundError as error:
                broken.append(str(error))

    with ParserPool() as pool:
        for batch in _timed_batches(pool.parse_all(records())):
            run.check()
            faults = [str(item) for item in batch if isinstance(item, Unreadable)]
            parsed = [item for item in batch if isinstance(item, PackedPage)]
            judged = intake.judge([packed for packed in parsed if not (packed.page.noindex or packed.page.redirect)])
            with run.write() as connection:
                saved = [page for page in intake.save(connection, judged) if page]
                tally.done += len(batch)
                tally.stored += sum(page.changed for page in saved)
                tally.unchanged += sum(not page.changed for page in saved)
                tally.left_out += len(parsed) - len(saved)
                tally.unreadable += len(faults)
                tally.faults = (tally.faults + faults)[:LISTED_FAULTS]
                run.report(connection, note="reading", **asdict(tally))
    settle(run)
    if broken:
        kept = f". The {tally.stored + tally.unchanged:,} pages that could be read are stored" * bool(tally.done)
        raise InvalidInput("; ".join(broken) + kept)
    if tally.done == tally.unreadable:
        raise InvalidInput(f"No page could be read: {tally.faults[0]}" if tally.faults else "There is no page in it")


def _place(collection: Collection, source: Source, path: Path, claimed: dict[str, str]) -> Source:
    """A file goes by its path in its folder, with folder names in front if another folder's file has that path."""
    folder = path.resolve() if path.is_dir() else path.resolve().parent
    mark, url = f"{key_of(os.fsencode(folder)):x}", source.url
    with collection.database.read() as connection:
        for name in reversed(folder.parts[1:]):
            digest, headers = pages.provenance(connection, url) or (None, {})
            is_free = digest in (None, key_of(source.body)) or headers.get(FOLDER_HEADER) == mark
            if is_free and claimed.setdefault(url, mark) == mark:
                break
            url = f"{quote(os.fsencode(name))}/{url}"
    return replace(source, url=url, headers=source.headers | {FOLDER_HEADER: mark})


def _timed_batches(items: Iterable[PackedPage | Unreadable]) -> Iterator[list[PackedPage | Unreadable]]:
    batch = []
    deadline = time.monotonic() + BATCH_SECONDS
    for item in items:
        batch.append(item)
        if len(batch) == BATCH_PAGES or time.monotonic() > deadline:
            yield batch
            batch, deadline = [], time.monotonic() + BATCH_SECONDS
    yield batch
