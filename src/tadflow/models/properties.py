"""ΔEst and oscillator strength from the excited-state calculation, corrected towards B3LYP.

Two estimates are mixed: a linear correction of the calculation, which carries over to new
chemistry, and the screen's, which is the better one for molecules like those it was trained on.
"""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import optimize, special

from tadflow import storage
from tadflow.errors import TadflowError

TARGETS = ("delta_est_ev", "oscillator_strength")
# Only what does not grow with the molecule, since emitters are twice the size of the training set.
DESCRIPTORS = (
    "gfn1_homo_ev",
    "gfn1_lumo_ev",
    "homo_spacing_ev",
    "lumo_spacing_ev",
    "exchange_integral_ev",
    "homo_lumo_overlap",
    "ci_s1_ev",
    "ci_t1_ev",
    "ci_splitting_ev",
    "s2_above_s1_ev",
    "t2_above_t1_ev",
    "ci_oscillator_strength",
    "close_strength",
    "nearby_strength",
    "s1_sigma_share",
    "t1_sigma_share",
)
FEWEST_LABELS = 20


@dataclass(frozen=True)
class Correction:
    """For one target. It works on square roots, which spreads out the small values that matter.

    Its tables have the descriptors, `atom_count`, and the screen's columns as `screen_NAME`.
    """

    target: str
    slopes: NDArray
    intercept: float
    gate: NDArray  # the calculation's share is logistic in the molecule's novelty and size

    @classmethod
    def fit(cls, table: pd.DataFrame, target: str) -> "Correction":
        """The screen's columns must be held-out predictions; a molecule may have several rows."""
        from sklearn.linear_model import HuberRegressor  # slow to import; only training needs it

        table = table.dropna(subset=[target, f"screen_{target}"])
        distinct = table.drop_duplicates("smiles")
        if len(distinct) < FEWEST_LABELS:
            raise TadflowError(
                f"{len(distinct)} molecules have {target}: the correction needs {FEWEST_LABELS}"
            )
        x = signed_root(distinct[list(DESCRIPTORS)])
        centre, spread = x.mean(axis=0), x.std(axis=0) + 1e-9
        line = HuberRegressor(alpha=1, max_iter=1000)
        line.fit((x - centre) / spread, signed_root(distinct[target]))
        slopes = line.coef_ / spread
        intercept = line.intercept_ - centre @ slopes

        def error(gate: NDArray) -> float:
            misses = cls(target, slopes, intercept, gate).predict(table) - table[target].to_numpy()
            return np.hypot(misses, 0.01).sum() + 0.01 * gate @ gate

        return cls(target, slopes, intercept, optimize.minimize(error, np.zeros(3)).x)

    def predict(self, table: pd.DataFrame) -> NDArray:
        unfamiliarity = np.log(table[["screen_novelty", "atom_count"]].to_numpy(float) / [0.02, 45])
        share = special.expit(self.gate[0] + unfamiliarity @ self.gate[1:])
        calculated, screened = (
            signed_root(self.calculated(table)),
            signed_root(table[f"screen_{self.target}"]),
        )
        return (share * calculated + (1 - share) * screened).clip(0) ** 2

    def calculated(self, table: pd.DataFrame) -> NDArray:
        """The estimate without the screen's."""
        x = signed_root(table.reindex(columns=list(DESCRIPTORS)))
        return (x @ self.slopes + self.intercept).clip(0) ** 2


@dataclass(frozen=True)
class PropertyModel:
    delta_est_ev: Correction
    oscillator_strength: Correction

    @classmethod
    def fit(cls, table: pd.DataFrame) -> "PropertyModel":
        return cls(*(Correction.fit(table, target) for target in TARGETS))

    @classmethod
    def load(cls, path: Path) -> "PropertyModel":
        return storage.rebuilt(cls, storage.load(path))

    def save(self, path: Path) -> None:
        storage.save(path, storage.flattened(self))

    def predict(self, table: pd.DataFrame) -> pd.DataFrame:
        predicted = {target: part.predict(table) for target, part in vars(self).items()}
        return pd.DataFrame(predicted, table.index)

    def calculated(self, table: pd.DataFrame) -> pd.DataFrame:
        predicted = {target: part.calculated(table) for target, part in vars(self).items()}
        return pd.DataFrame(predicted, table.index)


def cross_validate(table: pd.DataFrame) -> dict[str, Any]:
    """Errors in the screen's own folds, of the mixture and of each part. The angle is measured."""
    from tadflow.screening.training import errors

    folds = []
    for _, tested in table.groupby(["screen_split", "screen_fold"]):
        with suppress(TadflowError):  # a fold that leaves too few labels goes untested
            model = PropertyModel.fit(table[~table["smiles"].isin(tested["smiles"])])
            mixed = model.predict(tested).add_prefix("mixed_")
            folds.append(tested.join([mixed, model.calculated(tested).add_prefix("calculated_")]))
    if not folds:
        return {}
    return {
        str(split): {
            f"{part}_{target}": errors(
                *rows[[target, f"{part}_{target}", f"screen_median_{target}"]].T.to_numpy(float)
            )
            for target in (*TARGETS, "da_angle_deg")
            for part in ("mixed", "calculated", "screen")
            if f"{part}_{target}" in rows
        }
        for split, rows in pd.concat(folds).groupby("screen_split")
    }


def signed_root(values: ArrayLike) -> NDArray:
    x = np.asarray(values, dtype=float)
    return np.sign(x) * np.sqrt(np.abs(x))
