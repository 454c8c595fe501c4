"""Whether the training set covers a molecule."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from rdkit import Chem

from tadflow.features.dataset import Dataset, Features
from tadflow.models.gaussian_process import tanimoto

UNUSUAL_SHARE = 0.05
SIZE_MARGIN = 1.1


@dataclass(frozen=True)
class Domain:
    morgan_counts: NDArray
    least_similarity: float
    heavy_atom_range: list[float]
    elements: list[int]

    @classmethod
    def fit(cls, data: Dataset) -> "Domain":
        """As close to the training set as 95% of its molecules are to those of other papers."""
        counts = data.features.morgan_counts
        nearest = (tanimoto(counts, counts) * (data.groups[:, None] != data.groups)).max(axis=1)
        atoms = _heavy_atoms(data.features)
        sizes = [len(numbers) for numbers in atoms]
        return cls(
            counts,
            float(np.quantile(nearest, UNUSUAL_SHARE)),
            [min(sizes) / SIZE_MARGIN, max(sizes) * SIZE_MARGIN],
            sorted(set().union(*atoms)),
        )

    def covers(self, features: Features) -> NDArray:
        smallest, largest = self.heavy_atom_range
        familiar = [
            smallest <= len(numbers) <= largest and set(numbers) <= set(self.elements)
            for numbers in _heavy_atoms(features)
        ]
        nearest = tanimoto(features.morgan_counts, self.morgan_counts).max(axis=1)
        return (nearest >= self.least_similarity) & familiar


def _heavy_atoms(features: Features) -> list[list[int]]:
    return [
        [
            atom.GetAtomicNum()
            for atom in Chem.MolFromSmiles(s).GetAtoms()
            if atom.GetAtomicNum() > 1
        ]
        for s in features.descriptors.index
    ]
