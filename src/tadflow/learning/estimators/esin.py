"""ESIN as a step of a model: the paper's networks, their ablations, and a small ensemble."""

from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tadflow.chemistry.records import MODE_COUNT, ORBITAL_NAMES
from tadflow.features import environment
from tadflow.features.esin_tensors import unpadded
from tadflow.features.samples import Samples, rows_of
from tadflow.learning.dataset import Dataset
from tadflow.learning.estimator import Estimator, Method
from tadflow.learning.networks.runner import Network
from tadflow.learning.stored import stored
from tadflow.targets import TARGETS, of_kind

ATTENTION = tuple(f"attention_{name}" for name in ORBITAL_NAMES)
PHASES = ("film", "solution", "neat")
PREDICTION_BATCH = 256
# The paper's rates suit PLQY from 0 to 1, a range of four deviations. Every target is scaled so.
DEVIATIONS_PER_UNIT = 4


@dataclass(frozen=True)
class Preset:
    architecture: dict[str, Any]  # for `EsinArchitecture`
    learning_rate: float
    epochs: int
    members: int
    knows_environment: bool
    optimiser: dict[str, Any]  # for `training.Optimiser`


def preset(name: str, variant: str) -> Preset:
    """`paper` has the published rate, batch and sizes. `esin` was tuned on held-out papers."""
    if name == "paper":
        orbital, readout = (640, 384) if variant == "transformer" else (192, 64)
        widths = {"atom": 32, "fingerprint": 128, "orbital": orbital, "readout": readout}
        settings = Preset(
            {"dropout": 0.0},
            learning_rate=0.01,
            epochs=20,
            members=1,
            knows_environment=False,
            optimiser={"batch_size": 32},
        )
    else:
        widths = {"atom": 12, "fingerprint": 24, "orbital": 32, "readout": 32}
        settings = Preset(
            {"dropout": 0.3, "l2": 3e-3, "reads_environment": True},
            learning_rate=0.007,
            epochs=20,
            members=3,
            knows_environment=True,
            optimiser={"batch_size": 64, "annealed": True, "huber_delta": 0.05},
        )
    sizes = {f"{part}_width": width for part, width in widths.items()}
    return replace(settings, architecture=settings.architecture | sizes | {"variant": variant})


def method(name: str) -> Method:
    """`name` is PRESET-VARIANT or PRESET-VARIANT-without_PART. It learns each measured target."""
    preset_name, variant, *ablation = name.split("-")
    without = ablation[0].removeprefix("without_") if ablation else None

    def fit(data: Dataset, seed: int) -> list[Estimator]:
        samples = data.samples
        data = data.take(np.flatnonzero(samples.molecules.have("esin_tensors")[samples.index]))
        # The last step's attention is the one shown, and PLQY is the first target.
        targets = [one.name for one in reversed(of_kind("measured")) if one.name in data.targets]
        return [Esin.fit(data, seed, one, preset(preset_name, variant), without) for one in targets]

    return fit


@stored("esin")
@dataclass(frozen=True)
class Esin:
    target: str
    centre: float  # the value is centre + unit × the network's output
    unit: float
    members: list[Network]
    environment_scales: dict[str, list[float]] = field(default_factory=dict)  # mean, deviation
    without: str | None = None

    blocks: ClassVar = ("esin_tensors",)

    @classmethod
    def fit(
        cls, data: Dataset, seed: int, target: str, settings: Preset, without: str | None = None
    ) -> Esin:
        from tadflow.learning.networks import training
        from tadflow.learning.networks.esin import EsinArchitecture

        data, scales = data.labelled([target]), {}
        if settings.knows_environment:
            table = environment.describe(data.samples.environments)
            varied = table.loc[:, table.std() > 1e-6]
            # Widened, so that the offsets of all the columns together start as slowly as one's.
            scales = {k: [x.mean(), x.std() * varied.shape[1] ** 0.5] for k, x in varied.items()}
        else:
            data = once_for_each_molecule(data)
        values = data.values[target].to_numpy()
        unit = DEVIATIONS_PER_UNIT * values.std() + 1e-9
        blank = cls(target, values.mean(), unit, [], scales, without)

        arrays = blank._arrays(data.samples)
        adam = training.Optimiser(settings.learning_rate, **settings.optimiser)
        members = [
            training.fit(
                EsinArchitecture(**settings.architecture),
                adam,
                lambda rows: _inputs(arrays, rows),
                (values[:, None] - blank.centre) / unit,
                weights=data.balanced_weights()[[target]].to_numpy(),
                steps=adam.steps(settings.epochs, len(data)),
                seed=member_seed,
            )
            for member_seed in np.random.default_rng(seed).integers(2**31, size=settings.members)
        ]
        return replace(blank, members=members)

    def predict(self, samples: Samples) -> pd.DataFrame:
        """The target, the four orbitals' weights and their variance, and a transformer's 16."""
        outputs = {name: x.mean(axis=0) for name, x in self.by_member(samples).items()}
        table = pd.DataFrame(outputs["attention"], columns=list(ATTENTION))
        table["attention_variance"] = outputs["attention"].var(axis=1)
        if "attention_matrix" in outputs:
            pairs = [f"{query}_to_{key}" for query in ATTENTION for key in ORBITAL_NAMES]
            table[pairs] = outputs["attention_matrix"].reshape(len(samples), -1)
        return table.assign(**{self.target: outputs["values"][:, 0]})

    def by_member(self, samples: Samples) -> dict[str, NDArray]:
        """Each of the networks' outputs as (member, sample, …); `values` in the target's unit."""
        batches = []
        for rows in np.array_split(np.arange(len(samples)), -(-len(samples) // PREDICTION_BATCH)):
            inputs = _inputs(self._arrays(samples.take(rows)), np.arange(len(rows)))
            batches.append([member(inputs) for member in self.members])
        outputs = {
            name: np.concatenate(
                [[one[name] for one in batch] for batch in batches], 1, dtype=float
            )
            for name in self.members[0].outputs
        }
        values = self.centre + self.unit * outputs["values"]
        return outputs | {"values": values.clip(*TARGETS[self.target].limits)}

    def _arrays(self, samples: Samples) -> dict[str, NDArray]:
        arrays = samples["esin_tensors"]  # a copy of these rows
        if self.without == "vibrations":
            arrays["atom_vectors"][..., : 4 * MODE_COUNT] = 0
        elif self.without == "sampling":
            arrays["elements"][..., 1:] = 0  # all but the centres become padding
        elif self.without == "fingerprints":
            arrays["fingerprints"][:] = arrays["short_fingerprints"][:] = 0
        if self.environment_scales:
            means, deviations = np.transpose(list(self.environment_scales.values()))
            table = environment.describe(samples.environments)[list(self.environment_scales)]
            arrays["environment"] = ((table.to_numpy() - means) / deviations).clip(-1, 1)
        return arrays


def _inputs(arrays: dict[str, NDArray], rows: NDArray) -> dict[str, NDArray]:
    batch = rows_of(arrays, rows)
    return unpadded(batch) | {name: batch[name] for name in batch.keys() & {"environment"}}


def once_for_each_molecule(data: Dataset) -> Dataset:
    """In a doped film if measured there, else in solution, else neat."""
    order = np.argsort(data.samples.environments["phase"].map(PHASES.index), kind="stable")
    return data.take(np.sort(data.origins["molecule"].iloc[order].drop_duplicates().index))
