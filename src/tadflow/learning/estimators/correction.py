"""Bu and Peng's three quantities from the excited-state calculation.

ΔEst and f mix two estimates: a linear correction of the calculation, which carries over to new
chemistry, and the networks', which is the better one for molecules like those they learnt from.
Both are on square roots, which spreads out the small values that matter.
"""

from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np
import pandas as pd
from scipy import special

from tadflow.features.graphs import Floats
from tadflow.features.samples import Samples
from tadflow.learning.dataset import Dataset
from tadflow.learning.estimator import Estimator
from tadflow.learning.estimators.bond_ensemble import ANGLE, GAP, NOVELTY, STRENGTH
from tadflow.learning.stored import stored
from tadflow.learning.transforms import signed_root

# Only what does not grow with the molecule, since emitters are twice the size of the training set.
DESCRIPTORS = [
    *("gfn1_homo_ev", "gfn1_lumo_ev", "homo_spacing_ev", "lumo_spacing_ev"),
    *("exchange_integral_ev", "homo_lumo_overlap"),
    *("ci_s1_ev", "ci_t1_ev", "ci_splitting_ev", "s2_above_s1_ev", "t2_above_t1_ev"),
    *("ci_oscillator_strength", "close_strength", "nearby_strength"),
    *("s1_sigma_share", "t1_sigma_share"),
]
TYPICAL_NOVELTY, TYPICAL_ATOM_COUNT = 0.02, 45  # of Bu and Peng's molecules; they only centre


def method(data: Dataset, seed: int, mixed: bool = True) -> list[Estimator]:
    """The samples' `earlier` columns must be the networks' held-out predictions."""
    steps = [Correction.fit(data, target) for target in (GAP, STRENGTH)]
    if not mixed:
        steps = [replace(step, share_terms=np.array([np.inf, 0, 0])) for step in steps]
    return [*steps, MeasuredAngle()]


@stored("correction")
@dataclass(frozen=True)
class Correction:
    target: str
    slopes: dict[str, float]  # by descriptor
    intercept: float
    # The calculation's share is logistic: a constant, and slopes on log novelty and log size.
    share_terms: Floats

    blocks: ClassVar = ("excited_states",)

    @classmethod
    def fit(cls, data: Dataset, target: str) -> Correction:
        """A molecule may have several rows, one for each fold that held it out."""
        from scipy import optimize  # these are slow to import, and only training needs them
        from sklearn.linear_model import HuberRegressor

        data = data.labelled([target])
        distinct = data.take(np.flatnonzero(~data.origins["structure"].duplicated()))
        x = signed_root(distinct.samples["excited_states"][DESCRIPTORS])
        centre, spread = x.mean(axis=0), x.std(axis=0) + 1e-9
        line = HuberRegressor(alpha=1, max_iter=1000)
        line.fit((x - centre) / spread, signed_root(distinct.values[target]))
        slopes = line.coef_ / spread
        named = dict(zip(DESCRIPTORS, slopes, strict=True))
        unmixed = cls(target, named, line.intercept_ - centre @ slopes, np.zeros(3))

        estimates, labels = unmixed._estimates(data.samples), data.values[target].to_numpy()

        def error(terms: Floats) -> float:
            """The absolute error, smoothed near zero, and a slight pull towards equal shares."""
            return np.hypot(_mixed(terms, *estimates) - labels, 0.01).sum() + 0.01 * terms @ terms

        return replace(unmixed, share_terms=optimize.minimize(error, unmixed.share_terms).x)

    def predict(self, samples: Samples) -> pd.DataFrame:
        calculated, learnt, clues = self._estimates(samples)
        # The networks know nothing of a user's geometry.
        given = samples["excited_states"]["given_geometry"]
        values = np.where(given, calculated**2, _mixed(self.share_terms, calculated, learnt, clues))
        return pd.DataFrame({self.target: values})

    def _estimates(self, samples: Samples) -> tuple[Floats, Floats, Floats]:
        """The roots of the calculation's and the networks' estimates, and the share's clues."""
        states = samples["excited_states"]
        roots = signed_root(states[list(self.slopes)]) @ list(self.slopes.values()) + self.intercept
        novelty = np.log(samples.earlier[NOVELTY] / TYPICAL_NOVELTY)
        clues = [np.ones(len(samples)), novelty, np.log(states["atom_count"] / TYPICAL_ATOM_COUNT)]
        return roots.clip(0), signed_root(samples.earlier[self.target]), np.array(clues)


@stored("measured_angle")
@dataclass(frozen=True)
class MeasuredAngle:
    """The twist of the donor-acceptor bond in the conformer; NaN without such a bond."""

    block: str = "donor_twist"

    @property
    def blocks(self) -> list[str]:
        return [self.block]

    def predict(self, samples: Samples) -> pd.DataFrame:
        return samples[self.block][[ANGLE]]


def _mixed(terms: Floats, calculated: Floats, learnt: Floats, clues: Floats) -> Floats:
    share = special.expit(terms @ clues)
    return (share * calculated + (1 - share) * learnt).clip(0) ** 2
