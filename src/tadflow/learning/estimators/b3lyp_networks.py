"""Bu and Peng's three quantities from the structure alone, through the π-electron model."""

from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np
import pandas as pd

from tadflow.features.directed_bonds import Description
from tadflow.features.samples import Samples
from tadflow.learning.dataset import Dataset
from tadflow.learning.estimator import Estimator
from tadflow.learning.estimators.bond_ensemble import ANGLE, GAP, STRENGTH, BondEnsemble
from tadflow.learning.stored import stored

ANY_BOND_ANGLE = "_angle_of_any_bond_deg"


def method(data: Dataset, seed: int, any_bond_too: bool = False) -> list[Estimator]:
    return [replace(B3lypNetworks.fit(data, seed), any_bond_too=any_bond_too)]


@stored("b3lyp_networks")
@dataclass(frozen=True)
class B3lypNetworks:
    """The angle is the donor-acceptor bond's, and NaN unless that is an inter-ring bond."""

    ensemble: BondEnsemble
    descriptors: list[str]  # of the block `pi_electrons`
    # For a test against labels that do not name their bond: adds the column ANY_BOND_ANGLE.
    any_bond_too: bool = False

    blocks: ClassVar = ("pi_electrons", "fingerprints", "inter_ring_bonds", "donor_acceptor_bond")

    @classmethod
    def fit(cls, data: Dataset, seed: int) -> B3lypNetworks:
        """It learns those of the three that have labels."""
        data = data.labelled([GAP, STRENGTH, ANGLE])
        descriptors = list(data.samples["pi_electrons"])
        sides = _described(data.samples, descriptors)
        values = data.values.where(data.weights > 0).reindex(columns=[GAP, STRENGTH, ANGLE])
        values[ANGLE] = values[ANGLE].where(sides.bond_rows > 0)
        values = values.dropna(axis="columns", how="all")
        return cls(BondEnsemble.fit(sides, values, data.weights, seed), descriptors)

    def predict(self, samples: Samples) -> pd.DataFrame:
        """Once for each molecule, since the environment plays no part."""
        distinct, places = samples.distinct()
        sides = _described(distinct, self.descriptors)
        bonds = distinct["donor_acceptor_bond"]["inter_ring_bond"].to_numpy()
        table = self.ensemble.predict(sides, bonds)
        if self.any_bond_too and ANGLE in table:
            table[ANY_BOND_ANGLE] = self.ensemble.predict(sides)[ANGLE]
        return table.iloc[places].reset_index(drop=True)


def _described(samples: Samples, descriptors: list[str]) -> Description:
    bonds, counts = samples["inter_ring_bonds"], samples.molecules["fingerprints"]
    return Description(
        samples["pi_electrons"][descriptors].to_numpy(np.float32),
        (counts["radius_0"] + counts["radius_1"] + counts["radius_2"])[samples.index],
        bonds.sides,
        bonds.side_counts,
        2 * bonds.bond_count,
    )
