"""An average of small networks over directed bonds, whichever descriptors they are given."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from tadflow.features.directed_bonds import Description, Encoder
from tadflow.features.graphs import Floats, Integers
from tadflow.learning.networks.runner import Network
from tadflow.learning.similarity import within
from tadflow.learning.stored import stored
from tadflow.targets import TARGETS

GAP, STRENGTH, ANGLE = "delta_est_b3lyp_ev", "oscillator_strength", "da_angle_deg"
NOVELTY = "_b3lyp_novelty"  # for the correction, which trusts the networks less as it rises
# The targets of each network. The angle does better on its own, and gains most from an average.
MEMBERS = ([GAP, STRENGTH], [ANGLE], [ANGLE])
# Chosen on one 85:15 split of Bu and Peng's molecules.
EPOCHS, FEWEST_STEPS = 30, 600
OPTIMISER: dict[str, Any] = {
    "learning_rate": 5e-3,
    "batch_size": 128,
    "weight_decay": 1.0,
    "beta_2": 0.99,
    "annealed": True,
    "huber_delta": 0.02,
}
DROPOUT = {"molecule_counts": 0.3, "bond_counts": 0.2}


@stored("bond_ensemble")
@dataclass(frozen=True)
class BondEnsemble:
    encoder: Encoder
    networks: list[Network]
    targets: list[list[str]]  # of each network
    scales: dict[str, list[float]]  # by target: mean, deviation and least value
    environments: Integers  # the atom environments of the training molecules
    environment_uses: Integers  # by how many of them

    @classmethod
    def fit(
        cls, sides: Description, values: pd.DataFrame, weights: pd.DataFrame, seed: int
    ) -> BondEnsemble:
        from tadflow.learning.networks import training
        from tadflow.learning.networks.bonds import BondArchitecture

        # ΔEst may go below zero only if the labels do.
        scales = {k: [x.mean(), x.std(ddof=0) + 1e-6, min(x.min(), 0)] for k, x in values.items()}
        standardised = (values - values.mean()) / (values.std(ddof=0) + 1e-6)
        encoder, rng = Encoder.fit(sides), np.random.default_rng(seed)
        batches = partial(_thinned_batch, encoder.encode(sides), rng)
        adamw = training.Optimiser(**OPTIMISER)
        targets = [known for names in MEMBERS if (known := [n for n in names if n in values])]
        networks = [
            training.fit(
                BondArchitecture(len(names)),
                adamw,
                batches,
                standardised[names].to_numpy(),
                weights=weights[names].to_numpy(),
                steps=max(FEWEST_STEPS, adamw.steps(EPOCHS, len(values))),
                seed=int(rng.integers(2**31)),
            ).halved()
            for names in targets
        ]
        uses = np.unique(sides.molecule_counts.indices, return_counts=True)
        return cls(encoder, networks, targets, scales, *uses)

    def predict(self, sides: Description, angle_bonds: Integers | None = None) -> pd.DataFrame:
        """`angle_bonds` has the place of each molecule's bond for the angle, or -1 for none.

        Without it, the angle is of whichever bond the labels would likeliest be of.
        """
        encoded = self.encoder.encode(sides)
        for_angle = encoded if angle_bonds is None else encoded.with_only(angle_bonds)
        votes: dict[str, list[Floats]] = {target: [] for target in self.scales}
        for network, names in zip(self.networks, self.targets, strict=True):
            inputs = (for_angle if names == [ANGLE] else encoded).inputs()
            for name, vote in zip(names, network(inputs)["values"].T, strict=True):
                if name in votes:
                    votes[name].append(vote)
        table = pd.DataFrame({NOVELTY: self._novelty(sides.molecule_counts)})
        for name, (mean, deviation, least) in self.scales.items():
            values = mean + deviation * np.mean(votes[name], axis=0, dtype=float)
            table[name] = values.clip(least, TARGETS[name].limits[1])
        if ANGLE in table:
            table[ANGLE] = table[ANGLE].where(for_angle.bond_rows > 1)
        return table

    def _novelty(self, counts: sparse.csr_array) -> Floats:
        """The mean of 1 / (1 + uses in training) over the atom environments: 1 if all are new."""
        familiarity = 1 - 1 / (1 + self.environment_uses)
        return 1 - within(counts, self.environments) @ familiarity / counts.sum(axis=1)


def _thinned_batch(encoded: Description, rng: np.random.Generator, rows: Integers) -> dict:
    """Dropout for the sparse inputs, which Keras's layer does not take."""
    batch = encoded[rows]
    for name, share in DROPOUT.items():
        counts = getattr(batch, name)
        counts.data *= (rng.random(counts.nnz) > share) / np.float32(1 - share)
    return batch.inputs()
