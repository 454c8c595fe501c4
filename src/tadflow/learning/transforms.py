"""The scales on which targets are learnt. Each rises with the value, so bounds keep their side."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from tadflow.chemistry.units import HC_EV_NM
from tadflow.features.graphs import Floats
from tadflow.targets import TARGETS

# Gaps are measured to about this, so a square root should not stretch them any further apart.
ROOT_SOFTENING = 0.05
LOGIT_MARGIN = 0.04  # of the range, on either side, so that 0 and 100% stay finite


def to_scale(target: str, values: ArrayLike) -> Floats:
    x = np.asarray(values, dtype=float)
    match TARGETS[target].transform:
        case "root":
            return np.sign(x) * (np.sqrt(np.abs(x) + ROOT_SOFTENING) - ROOT_SOFTENING**0.5)
        case "log":
            return np.log(x)
        case "reciprocal":
            return -HC_EV_NM / x
        case "logit":
            start, span = _widened_range(target)
            return special.logit((x - start) / span)
    return x


def from_scale(target: str, scaled: ArrayLike) -> Floats:
    """The inverse, kept within the target's limits."""
    x = np.clip(np.asarray(scaled, dtype=float), *to_scale(target, TARGETS[target].limits))
    match TARGETS[target].transform:
        case "root":
            return np.sign(x) * ((np.abs(x) + ROOT_SOFTENING**0.5) ** 2 - ROOT_SOFTENING)
        case "log":
            return np.exp(x)
        case "reciprocal":
            return -HC_EV_NM / x
        case "logit":
            start, span = _widened_range(target)
            return (start + span * special.expit(x)).clip(*TARGETS[target].limits)
    return x


def signed_root(values: ArrayLike) -> Floats:
    x = np.asarray(values, dtype=float)
    return np.sign(x) * np.sqrt(np.abs(x))


def _widened_range(target: str) -> tuple[float, float]:
    least, most = TARGETS[target].limits
    return least - LOGIT_MARGIN * (most - least), (1 + 2 * LOGIT_MARGIN) * (most - least)
