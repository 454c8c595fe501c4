"""Molecules and their directed bonds as the inputs of `learning.networks.bonds`.

A directed bond is an inter-ring bond seen from one of its two atoms.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from tadflow.features.graphs import Floats, Integers
from tadflow.features.inter_ring_bonds import spans
from tadflow.learning.similarity import vocabulary, within
from tadflow.learning.stored import stored

FEWEST_OCCURRENCES = 20  # a rarer atom environment would only memorise its molecules
CLIP_DEVIATIONS = 4


@dataclass(frozen=True)
class Description:
    """Descriptors, and sparse counts of atom environments, of molecules and of their bonds."""

    molecule: Floats
    molecule_counts: sparse.csr_array
    bond: Floats  # grouped by molecule
    bond_counts: sparse.csr_array
    bond_rows: Integers  # how many rows of those two each molecule has

    def __getitem__(self, molecules: Integers) -> Description:
        rows = spans(self.bond_rows, molecules)
        return Description(
            self.molecule[molecules],
            self.molecule_counts[molecules],
            self.bond[rows],
            self.bond_counts[rows],
            self.bond_rows[molecules],
        )

    def with_only(self, bonds: Integers) -> Description:
        """Each molecule with both directions of one bond, by its place; -1 keeps its first row."""
        kept = np.where(bonds < 0, 1, 2)
        firsts = np.cumsum(self.bond_rows) - self.bond_rows + 2 * bonds.clip(0)
        rows = (firsts[:, None] + [0, 1])[np.arange(2) < kept[:, None]]
        return replace(
            self, bond=self.bond[rows], bond_counts=self.bond_counts[rows], bond_rows=kept
        )

    def inputs(self) -> dict[str, Floats | Integers | sparse.csr_array]:
        arrays = dict(vars(self))
        return arrays | {"owner": np.repeat(np.arange(len(self.molecule)), arrays.pop("bond_rows"))}


@stored("bond_encoder")
@dataclass(frozen=True)
class Encoder:
    """Scales and vocabularies, from the training rows."""

    molecule_scale: Floats  # mean and deviation
    molecule_vocabulary: Integers
    side_scale: Floats
    side_vocabulary: Integers

    @classmethod
    def fit(cls, sides: Description) -> Encoder:
        return cls(
            _scale(sides.molecule),
            _vocabulary(sides.molecule_counts),
            _scale(sides.bond),
            _vocabulary(sides.bond_counts),
        )

    def encode(self, sides: Description) -> Description:
        """From the two sides of each bond, in rows 2i and 2i + 1, to its two directions.

        A direction has the near side's columns, then the far side's. A molecule without an
        inter-ring bond gets one blank row.
        """
        values = np.pad(_standardised(sides.bond, self.side_scale), ((0, 2), (0, 0)))
        counts = within(sides.bond_counts, self.side_vocabulary).sqrt()
        counts.resize(len(values), counts.shape[1])
        rows = np.maximum(sides.bond_rows, 1)
        near = np.full(rows.sum(), len(sides.bond))  # the blank pair of rows just added
        near[np.repeat(sides.bond_rows > 0, rows)] = np.arange(len(sides.bond))
        far = near ^ 1
        return Description(
            _standardised(sides.molecule, self.molecule_scale),
            within(sides.molecule_counts, self.molecule_vocabulary).sqrt(),
            np.hstack([values[near], values[far]]),
            sparse.hstack([counts[near], counts[far]], format="csr"),
            rows,
        )


def _vocabulary(counts: sparse.csr_array) -> Integers:
    # Few molecules may leave no column, and a layer needs one.
    return np.union1d(vocabulary(counts, FEWEST_OCCURRENCES), [0])


def _scale(values: Floats) -> Floats:
    if not len(values):
        values = np.zeros((1, values.shape[1]), dtype=np.float32)
    deviation = values.std(axis=0)
    # A column that never varied has taught nothing, so it is silenced.
    return np.stack([values.mean(axis=0), np.where(deviation > 1e-4, deviation, np.inf)])


def _standardised(values: Floats, scale: Floats) -> Floats:
    # Halved, to weigh about as much as the counts beside them.
    return 0.5 * np.clip((values - scale[0]) / scale[1], -CLIP_DEVIATIONS, CLIP_DEVIATIONS)
