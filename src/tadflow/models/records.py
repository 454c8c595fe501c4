"""What the prediction stage stores for a molecule."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tadflow.chemistry.records import ORBITAL_NAMES
from tadflow.config import MEDIA

BY_MEDIUM = ("plqy_percent", "plqy_low", "plqy_high", "p_plqy_above_85")
ATTENTION = (*(f"attention_{name}" for name in ORBITAL_NAMES), "attention_variance")


@dataclass(frozen=True)
class Prediction:
    by_medium: NDArray  # a row for each of BY_MEDIUM, a column for each medium
    in_domain: bool
    attention: NDArray  # 4 x 4: how much each orbital (row) attends to each (column)
    has_attention_matrix: bool  # the rows differ only in the transformer

    def summary(self) -> dict[str, float]:
        weights = self.attention.mean(axis=0)
        values = dict(zip(ATTENTION, [*weights.tolist(), weights.var()], strict=True))
        for (row, medium), value in np.ndenumerate(self.by_medium):
            values[f"{BY_MEDIUM[row]}_{MEDIA[medium]}"] = value
        if self.has_attention_matrix:
            for (query, key), value in np.ndenumerate(self.attention):
                values[f"attention_{ORBITAL_NAMES[query]}_to_{ORBITAL_NAMES[key]}"] = value
        return values | {"in_domain": self.in_domain}
