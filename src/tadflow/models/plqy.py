"""A PLQY model as it is stored and used: predictor, calibration and domain."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tadflow import storage
from tadflow.features.dataset import Features
from tadflow.models.blend import Blend
from tadflow.models.calibration import Calibration
from tadflow.models.domain import Domain
from tadflow.models.records import Prediction


@dataclass(frozen=True)
class PlqyModel:
    blend: Blend
    calibration: Calibration
    domain: Domain

    @classmethod
    def load(cls, path: Path) -> "PlqyModel":
        return storage.rebuilt(cls, storage.load(path))

    def save(self, path: Path) -> None:
        storage.save(path, storage.flattened(self))

    def predict(self, features: Features) -> list[Prediction]:
        plqy, attention = self.blend.explain(features)
        interval = self.calibration.interval_percent(plqy)
        by_medium = np.stack([plqy, *interval, self.calibration.probability_bright(plqy)], axis=1)
        transformer = self.blend.esin.design.variant == "transformer"
        return [
            Prediction(values, bool(covered), weights, transformer)
            for values, covered, weights in zip(
                by_medium, self.domain.covers(features), attention, strict=True
            )
        ]
