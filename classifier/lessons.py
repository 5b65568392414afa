"""Gathering from the collection what a category is learned from."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from classifier.features import FIRST_TOPIC_KEY, Features, Keys, Mask, extract
from classifier.hashing import Indexes
from classifier.labels import EXAMPLE, NO, UNLABELED, YES
from classifier.matrix import join
from classifier.threads import in_parallel
from store import samples
from store.database import Database, batches
from store.examples import Example
from store.packing import key_of

# These bound a training's time and memory, whatever the size of the collection.
SAMPLE_PAGES = 15_000
SAMPLE_EXAMPLES = 3_000
MIN_PAGES = 10  # besides the examples; with fewer there is nothing to tell them from
_BATCH_PAGES = 250  # their words fit the processor's cache


@dataclass(frozen=True, slots=True)
class Lesson:
    """Each list and array has an item for each row of the matrix."""

    matrix: csr_array
    keys: Keys  # of the columns
    labels: NDArray[np.int_]
    ids: Indexes
    versions: Indexes
    sites: NDArray[np.object_]
    stem_counts: Indexes
    background: Mask
    has_addresses: bool  # False if the examples would stand out by having an address, or none

    def stems(self) -> csr_array:
        """The columns of the topic view."""
        return self.matrix[:, int(np.searchsorted(self.keys, FIRST_TOPIC_KEY)) :]

    def take(self, rows: Indexes) -> "Lesson":
        names = ("matrix", "labels", "ids", "versions", "sites", "stem_counts", "background")
        return replace(self, **{name: getattr(self, name)[rows] for name in names})


class Batch(NamedTuple):
    ids: list[int]
    versions: list[int]
    features: Features


def gather(database: Database, said: Sequence[Example]) -> Lesson | None:
    """None when there is too little to learn from."""
    labels = _labels_of(said)
    with database.read() as connection:
        background = samples.draw(connection, SAMPLE_PAGES // 2, background=True)
        stored = samples.draw(connection, SAMPLE_PAGES - len(background), background=False)
    spoken_of = {each.original_id for each in said}
    unlabeled = [page_id for page_id in stored + background if page_id not in spoken_of]
    if EXAMPLE not in labels.values() or len(unlabeled) + list(labels.values()).count(NO) < MIN_PAGES:
        return None
    lesson = read_lesson(database, labels | dict.fromkeys(unlabeled, UNLABELED))
    # Files lack an address. Pages imported without one keep their path, which is as good as long as all are alike.
    files = np.isin(lesson.ids, [each.page_id or 0 for each in said if each.role == "example"])
    examples, addressed = lesson.labels == EXAMPLE, lesson.sites != ""
    odd = files | (addressed != (addressed[~examples].mean() >= 0.5))
    return replace(lesson, background=np.isin(lesson.ids, background), has_addresses=bool(odd[examples].mean() < 0.2))


def read_lesson(database: Database, labels: Mapping[int, int]) -> Lesson:
    """From a label for each page's id."""
    read = read_features(database, labels)
    ids = [page_id for batch in read for page_id in batch.ids]
    return Lesson(
        *join([batch.features for batch in read], min_pages=3 if len(labels) > 1000 else 2),
        np.array([labels[page_id] for page_id in ids]),
        np.array(ids),
        np.concatenate([batch.versions for batch in read]),
        np.array([site for batch in read for site in batch.features.sites], object),
        np.concatenate([batch.features.stem_counts() for batch in read]),
        background=np.zeros(len(ids), bool),
        has_addresses=True,
    )


def read_features(database: Database, ids: Iterable[int]) -> list[Batch]:
    """Of those pages that are still held, in the order given."""

    def read(some: list[int]) -> Batch:
        with database.read() as connection:
            pages = samples.tokenized(connection, some)
        return Batch([page.id for page in pages], [page.version for page in pages], extract(pages))

    return [batch for batch in in_parallel(read, batches(ids, _BATCH_PAGES)) if batch.ids]


def _labels_of(said: Sequence[Example]) -> dict[int, int]:
    """One label for each distinct page, in an order that does not depend on when the pages arrived."""
    held = sorted((each for each in said if each.page_id), key=lambda each: (not each.answer, key_of(each.url)))
    distinct: dict[int | None, Example] = {}
    for each in held:
        distinct.setdefault(each.original_id, each)
    answers = [each for each in distinct.values() if each.answer]
    given = [each for each in distinct.values() if not each.answer]
    chosen = answers[:SAMPLE_EXAMPLES] + given[:SAMPLE_EXAMPLES]
    labels = {each.page_id: (YES if each.answer else EXAMPLE) if each.wanted else NO for each in chosen if each.page_id}
    if EXAMPLE not in labels.values():  # every example was taken back or answered, so the answers must stand in
        labels = {page_id: EXAMPLE if label == YES else label for page_id, label in labels.items()}
    return labels
