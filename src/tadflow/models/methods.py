"""Every way of predicting PLQY that can be trained or evaluated by name."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from tadflow.config import MEDIA
from tadflow.features.dataset import Dataset, Features
from tadflow.models.tabular import with_medium


class Predictor(Protocol):
    def predict(self, features: Features) -> NDArray:
        """PLQY in percent, for each molecule and medium."""


def fit(method: str, data: Dataset, seed: int) -> Predictor:
    if method == "median":
        return _Median(float(np.median(data.primary(data.plqy_percent))))
    if method == "forest":
        return _Forest(data, seed)
    from tadflow.models.blend import Blend  # the baselines do without TensorFlow

    return Blend.fit(method, data, seed)


@dataclass(frozen=True)
class _Median:
    percent: float

    def predict(self, features: Features) -> NDArray:
        return np.full((len(features), len(MEDIA)), self.percent)


class _Forest:
    """The baseline: a random forest on Morgan counts and the medium, one value an emitter."""

    def __init__(self, data: Dataset, seed: int) -> None:
        from sklearn.ensemble import RandomForestRegressor

        self._bits = data.features.morgan_counts.any(axis=0)
        x = with_medium(data.features.morgan_counts[:, self._bits], data.primary_medium)
        self._forest = RandomForestRegressor(200, max_features=0.33, random_state=seed)
        self._forest.fit(x, data.primary(data.plqy_percent))

    def predict(self, features: Features) -> NDArray:
        x = features.morgan_counts[:, self._bits]
        return np.column_stack([self._forest.predict(with_medium(x, m)) for m in range(len(MEDIA))])
