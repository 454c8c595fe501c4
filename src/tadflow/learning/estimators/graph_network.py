"""A graph network that learns all targets at once, from ordinary dyes as well as from emitters."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from tadflow.features import environment
from tadflow.features.graphs import Floats, Integers
from tadflow.features.samples import Samples
from tadflow.learning.dataset import Dataset
from tadflow.learning.estimators.likeness import likeness
from tadflow.learning.networks.runner import Network
from tadflow.learning.scaling import Scaler
from tadflow.learning.stored import stored
from tadflow.learning.transforms import from_scale, to_scale
from tadflow.targets import TARGETS

EPOCHS, BATCH_MOLECULES, LEARNING_RATE = 30, 48, 3e-3
DYE_WEIGHT, AUXILIARY_WEIGHT = 0.4, 0.5
FIRST_DYES_PER_EMITTER = 1.6  # an epoch's share of dyes falls from this to none


@stored("graph_network")
@dataclass(frozen=True)
class GraphNetwork:
    descriptors: Scaler
    environments: Scaler
    scales: dict[str, list[float]]  # each output's mean and deviation, on its target's scale
    network: Network | None = None

    blocks: ClassVar = ("structure_descriptors", "atom_graphs")

    @classmethod
    def fit(cls, data: Dataset, seed: int) -> GraphNetwork:
        from tadflow.learning.networks import training
        from tadflow.learning.networks.graph import GraphArchitecture

        emitters, data = data.emitters(), data.labelled(data.emitters().targets)
        scaled = pd.DataFrame(
            {name: to_scale(name, data.values[name]) for name in emitters.targets}
        )
        means, deviations = scaled[~data.is_dye].mean(), scaled[~data.is_dye].std(ddof=0) + 1e-6
        blank = cls(
            Scaler.fit(emitters.distinct()["structure_descriptors"]),
            Scaler.fit(environment.describe(emitters.samples.environments)),
            {name: [means[name], deviations[name]] for name in scaled},
        )

        batches = list(_batches(data, seed))
        inputs = _Inputs(blank, data.samples, data.is_dye.astype(float))
        network = training.fit(
            GraphArchitecture(scaled.shape[1]),
            training.Optimiser(LEARNING_RATE, 0, weight_decay=0.1, annealed=True, huber_delta=0.2),
            inputs.batch,
            ((scaled - means) / deviations).to_numpy(),
            weights=_weights(data, list(scaled)),
            batches=batches,
            steps=len(batches),
            seed=seed,
        )
        return replace(blank, network=network)

    def predict(self, samples: Samples) -> pd.DataFrame:
        assert self.network, "only `fit` leaves it out, for a moment"
        as_dye = 1 - likeness(samples)
        inputs = _Inputs(self, samples, as_dye)
        batches = np.array_split(np.arange(len(samples)), -(-len(samples) // BATCH_MOLECULES))
        outputs = np.vstack([self.network(inputs.batch(rows))["values"] for rows in batches]).T
        return pd.DataFrame(
            {
                target: from_scale(target, mean + deviation * output)
                for (target, (mean, deviation)), output in zip(
                    self.scales.items(), outputs, strict=True
                )
            }
        )


class _Inputs:
    """The network's inputs. A molecule passes once, however many of a batch's samples it has."""

    def __init__(self, model: GraphNetwork, samples: Samples, as_dye: Floats) -> None:
        molecules, self._index = samples.molecules, samples.index
        self._graphs = molecules["atom_graphs"]
        # Scaled so that each kind of input weighs about the same at the start.
        self._descriptors = 0.4 * model.descriptors(molecules["structure_descriptors"])
        surroundings = 0.5 * model.environments(environment.describe(samples.environments))
        self._environments = np.column_stack([surroundings, as_dye])

    def batch(self, rows: Integers) -> dict[str, Any]:
        molecules, owners = np.unique(self._index[rows], return_inverse=True)
        graphs = self._graphs[molecules]
        return {
            "atoms": graphs.atoms,
            "bonded": graphs.bonded,
            "pooling": graphs.pooling(),
            "molecules": self._descriptors[molecules],
            "owners": owners,
            "environments": self._environments[rows],
        }


def _weights(data: Dataset, targets: list[str]) -> Floats:
    """A target with few labels weighs more, by the square root."""
    weights = data.balanced_weights()[targets]
    totals = weights[~data.is_dye].sum()
    kinds = [AUXILIARY_WEIGHT if TARGETS[name].kind == "auxiliary" else 1 for name in targets]
    by_target = kinds * np.sqrt(totals.max() / totals).clip(upper=2)
    return (weights * by_target).to_numpy() * np.where(data.is_dye, DYE_WEIGHT, 1)[:, None]


def _batches(data: Dataset, seed: int) -> Iterator[Integers]:
    """All samples of some molecules. Dyes fade out, so that training ends on the emitters."""
    rng, index = np.random.default_rng(seed), data.samples.index
    rows = pd.Series(index).groupby(index).indices
    emitters = np.unique(index[~data.is_dye])
    dyes = np.setdiff1d(index, emitters)
    for epoch in range(EPOCHS):
        count = round(FIRST_DYES_PER_EMITTER * len(emitters) * (1 - epoch / EPOCHS))
        order = rng.permutation(np.append(emitters, rng.permutation(dyes)[:count]))
        for molecules in np.array_split(order, -(-len(order) // BATCH_MOLECULES)):
            yield np.concatenate([rows[molecule] for molecule in molecules])
