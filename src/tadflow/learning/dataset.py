"""Measurements, arranged for learning: a row for each sample, and a column for each target."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from rdkit import Chem

from tadflow.data.measurements import DYES
from tadflow.features.graphs import Flags, Integers
from tadflow.features.samples import ENVIRONMENT_COLUMNS, Molecules, Samples, rows_of

ORIGIN_COLUMNS = ["structure", "molecule", "group", "source"]
BOUND_SIGNS = {"<": -1.0, "": 0.0, ">": 1.0}


@dataclass(frozen=True)
class Dataset:
    """A sample is one molecule, in one environment, from one paper. Its repeats are merged."""

    samples: Samples
    origins: pd.DataFrame  # ORIGIN_COLUMNS
    values: pd.DataFrame  # in the targets' units; NaN where unknown
    weights: pd.DataFrame  # 0 where unknown, or not to be trained on
    bounds: pd.DataFrame  # 1 where the truth lies above the value, -1 below, else 0
    scored: pd.DataFrame  # the values that count in a test; NaN elsewhere

    @classmethod
    def of(
        cls, measurements: pd.DataFrame, records: Mapping[str, Mapping[str, Any]] | None = None
    ) -> Dataset:
        """`records` has any quantum chemistry, by stage and then by structure."""
        keys = ORIGIN_COLUMNS + ENVIRONMENT_COLUMNS
        table = measurements.assign(
            sample=measurements.groupby(keys, dropna=False).ngroup(),
            bound=measurements["bound"].map(BOUND_SIGNS),
            value=measurements["value"].where(measurements["weight"] > 0),
            weight=measurements["weight"].where(measurements["weight"] > 0),
            scored=measurements["value"].where(measurements["scored"]),
        )
        rows = table.drop_duplicates("sample").sort_values("sample").reset_index(drop=True)
        merged = table.groupby(["sample", "target"])[["value", "weight", "bound", "scored"]]
        wide = merged.median().unstack().reset_index(drop=True).rename_axis(columns=[None, None])

        index, structures = pd.factorize(rows["structure"])
        molecules = Molecules(
            [Chem.MolFromSmiles(structure) for structure in structures],
            {stage: list(map(known.get, structures)) for stage, known in (records or {}).items()},
        )
        return cls(
            Samples(molecules, index, rows[ENVIRONMENT_COLUMNS]),
            rows[ORIGIN_COLUMNS],
            wide["value"],
            wide["weight"].fillna(0),
            np.trunc(wide["bound"].fillna(0)),
            wide["scored"],
        )

    def __len__(self) -> int:
        return len(self.samples)

    @property
    def targets(self) -> list[str]:
        """Those with a label to train on."""
        return [name for name in self.weights if self.weights[name].any()]

    @property
    def is_dye(self) -> Flags:
        return (self.origins["source"] == DYES).to_numpy()

    @property
    def papers(self) -> Integers:
        """A number for each sample's paper; without one, for its molecule."""
        return pd.factorize(papers_of(self.origins))[0]

    def emitters(self) -> Dataset:
        """The labelled samples, without the ordinary dyes."""
        return self.take(np.flatnonzero(~self.is_dye & self.weights.any(axis=1)))

    def distinct(self) -> Samples:
        """The first sample of each molecule."""
        return self.samples.distinct()[0]

    def balanced_weights(self) -> pd.DataFrame:
        """Weights by which a molecule measured in n environments counts √n times, not n."""
        repeats = (self.weights > 0).groupby(self.samples.index).transform("sum")
        return self.weights / np.sqrt(repeats.clip(lower=1))

    def take(self, rows: Integers) -> Dataset:
        tables = self.origins, self.values, self.weights, self.bounds, self.scored
        return Dataset(self.samples.take(rows), *(rows_of(table, rows) for table in tables))

    def compacted(self) -> Dataset:
        """Without the molecules that no sample uses, so that no block is computed for those."""
        used, index = np.unique(self.samples.index, return_inverse=True)
        every = self.samples.molecules
        records = {stage: [found[at] for at in used] for stage, found in every.records.items()}
        molecules = Molecules([every.mols[at] for at in used], records)
        return replace(self, samples=replace(self.samples, molecules=molecules, index=index))

    def labelled(self, targets: Sequence[str]) -> Dataset:
        """The samples that can teach any of these targets."""
        return self.take(np.flatnonzero(self.weights.filter(targets).any(axis=1)))

    def after(self, earlier: pd.DataFrame) -> Dataset:
        return replace(self, samples=self.samples.after(earlier))


def papers_of(origins: pd.DataFrame) -> pd.Series:
    """Each row's group. A row without one goes with its molecule."""
    return origins["group"].where(origins["group"] != "", origins["molecule"])
