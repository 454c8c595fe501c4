"""Second opinions from quantum chemistry, and how far they move the screen's values.

The screen has learnt from twice as many emitters, and knows their families well. A calculation
carries over to new chemistry, so its share rises with a molecule's novelty.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np
import pandas as pd
from scipy import special

from tadflow.features.graphs import Floats
from tadflow.features.samples import Samples
from tadflow.learning.dataset import Dataset
from tadflow.learning.estimator import Estimator
from tadflow.learning.estimators.likeness import CALCULATED_SHARES, calculated_share
from tadflow.learning.stored import stored
from tadflow.learning.transforms import from_scale, to_scale
from tadflow.targets import TARGETS

TYPICAL_NOVELTY, NOVELTY_STEP = 0.35, 0.15  # about the mean and deviation of held-out emitters'
LARGEST_SHARE = 0.6
USUAL_TERMS = np.array([-1.0, 0.0])  # a sixth, whatever the novelty: the fit is pulled towards it
SMOOTHING = 0.1  # of the absolute error near zero, as a share of the usual error


@stored("opinion")
@dataclass(frozen=True)
class Opinion:
    """Another estimator, whose targets go into working columns and so replace nothing."""

    name: str
    estimator: Estimator

    @property
    def blocks(self) -> Sequence[str]:
        return self.estimator.blocks

    def predict(self, samples: Samples) -> pd.DataFrame:
        columns = {target: column_of(self.name, target) for target in TARGETS}
        return self.estimator.predict(samples).rename(columns=columns)


@stored("blend")
@dataclass(frozen=True)
class Blend:
    """Moves an earlier step's value towards an opinion, if the molecule has one."""

    target: str
    opinion: str
    terms: Floats  # of the share's logit: a constant, and a slope on novelty

    blocks: ClassVar = ("structure_descriptors",)

    @classmethod
    def fit(cls, data: Dataset, target: str, opinion: str) -> Blend | None:
        """The samples' `earlier` columns must be held-out predictions. None if it does not help."""
        from scipy import optimize  # slow to import; only training needs it

        data, blank = data.labelled([target]), cls(target, opinion, USUAL_TERMS)
        first, departure, novelty = blank._parts(data.samples)
        misses = to_scale(target, data.values[target]) - first
        weights, usual = data.balanced_weights()[target].to_numpy(), np.abs(misses).mean()

        def errors(shares: Floats | float) -> Floats:
            return weights * np.hypot((misses - shares * departure) / usual, SMOOTHING)

        def loss(terms: Floats) -> float:
            return errors(_shares(terms, novelty)).sum() + 0.5 * np.sum((terms - USUAL_TERMS) ** 2)

        terms = optimize.minimize(loss, USUAL_TERMS).x
        # A fitted share nearly always gains a little, so the gain must pass its standard error.
        gains = np.bincount(data.papers, errors(0) - errors(_shares(terms, novelty)))
        return replace(blank, terms=terms) if gains.sum() > np.linalg.norm(gains) else None

    def predict(self, samples: Samples) -> pd.DataFrame:
        first, departure, novelty = self._parts(samples)
        blended = from_scale(self.target, first + _shares(self.terms, novelty) * departure)
        values = np.where(departure == 0, samples.earlier[self.target], blended)
        return pd.DataFrame({self.target: values})

    def _parts(self, samples: Samples) -> tuple[Floats, Floats, Floats]:
        """On the target's scale, the value and the opinion's departure from it; and the novelty."""
        earlier = samples.earlier
        first = to_scale(self.target, earlier[self.target])
        second = to_scale(self.target, earlier.get(column_of(self.opinion, self.target), np.nan))
        # Opinions are learnt from emitters alone, so they have no say about an ordinary molecule.
        say = (1 - calculated_share(samples) / max(CALCULATED_SHARES)).clip(0)
        return first, say * np.nan_to_num(second - first), earlier["novelty"].to_numpy(float)


def column_of(opinion: str, target: str) -> str:
    return f"_{opinion}_{target}"


def _shares(terms: Floats, novelty: Floats) -> Floats:
    logits = terms[0] + terms[1] * (novelty - TYPICAL_NOVELTY) / NOVELTY_STEP
    return LARGEST_SHARE * special.expit(logits)
