"""A Gaussian process on molecules in their environments, with offsets for each paper.

Molecules are alike by their atom environments, by those that carry the hole and the electron, and
by their descriptors. The offsets soak up what a laboratory or a family adds to all its values, so
that the rest learns what carries over. They are left out of predictions.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from tadflow.features.graphs import Floats
from tadflow.features.samples import Samples
from tadflow.learning.dataset import Dataset
from tadflow.learning.regression import (
    FINGERPRINTS,
    Fitting,
    Regression,
    descriptor_kernels,
    environment_features,
    fingerprint_kernels,
    host_names,
)
from tadflow.learning.scaling import Scaler
from tadflow.learning.similarity import ROWS_AT_ONCE, Neighbours
from tadflow.learning.stored import stored
from tadflow.learning.transforms import from_scale, to_scale

FROM_STRUCTURE = "structure_descriptors"


@stored("gaussian_process")
@dataclass(frozen=True)
class GaussianProcess:
    scaler: Scaler
    descriptors: Floats  # of the training molecules, standardised
    neighbours: dict[str, Neighbours]
    regressions: dict[str, Regression]
    environment_names: list[str]
    block: str = FROM_STRUCTURE  # of the descriptors

    @property
    def blocks(self) -> list[str]:
        return [self.block, "fingerprints"]

    @classmethod
    def fit(
        cls,
        data: Dataset,
        seed: int,
        targets: list[str],
        prior: pd.DataFrame | None = None,
        block: str = FROM_STRUCTURE,
    ) -> GaussianProcess:
        """With another model's predictions as its `prior`, it learns their errors."""
        distinct, places = data.samples.distinct()
        scaler, counts = Scaler.fit(distinct[block]), distinct["fingerprints"]
        descriptors = scaler(distinct[block])
        neighbours = {name: Neighbours.of(counts[name]) for name in FINGERPRINTS}
        similarities = fingerprint_kernels(
            neighbours[x].similarity(counts[x]) for x in FINGERPRINTS
        )
        regressions = {}
        for target in targets:
            rows = np.flatnonzero(data.weights[target] > 0)
            labels = (to_scale(target, data.values[target]) - _offsets(prior, target))[rows]
            mean = 0.0 if prior is not None and target in prior else labels.mean()
            fitting = Fitting(data.take(rows), places[rows], target)
            regressions[target] = fitting.solve(labels, mean, descriptors, similarities, seed)
        environment_names = list(environment_features(distinct))
        return cls(scaler, descriptors, neighbours, regressions, environment_names, block)

    def predict(self, samples: Samples, prior: pd.DataFrame | None = None) -> pd.DataFrame:
        distinct, places = samples.distinct()
        effects = self._effects(distinct)
        features = environment_features(samples)[self.environment_names].to_numpy()
        hosts, table = host_names(samples), {}
        for place, (target, one) in enumerate(self.regressions.items()):
            standardised = np.vecdot(effects[places, place], features)
            standardised += hosts.map(one.host_offsets).fillna(0).to_numpy(float)
            scaled = one.mean + one.deviation * standardised + _offsets(prior, target)
            table[target] = from_scale(target, scaled)
        return pd.DataFrame(table)

    def _effects(self, samples: Samples) -> Floats:
        """(molecule, target, environment feature): the slope of each feature for that molecule."""
        descriptors, counts = self.scaler(samples[self.block]), samples["fingerprints"]
        regressions = list(self.regressions.values())
        weighted = [
            [x[:, one.columns] * one.column_weights for x in (descriptors, self.descriptors)]
            for one in regressions
        ]
        coefficients = {  # by kernel: training molecule, target, environment feature
            name: np.stack([one.coefficients[name] for one in regressions], axis=1)
            for name in regressions[0].coefficients
        }
        effects = np.zeros((len(samples), *coefficients["constant"].shape[1:]))
        parts = [self.neighbours[name].similarity_in_parts(counts[name]) for name in FINGERPRINTS]
        for start in range(0, len(samples), ROWS_AT_ONCE):
            rows = slice(start, start + ROWS_AT_ONCE)
            for name, kernel in fingerprint_kernels(map(next, parts)).items():
                effect: Floats = np.tensordot(kernel, coefficients[name], 1)
                effects[rows, :, : effect.shape[2]] += effect
            for place, (own, known) in enumerate(weighted):
                for name, kernel in descriptor_kernels(own[rows], known).items():
                    effect = kernel @ regressions[place].coefficients[name]
                    effects[rows, place, : effect.shape[1]] += effect
        return effects


def _offsets(prior: pd.DataFrame | None, target: str) -> Floats | float:
    return to_scale(target, prior[target]) if prior is not None and target in prior else 0.0
