"""How like the training molecules a molecule is, by its counts of atom environments."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from tadflow.features.graphs import Floats, Integers
from tadflow.learning.stored import stored

ROWS_AT_ONCE = 64  # keeps their similarities in the CPU's cache
COMMON_SHARE = 0.04  # of the molecules; from here on, a dense product is the quicker one


def vocabulary(counts: sparse.csr_array, least: int = 1) -> Integers:
    """The environments that occur in at least so many rows."""
    columns, rows = np.unique(counts.indices, return_counts=True)
    return columns[rows >= least]


def within(counts: sparse.csr_array, known: Integers) -> sparse.csr_array:
    """The columns `known`, in that order. SciPy's indexing would visit all four million."""
    places = pd.Index(known).get_indexer(counts.indices)
    kept = np.flatnonzero(places >= 0)
    starts = kept.searchsorted(counts.indptr)
    return sparse.csr_array(
        (counts.data[kept], places[kept], starts), (len(starts) - 1, len(known))
    )


@stored("neighbours")
@dataclass(frozen=True)
class Neighbours:
    """Tanimoto similarity on the counts' square roots, so that repeated groups weigh less."""

    environments: Integers
    counts: sparse.csr_array  # molecule, environment

    @classmethod
    def of(cls, counts: sparse.csr_array) -> Neighbours:
        known = vocabulary(counts)
        return cls(known, within(counts, known))

    def similarity(self, counts: sparse.csr_array) -> Floats:
        """From 0 to 1: row of `counts`, training molecule."""
        return np.vstack(list(self.similarity_in_parts(counts)))

    def nearest(self, counts: sparse.csr_array) -> Floats:
        """Each row's greatest similarity."""
        return np.concatenate([part.max(axis=1) for part in self.similarity_in_parts(counts)])

    def similarity_in_parts(self, counts: sparse.csr_array) -> Iterator[Floats]:
        """`similarity`, `ROWS_AT_ONCE` rows at a time."""
        common, rare, dense_roots, sparse_roots, totals = self._parts
        own_common, own_rare = (within(counts, known).sqrt() for known in (common, rare))
        own_totals = counts.sum(axis=1)[:, None]
        for start in range(0, len(own_totals), ROWS_AT_ONCE):
            rows = slice(start, start + ROWS_AT_ONCE)
            shared = own_common[rows].toarray() @ dense_roots
            shared += (own_rare[rows] @ sparse_roots).toarray()
            union = own_totals[rows] + totals
            union -= shared
            yield np.divide(shared, union, out=shared)

    @cached_property
    def _parts(self) -> tuple[Integers, Integers, Floats, sparse.csr_array, Floats]:
        roots = self.counts.sqrt().T.tocsr()
        is_common = np.diff(roots.indptr) > COMMON_SHARE * roots.shape[1]
        common, rare = self.environments[is_common], self.environments[~is_common]
        totals = self.counts.sum(axis=1) + np.float32(1e-6)
        return common, rare, roots[is_common].toarray(), roots[~is_common], totals
