"""Gathering from the collection what a category is learned from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sqlalchemy import Connection

from classifier.convergence import EXAMPLE, NO, UNLABELED, YES
from classifier.features import FIRST_TOPIC_KEY, Keys, Mask, extract
from classifier.hashing import Indexes
from classifier.matrix import join
from preprocessor.urls import is_web
from store import samples
from store.examples import Example
from store.packing import key_of

# These bound a training's time and memory, whatever the size of the collection.
SAMPLE_PAGES = 15_000
SAMPLE_EXAMPLES = 3_000
MIN_PAGES = 10  # besides the examples; with fewer there is nothing to tell them from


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


def gather(connection: Connection, said: Sequence[Example]) -> Lesson | None:
    """None when there is too little to learn from."""
    labels = _labels_of(said)
    background = samples.draw(connection, SAMPLE_PAGES // 2, background=True)
    stored = samples.draw(connection, SAMPLE_PAGES - len(background), background=False)
    spoken_of = {each.original_id for each in said}
    unlabeled = [page_id for page_id in stored + background if page_id not in spoken_of]
    if EXAMPLE not in labels.values() or len(unlabeled) + list(labels.values()).count(NO) < MIN_PAGES:
        return None
    labels |= dict.fromkeys(unlabeled, UNLABELED)
    batches, ids, versions, addressed = [], [], [], []
    for pages in samples.tokenized(connection, labels):
        batches.append(extract(pages))
        ids += [page.id for page in pages]
        versions += [page.version for page in pages]
        addressed += [is_web(page.url) for page in pages]
    matrix, keys = join(batches, min_pages=3 if len(labels) > 1000 else 2)
    kinds = np.array([labels[page_id] for page_id in ids])
    # Files lack an address. Pages imported without one keep their path, which is as good as long as all are alike.
    files = np.isin(ids, [each.page_id or 0 for each in said if each.role == "example"])
    odd = files | (np.array(addressed) != (np.mean(np.array(addressed)[kinds != EXAMPLE]) >= 0.5))
    return Lesson(
        matrix,
        keys,
        kinds,
        np.array(ids),
        np.array(versions),
        np.array([site for batch in batches for site in batch.sites], object),
        np.concatenate([batch.stem_counts() for batch in batches]),
        np.isin(ids, background),
        bool(odd[kinds == EXAMPLE].mean() < 0.2),
    )


def _labels_of(said: Sequence[Example]) -> dict[int, int]:
    """One label for each distinct page, in an order that does not depend on when the pages arrived."""
    held = sorted((each for each in said if each.page_id), key=lambda each: (not each.answer, key_of(each.url)))
    distinct: dict[int | None, Example] = {}
    for each in held:
        distinct.setdefault(each.original_id, each)
    chosen = list(distinct.values())
    chosen = [each for each in chosen if each.answer][:SAMPLE_EXAMPLES] + [each for each in chosen if not each.answer][
        :SAMPLE_EXAMPLES
    ]
    labels = {each.page_id: (YES if each.answer else EXAMPLE) if each.wanted else NO for each in chosen if each.page_id}
    if EXAMPLE not in labels.values():  # every example was taken back or answered, so the answers must stand in
        labels = {page_id: EXAMPLE if label == YES else label for page_id, label in labels.items()}
    return labels
