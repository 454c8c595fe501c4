"""The simple baseline: untuned boosted trees on Morgan counts and the environment."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pandas as pd

from tadflow.features import environment
from tadflow.features.graphs import Floats
from tadflow.features.samples import Samples
from tadflow.learning.dataset import Dataset
from tadflow.learning.estimators.boosting import fit_trees, predict_trees
from tadflow.learning.estimators.trees import Trees
from tadflow.learning.stored import stored

SETTINGS = {"num_iterations": 300, "feature_fraction": 0.3}


@stored("fingerprint_trees")
@dataclass(frozen=True)
class FingerprintTrees:
    trees: dict[str, Trees]
    scales: dict[str, list[float]]

    blocks: ClassVar = ("morgan_counts",)

    @classmethod
    def fit(cls, data: Dataset, seed: int, targets: list[str]) -> FingerprintTrees:
        x, model = _columns(data.samples), cls({}, {})
        for target in targets:
            fitted = fit_trees(x, data, target, SETTINGS | {"seed": seed})
            model.trees[target], model.scales[target] = fitted
        return model

    def predict(self, samples: Samples) -> pd.DataFrame:
        return predict_trees(_columns(samples), self.trees, self.scales)


def _columns(samples: Samples) -> Floats:
    parts = samples["morgan_counts"], environment.describe(samples.environments)
    return np.hstack(parts, dtype=np.float32)
