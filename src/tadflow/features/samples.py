"""What estimators read: molecules in their environments, described by named blocks of features.

A block's name is stored in every model that reads it, so a block never changes its meaning: a
changed one gets a new name. A table may gain columns, since models pick theirs by name.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from importlib import import_module
from types import ModuleType
from typing import Any

import numpy as np
import pandas as pd
from rdkit import Chem

from tadflow.features.graphs import Flags, Integers

ENVIRONMENT_COLUMNS = ["phase", "host", "doping_wt_percent", "condition"]


def block_module(name: str) -> ModuleType:
    """A block is the function `compute(molecules)` of the module `tadflow.features.NAME`.

    It returns a row for each molecule: a DataFrame, anything that takes `[rows]` as arrays do, or a
    dict of these. The module's `STAGES`, if any, name the quantum chemistry that it needs.
    """
    return import_module(f"tadflow.features.{name}")


class Molecules:
    """Distinct molecules. Each block is computed for all of them, when first asked for."""

    def __init__(
        self, mols: Sequence[Chem.Mol], records: Mapping[str, Sequence[Any]] | None = None
    ) -> None:
        """`records` has, by stage, each molecule's record, or None where that stage failed."""
        self.mols, self.records = mols, records or {}
        self._blocks: dict[str, Any] = {}

    def __len__(self) -> int:
        return len(self.mols)

    def __getitem__(self, name: str) -> Any:
        if name not in self._blocks:
            self._blocks[name] = block_module(name).compute(self)
        return self._blocks[name]

    @cached_property
    def structures(self) -> list[str]:
        return [Chem.MolToSmiles(mol) for mol in self.mols]

    def have(self, block: str) -> Flags:
        """Which molecules have the chemistry that the block needs."""
        found = np.ones(len(self), dtype=bool)
        for stage in getattr(block_module(block), "STAGES", ()):
            found &= [record is not None for record in self.records.get(stage, [None])]
        return found


@dataclass(frozen=True)
class Samples:
    """A row for each molecule in an environment. `samples[name]` is a block, in those rows."""

    molecules: Molecules
    index: Integers  # each sample's place in `molecules`
    environments: pd.DataFrame  # ENVIRONMENT_COLUMNS
    earlier: pd.DataFrame = field(default_factory=pd.DataFrame)  # from a model's earlier steps

    @classmethod
    def of(
        cls,
        mols: Sequence[Chem.Mol],
        environments: pd.DataFrame | None = None,
        records: Mapping[str, Sequence[Any]] | None = None,
    ) -> Samples:
        """One sample for each molecule; in a doped film, unless `environments` says otherwise."""
        if environments is None:
            film = dict(zip(ENVIRONMENT_COLUMNS, ("film", "", np.nan, ""), strict=True))
            environments = pd.DataFrame(film, range(len(mols)))
        environments = environments[ENVIRONMENT_COLUMNS].reset_index(drop=True)
        return cls(Molecules(mols, records), np.arange(len(mols)), environments)

    def __len__(self) -> int:
        return len(self.index)

    def __getitem__(self, name: str) -> Any:
        return rows_of(self.molecules[name], self.index)

    def take(self, rows: Integers) -> Samples:
        earlier = rows_of(self.earlier, rows) if len(self.earlier) else self.earlier
        return Samples(self.molecules, self.index[rows], rows_of(self.environments, rows), earlier)

    def distinct(self) -> tuple[Samples, Integers]:
        """The first sample of each molecule, and each sample's place among those."""
        _, firsts, places = np.unique(self.index, return_index=True, return_inverse=True)
        return self.take(firsts), places

    def after(self, earlier: pd.DataFrame) -> Samples:
        return replace(self, earlier=earlier)


def rows_of(block: Any, rows: Integers) -> Any:
    if isinstance(block, pd.DataFrame):
        return block.iloc[rows].reset_index(drop=True)
    if isinstance(block, dict):
        return {name: rows_of(part, rows) for name, part in block.items()}
    return block[rows]
