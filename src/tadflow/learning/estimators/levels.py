"""Orbital levels and T1 on the B3LYP scale: the π-electron model's own, with a small correction."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pandas as pd

from tadflow.features.graphs import Floats
from tadflow.features.samples import Samples
from tadflow.learning.dataset import Dataset
from tadflow.learning.estimator import Estimator
from tadflow.learning.stored import stored
from tadflow.targets import TARGETS

# Each target, and the column of the block `pi_electrons` that estimates it.
LEVELS = {"homo_level_ev": "homo_ev", "lumo_level_ev": "lumo_ev", "t1_ev": "t1_ev"}
PENALTIES = np.logspace(1, 4, 7)


def method(data: Dataset, seed: int) -> list[Estimator]:
    return [Level.fit(data, target) for target in LEVELS if target in data.targets]


@stored("level")
@dataclass(frozen=True)
class Level:
    """The correction is a ridge regression. It stops at the edge of what it learnt from, so that
    the physics alone carries on from there to hosts and small molecules."""

    target: str
    estimate: str
    descriptors: list[str]
    limits: Floats  # least and most, of each descriptor
    slopes: Floats
    intercept_ev: float

    blocks: ClassVar = ("pi_electrons",)

    @classmethod
    def fit(cls, data: Dataset, target: str) -> Level:
        from sklearn.linear_model import RidgeCV  # slow to import; only training needs it

        data = data.labelled([target])
        table = data.samples["pi_electrons"].astype(float)
        limits = table.quantile([0.02, 0.98])
        limits = limits.loc[:, limits.diff().iloc[1] > 1e-6]
        x = table[limits.columns].to_numpy().clip(*limits.to_numpy())
        spread = x.std(axis=0)
        line = RidgeCV(PENALTIES).fit(x / spread, data.values[target] - table[LEVELS[target]])
        terms = line.coef_ / spread, line.intercept_
        return cls(target, LEVELS[target], list(limits), limits.to_numpy(), *terms)

    def predict(self, samples: Samples) -> pd.DataFrame:
        table = samples["pi_electrons"]
        x = table[self.descriptors].to_numpy().clip(*self.limits)
        level_ev = table[self.estimate] + x @ self.slopes + self.intercept_ev
        return level_ev.clip(*TARGETS[self.target].limits).to_frame(self.target)
