"""From a prediction to a distribution for the measurement, learnt from held-out errors.

On the target's own scale, measurement = prediction + width × error. The width follows the molecule
through a few clues. The error has the quantiles that it had near that prediction, so it is skewed
where the truth is, as below a PLQY of 100%.
"""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy import special

from tadflow.features.graphs import Floats
from tadflow.features.structure_descriptors import CLASSES
from tadflow.learning.stored import stored
from tadflow.learning.transforms import from_scale, to_scale
from tadflow.targets import TARGETS

INTERVAL = (0.1, 0.9)
LEVELS = np.array([0, 0.005, 0.02, *np.linspace(0.05, 0.95, 19), 0.98, 0.995, 1])
KNOTS = 12
FEWEST_NEIGHBOURS, NEIGHBOUR_SHARE = 150, 0.2  # of the errors, for the quantiles at a knot
ERRORS_PER_CLUE = 30
WIDEST = 4.0  # the clues may stretch or shrink the usual width by this factor


@stored("calibration")
@dataclass(frozen=True)
class Calibration:
    target: str
    knots: Floats  # predictions, rising, on the target's scale
    levels: Floats  # probabilities, rising from 0 to 1
    errors: Floats  # knot, level: quantiles of (measurement - prediction) / width
    clue_slopes: dict[str, float] = field(default_factory=dict)  # of the width's logarithm
    clue_centres: dict[str, float] = field(default_factory=dict)

    @classmethod
    def fit(cls, held_out: pd.DataFrame, target: str) -> Calibration:
        rows = held_out.dropna(subset=[target, f"measured_{target}"])
        predicted = to_scale(target, rows[target])
        errors = to_scale(target, rows[f"measured_{target}"]) - predicted
        knots = np.unique(np.quantile(predicted, (np.arange(KNOTS) + 0.5) / KNOTS))
        count = max(FEWEST_NEIGHBOURS, round(NEIGHBOUR_SHARE * len(rows)))
        near = np.argsort(np.abs(predicted - knots[:, None]), axis=1, kind="stable")[:, :count]

        usual = np.interp(predicted, knots, np.abs(errors[near]).mean(axis=1)) + 1e-9
        clues = _clues(rows, target)
        slopes = _width_slopes(clues, np.abs(errors) / usual)
        centres = clues[list(slopes)].mean().to_dict()
        errors /= _widths(clues, slopes, centres)
        # Weibull's positions give a new error the stated chance, however few the old ones.
        quantiles = np.quantile(errors[near], LEVELS, axis=1, method="weibull").T
        return cls(target, knots, LEVELS, quantiles, slopes, centres)

    def columns(self, predicted: pd.DataFrame) -> pd.DataFrame:
        """The 80% interval, which always holds the prediction, and the threshold's probability.

        A working column holds each row's width, which the other methods read.
        """
        entry, values = TARGETS[self.target], predicted[self.target].to_numpy(float)
        widths = _widths(_clues(predicted, self.target), self.clue_slopes, self.clue_centres)
        predicted = predicted[[self.target]].assign(**{self._width_column: widths})
        places = np.abs(self.levels[:, None] - INTERVAL).argmin(axis=0)
        low, high = from_scale(self.target, self._quantiles(predicted)[:, places]).T
        bounds = np.minimum(low, values), np.maximum(high, values)
        found = dict(zip(entry.interval_columns, bounds, strict=True)) | {
            self._width_column: widths
        }
        if entry.threshold is not None:
            found[entry.threshold_column] = 1 - self.probability_below(predicted, entry.threshold)
        return pd.DataFrame(found, predicted.index)

    def probability_below(self, predicted: pd.DataFrame, value: float) -> Floats:
        least, most = TARGETS[self.target].limits
        if not least < value < most:
            return np.full(len(predicted), float(value >= most))
        quantiles, scaled = self._quantiles(predicted), to_scale(self.target, value)
        upper = (quantiles < scaled).sum(axis=1).clip(1, len(self.levels) - 1)
        below, above = np.take_along_axis(quantiles, upper[:, None] + [-1, 0], axis=1).T
        share = ((scaled - below) / (above - below + 1e-12)).clip(0, 1)
        return self.levels[upper - 1] + share * np.diff(self.levels)[upper - 1]

    def normal_scores(self, held_out: pd.DataFrame) -> pd.Series:
        """Each measurement's place in its distribution, as a standard normal deviate."""
        measured = to_scale(self.target, held_out[f"measured_{self.target}"])
        rows = zip(measured, self._quantiles(held_out), strict=True)
        places = np.array([np.interp(value, quantiles, self.levels) for value, quantiles in rows])
        return pd.Series(special.ndtri(places.clip(0.005, 0.995)), held_out.index)

    def _quantiles(self, predicted: pd.DataFrame) -> Floats:
        """Of the measurement, on the target's scale: row, level."""
        centres = to_scale(self.target, predicted[self.target])
        errors = np.column_stack([np.interp(centres, self.knots, one) for one in self.errors.T])
        return centres[:, None] + predicted[[self._width_column]].to_numpy(float) * errors

    @property
    def _width_column(self) -> str:
        return f"_{self.target}_width"


def _clues(predicted: pd.DataFrame, target: str) -> pd.DataFrame:
    """What a model knows of its own uncertainty. Its steps may give any of these, or none."""
    clues = predicted.filter(["novelty"]).astype(float)
    if f"_{target}_spread" in predicted:
        clues["log_spread"] = np.log(predicted[f"_{target}_spread"].astype(float) + 1e-6)
    if "emitter_class" in predicted:
        clues = clues.assign(
            **{name: 1.0 * (predicted["emitter_class"] == name) for name in CLASSES}
        )
    return clues


def _width_slopes(clues: pd.DataFrame, sizes: Floats) -> dict[str, float]:
    """A log-linear model of the errors' sizes, from as many clues as the errors can support."""
    from sklearn.linear_model import GammaRegressor  # slow to import; only training needs it

    clues = clues.loc[:, clues.std() > 1e-6].iloc[:, : len(sizes) // ERRORS_PER_CLUE]
    if clues.columns.empty:
        return {}
    # Capped, so that a few wrong labels do not set the width of all the rest.
    line = GammaRegressor(alpha=10 / len(sizes))
    line.fit((clues - clues.mean()) / clues.std(), sizes.clip(0.02, 8))
    return (line.coef_ / clues.std()).to_dict()


def _widths(clues: pd.DataFrame, slopes: dict[str, float], centres: dict[str, float]) -> Floats:
    values = clues.reindex(columns=list(slopes)).fillna(centres).to_numpy(float)
    logarithms = (values - [centres[name] for name in slopes]) @ list(slopes.values())
    return np.exp(logarithms).clip(1 / WIDEST, WIDEST)
