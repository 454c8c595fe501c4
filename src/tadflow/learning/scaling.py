"""Named features, standardised as they were in training."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from tadflow.features.graphs import Floats
from tadflow.learning.stored import stored

CLIP_DEVIATIONS = 3.5


@stored("scaler")
@dataclass(frozen=True)
class Scaler:
    names: list[str]
    means: Floats
    deviations: Floats

    @classmethod
    def fit(cls, table: pd.DataFrame) -> Scaler:
        """A column that never varies can teach nothing, and is left out."""
        varied = table.loc[:, table.std(ddof=0) > 1e-5].astype(np.float32)
        return cls(list(varied), varied.mean().to_numpy(), varied.std(ddof=0).to_numpy())

    def __call__(self, table: pd.DataFrame) -> Floats:
        scaled = (table[self.names].to_numpy(np.float32) - self.means) / self.deviations
        return scaled.clip(-CLIP_DEVIATIONS, CLIP_DEVIATIONS).astype(np.float32)
