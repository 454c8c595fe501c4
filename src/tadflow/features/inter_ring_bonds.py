"""Each single bond between two ring systems, described from both of its sides."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from tadflow.features.fingerprints import tally
from tadflow.features.graphs import Floats, Integers
from tadflow.features.pi_solution import without_rows
from tadflow.features.samples import Molecules


@dataclass(frozen=True)
class InterRingBonds:
    """`[rows]` picks molecules. Sides are grouped by molecule; 2i and 2i + 1 share a bond."""

    sides: Floats  # side, feature: see `ppp.sides.Sides.describe`
    side_counts: sparse.csr_array  # side, environment near the bond
    bond_count: Integers  # by molecule

    def __len__(self) -> int:
        return len(self.bond_count)

    def __getitem__(self, molecules: Integers) -> InterRingBonds:
        rows = spans(2 * self.bond_count, molecules)
        return InterRingBonds(self.sides[rows], self.side_counts[rows], self.bond_count[molecules])


def spans(lengths: Integers, chosen: Integers) -> Integers:
    """The rows of the chosen groups, where the groups lie in order and have these lengths."""
    stops, kept = np.cumsum(lengths)[chosen], lengths[chosen]
    return np.repeat(stops - np.cumsum(kept), kept) + np.arange(kept.sum())


def compute(molecules: Molecules) -> InterRingBonds:
    if not len(molecules):
        return without_rows("inter_ring_bonds")
    solution = molecules["pi_solution"]
    side_count = np.array([len(sides) for sides in solution["sides"]])
    side, codes = np.hstack(list(solution["side_environments"]))
    found = [each.shape[1] for each in solution["side_environments"]]
    rows = side.astype(int) + np.repeat(np.cumsum(side_count) - side_count, found)
    return InterRingBonds(
        np.vstack(list(solution["sides"])), tally(rows, codes, side_count.sum()), side_count // 2
    )
