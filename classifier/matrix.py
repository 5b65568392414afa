"""The features of many pages as one matrix."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csc_array, csr_array, vstack

from classifier.features import Features, Keys
from classifier.hashing import Indexes
from classifier.threads import in_parallel


def join(batches: Sequence[Features], min_pages: int) -> tuple[csr_array, Keys]:
    """A row for each page, and the key of each column. Features of fewer than `min_pages` pages are left out."""
    keys, columns = np.unique(np.concatenate([batch.keys for batch in batches]), return_inverse=True)
    common = np.bincount(columns, np.concatenate([np.diff(batch.starts) for batch in batches])) >= min_pages
    numbers = (np.cumsum(common) - 1).astype(np.int32)

    def rows_of(batch: Features, own: Indexes) -> csr_array:
        block = csc_array((batch.values, batch.rows, batch.starts.astype(np.int32)), (len(batch.sites), len(own)))
        block = block[:, common[own]].tocsr()
        renumbered = numbers[own[common[own]]][block.indices]
        return csr_array((block.data, renumbered, block.indptr), (len(batch.sites), int(common.sum())))

    ends = np.cumsum([len(batch.keys) for batch in batches])
    return vstack(in_parallel(rows_of, batches, np.split(columns, ends[:-1])), format="csr"), keys[common]
