"""From a predicted PLQY to a distribution for the measured one, learnt on held-out papers."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, special

COVERAGE = 0.8
BRIGHT_PERCENT = 85.0
EDGE = 0.01  # a beta distribution cannot hold exactly 0 or 1


@dataclass(frozen=True)
class Calibration:
    """A beta distribution whose mean is logistic in the prediction's logit."""

    intercept: float
    slope: float
    log_precision: float
    tail: float = (1 - COVERAGE) / 2  # adjusted so that the interval covers what it says

    @classmethod
    def fit(cls, predicted_percent: NDArray, measured_percent: NDArray) -> "Calibration":
        measured = np.clip(measured_percent / 100, EDGE, 1 - EDGE)

        def surprise(parameters: NDArray) -> float:
            a, b = cls(*parameters)._shape(predicted_percent)
            return np.mean(special.betaln(a, b) - a * np.log(measured) - b * np.log1p(-measured))

        best = optimize.minimize(surprise, [0, 1, 1], bounds=[(-5, 5), (0, 3), (-1, 6)]).x.tolist()
        ranks = special.betainc(*cls(*best)._shape(predicted_percent), measured_percent / 100)
        return replace(
            cls(*best), tail=float(np.quantile(np.minimum(ranks, 1 - ranks), 1 - COVERAGE))
        )

    def interval_percent(self, predicted_percent: NDArray) -> tuple[NDArray, NDArray]:
        a, b = self._shape(predicted_percent)
        low, high = (100 * special.betaincinv(a, b, level) for level in (self.tail, 1 - self.tail))
        return np.minimum(low, predicted_percent), np.maximum(high, predicted_percent)

    def probability_bright(self, predicted_percent: NDArray) -> NDArray:
        return special.betaincc(*self._shape(predicted_percent), BRIGHT_PERCENT / 100)

    def _shape(self, predicted_percent: NDArray) -> tuple[NDArray, NDArray]:
        logit = special.logit(np.clip(predicted_percent / 100, EDGE, 1 - EDGE))
        mean = special.expit(self.intercept + self.slope * logit)
        precision = np.exp(self.log_precision)
        return mean * precision, (1 - mean) * precision
