"""A PLQY predictor: the paper's ESIN alone, or small ESINs blended with two tabular models."""

from dataclasses import dataclass
from typing import cast

import numpy as np
from numpy.typing import NDArray

from tadflow.config import Ablation, Variant
from tadflow.features.dataset import Dataset, Features
from tadflow.models import designs
from tadflow.models.ensemble import Ensemble
from tadflow.models.tabular import DescriptorTrees, PlqyProcess

MEMBERS = 3
ESIN_SHARE, PROCESS_SHARE, TREES_SHARE = 0.2, 0.4, 0.4


@dataclass(frozen=True)
class Blend:
    esin: Ensemble
    process: PlqyProcess | None = None
    trees: DescriptorTrees | None = None

    @classmethod
    def fit(cls, method: str, data: Dataset, seed: int) -> "Blend":
        """`method` is `default-VARIANT`, `paper-VARIANT` or `paper-VARIANT-without_PART`."""
        preset, name, *ablation = method.split("-")
        variant = cast(Variant, name)
        if preset == "paper":
            without = cast(Ablation, ablation[0].removeprefix("without_")) if ablation else None
            return cls(Ensemble.fit(designs.paper(variant), data, 1, seed, without))
        esin = Ensemble.fit(designs.small(variant), data, MEMBERS, seed)
        return cls(esin, PlqyProcess.fit(data), DescriptorTrees.fit(data, seed))

    def predict(self, features: Features) -> NDArray:
        return self.explain(features)[0]

    def explain(self, features: Features) -> tuple[NDArray, NDArray]:
        """PLQY in percent for each medium, and the attention weights of the ESIN part."""
        plqy, attention = (np.mean(x, axis=0) for x in self.esin.by_member(features))
        if self.process and self.trees:
            plqy = (
                ESIN_SHARE * plqy
                + PROCESS_SHARE * self.process.predict(features)
                + TREES_SHARE * self.trees.predict(features)
            )
        return plqy, attention
