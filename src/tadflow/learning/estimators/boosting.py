"""Boosted trees on descriptors, counts of atom environments, and the sample's environment."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from tadflow.features import environment
from tadflow.features.graphs import Floats, Integers
from tadflow.features.samples import Samples
from tadflow.learning.dataset import Dataset
from tadflow.learning.estimators.trees import Trees
from tadflow.learning.similarity import vocabulary, within
from tadflow.learning.stored import stored
from tadflow.learning.transforms import from_scale, to_scale

COMMON_SHARE = 0.008  # of the molecules; a rarer environment would only memorise them
SETTINGS = {
    "num_iterations": 200,
    "learning_rate": 0.1,
    "max_depth": 5,
    "feature_fraction": 0.15,
    "bagging_fraction": 0.8,
    "bagging_freq": 1,
}


@stored("boosting")
@dataclass(frozen=True)
class Boosting:
    descriptors: list[str]
    environment_features: list[str]
    atom_environments: Integers
    trees: dict[str, Trees]
    scales: dict[str, list[float]]  # each target's median and deviation, on its scale

    blocks: ClassVar = ("structure_descriptors", "fingerprints")

    @classmethod
    def fit(cls, data: Dataset, seed: int, targets: list[str]) -> Boosting:
        distinct = data.distinct()
        least = max(3, round(COMMON_SHARE * len(distinct)))
        model = cls(
            list(distinct["structure_descriptors"]),
            list(environment.describe(distinct.environments)),
            vocabulary(distinct["fingerprints"]["counts"], least),
            trees={},
            scales={},
        )
        x = model._columns(data.samples)
        for target in targets:
            fitted = fit_trees(x, data, target, SETTINGS | {"seed": seed})
            model.trees[target], model.scales[target] = fitted
        return model

    def predict(self, samples: Samples) -> pd.DataFrame:
        return predict_trees(self._columns(samples), self.trees, self.scales)

    def _columns(self, samples: Samples) -> Floats:
        parts = [
            samples["structure_descriptors"][self.descriptors],
            environment.describe(samples.environments)[self.environment_features],
            within(samples["fingerprints"]["counts"], self.atom_environments).toarray(),
        ]
        return np.hstack(parts, dtype=np.float32)


def fit_trees(
    x: Floats, data: Dataset, target: str, settings: dict[str, Any]
) -> tuple[Trees, list[float]]:
    weights = data.balanced_weights()[target].to_numpy()
    labels = to_scale(target, data.values[target])[weights > 0]
    median, deviation = np.median(labels), labels.std() + 1e-6
    trees = Trees.boosted(
        x[weights > 0], (labels - median) / deviation, weights[weights > 0], settings
    )
    return trees, [median, deviation]


def predict_trees(
    x: Floats, trees: dict[str, Trees], scales: dict[str, list[float]]
) -> pd.DataFrame:
    return pd.DataFrame(
        {
            target: from_scale(target, median + deviation * trees[target].predict(x))
            for target, (median, deviation) in scales.items()
        }
    )
