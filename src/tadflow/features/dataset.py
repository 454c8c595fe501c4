"""The features of many molecules, stacked, and their measurements."""

from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from rdkit import Chem
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from tadflow import storage
from tadflow.config import MEDIA
from tadflow.features.descriptors import describe, morgan_counts
from tadflow.features.records import Tensors


@dataclass(frozen=True)
class Features:
    """Each array has a row for each molecule."""

    tensors: dict[str, NDArray]
    descriptors: pd.DataFrame  # indexed by structure
    morgan_counts: NDArray

    @classmethod
    def of(cls, molecules: list[tuple]) -> "Features":
        """From each molecule's structure, `Tensors` and `ExcitedStates`."""
        structures, tensors, excited = zip(*molecules, strict=True)
        mols = [Chem.MolFromSmiles(structure) for structure in structures]
        return cls(
            {name: np.stack([vars(one)[name] for one in tensors]) for name in vars(tensors[0])},
            pd.DataFrame(map(describe, mols, excited), index=list(structures)),
            np.array([morgan_counts(mol) for mol in mols]),
        )

    def __len__(self) -> int:
        return len(self.morgan_counts)

    def __getitem__(self, rows: NDArray) -> "Features":
        tensors = {name: array[rows] for name, array in self.tensors.items()}
        return Features(tensors, self.descriptors.iloc[rows], self.morgan_counts[rows])


@dataclass(frozen=True)
class Dataset:
    features: Features
    plqy_percent: NDArray  # molecule, medium: the median measurement, or NaN
    groups: NDArray  # molecules that share a paper, even through a third molecule, share a number

    @classmethod
    def of(cls, features: Features, labels: pd.DataFrame) -> "Dataset":
        """`labels` has a row for each measurement: structure, plqy_percent, medium and group."""
        structures = features.descriptors.index
        labels = labels[labels["structure"].isin(structures)]
        medians = labels.pivot_table("plqy_percent", "structure", "medium", "median")
        plqy = medians.reindex(index=structures, columns=list(MEDIA)).to_numpy()

        cited = (
            labels.assign(group=labels["group"].str.split("|"))
            .explode("group")
            .query("group != ''")
        )
        papers, names = pd.factorize(cited["group"])
        links = sparse.coo_array(
            (np.ones(len(cited)), (structures.get_indexer(cited["structure"]), papers)),
            shape=(len(structures), len(names)),
        )
        return cls(features, plqy, connected_components(links @ links.T)[1])

    @classmethod
    def load(cls, path: Path) -> "Dataset":
        stored = storage.load(path)
        tensors = {field.name: stored[field.name] for field in fields(Tensors)}
        features = Features(tensors, pd.DataFrame(**stored["descriptors"]), stored["morgan_counts"])
        return cls(features, stored["plqy_percent"], stored["groups"])

    def save(self, path: Path) -> None:
        whole = {
            "descriptors": self.features.descriptors.to_dict("split"),
            "morgan_counts": self.features.morgan_counts,
            "plqy_percent": self.plqy_percent,
            "groups": self.groups,
        }
        storage.save(path, self.features.tensors | whole)

    def __len__(self) -> int:
        return len(self.groups)

    def __getitem__(self, rows: NDArray) -> "Dataset":
        return Dataset(self.features[rows], self.plqy_percent[rows], self.groups[rows])

    @property
    def primary_medium(self) -> NDArray:
        """Where each emitter is scored: in film if measured, else solution, else neat."""
        return np.isfinite(self.plqy_percent).argmax(axis=1)

    def primary(self, by_medium: NDArray) -> NDArray:
        return by_medium[np.arange(len(self)), self.primary_medium]
