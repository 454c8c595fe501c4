"""Correct the simplified excited-state calculation towards B3LYP's ΔEst and oscillator strength."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tadflow import storage
from tadflow.models.trees import Trees

TARGETS = ("delta_est_ev", "oscillator_strength")
# Only what does not grow with the molecule, since emitters are twice the size of the training set.
DESCRIPTORS = (
    "exchange_integral_ev",
    "homo_lumo_overlap",
    "homo_spacing_ev",
    "lumo_spacing_ev",
    *(
        f"{solution}_{name}"
        for solution in ("ci", "weak_ci")
        for name in (
            "s1_ev",
            "splitting_ev",
            "s2_above_s1_ev",
            "t2_above_s1_ev",
            "oscillator_strength",
            "nearby_strength",
        )
    ),
)


@dataclass(frozen=True)
class Correction:
    """A linear model, which extrapolates, averaged with trees; both on square roots."""

    slopes: NDArray
    intercept: float
    trees: Trees

    @classmethod
    def fit(cls, x: NDArray, y: NDArray) -> "Correction":
        from sklearn.linear_model import RidgeCV  # slow to import, and only training needs it

        known = np.isfinite(y)
        x, roots = x[known], np.sqrt(y[known].clip(0))
        line = RidgeCV(np.logspace(-2, 2, 9)).fit(x / x.std(axis=0), roots)
        return cls(line.coef_ / x.std(axis=0), line.intercept_, Trees.fit(x, roots, seed=0))

    def predict(self, x: NDArray) -> NDArray:
        return ((x @ self.slopes + self.intercept + self.trees.predict(x)) / 2).clip(0) ** 2


@dataclass(frozen=True)
class PropertyModel:
    delta_est_ev: Correction
    oscillator_strength: Correction

    @classmethod
    def fit(cls, table: pd.DataFrame) -> "PropertyModel":
        """`table` has the descriptors and the targets."""
        return cls(
            *(Correction.fit(_roots(table), table[name].to_numpy(float)) for name in TARGETS)
        )

    @classmethod
    def load(cls, path: Path) -> "PropertyModel":
        return storage.rebuilt(cls, storage.load(path))

    def save(self, path: Path) -> None:
        storage.save(path, storage.flattened(self))

    def predict(self, descriptors: pd.DataFrame) -> pd.DataFrame:
        x = _roots(descriptors)
        return pd.DataFrame(
            {name: getattr(self, name).predict(x) for name in TARGETS}, descriptors.index
        )


def cross_validate(table: pd.DataFrame, folds: int) -> dict[str, Any]:
    """Errors in shuffled folds, beside the median's. The angle is measured, not learnt."""
    from tadflow.screening import splits
    from tadflow.screening.training import errors

    names = [*TARGETS, "da_angle_deg"]
    predicted, median = (pd.DataFrame(np.nan, table.index, names) for _ in range(2))
    predicted["da_angle_deg"] = table["computed_angle_deg"].astype(float)
    for known, tested in splits.shuffled(table["smiles"].tolist(), folds, 0):
        model = PropertyModel.fit(table.iloc[known])
        predicted.iloc[tested, : len(TARGETS)] = model.predict(table.iloc[tested]).to_numpy()
        median.iloc[tested] = table.iloc[known][names].median().to_numpy()
    return {
        name: errors(*(x[name].to_numpy() for x in (table, predicted, median))) for name in names
    }


def _roots(table: pd.DataFrame) -> NDArray:
    x = table.reindex(columns=list(DESCRIPTORS)).to_numpy(float)
    return np.sign(x) * np.sqrt(np.abs(x))
