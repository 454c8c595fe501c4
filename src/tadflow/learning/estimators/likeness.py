"""Whether a molecule is like the published emitters or like an ordinary dye, and its gap if not.

The literature holds only what worked, so a model of it gives every molecule a small gap. That is
right where a chemist would have expected TADF. Elsewhere the π-electron model's gap stands.
"""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pandas as pd
from scipy import special

from tadflow.features.graphs import Floats
from tadflow.features.samples import Samples
from tadflow.learning.dataset import Dataset
from tadflow.learning.stored import stored

GAP, RATE, LOG_ODDS = "delta_est_ev", "log10_krisc", "_emitter_log_odds"
LEARNT_RATE = "_learnt_log10_krisc"
LOG10_FASTEST_RATE = 13.0  # of a molecular vibration, in s⁻¹
LOG10_SLOWEST_RATE = 2.0  # slower than this, a triplet decays first and no rate is measured
EV_PER_DECADE = 0.0592  # kT ln 10 at 298 K
# The share of the calculated gap, by the log odds of being an emitter. It never reaches 1, since
# measured gaps are smaller than vertical ones. Chosen on the development papers, as the least that
# gives ordinary molecules their large gaps; a molecule of no known design gets it sooner.
SHARE_LOG_ODDS, CALCULATED_SHARES, NO_DESIGN_LOG_ODDS = (-8, -5, -2.5, -1), (0.85, 0.5, 0.45, 0), -4
EVEN_LOG_ODDS, STEEPNESS = -3.0, 2.0  # a molecule is taken for a dye only if that is far likelier


@stored("likeness")
@dataclass(frozen=True)
class Likeness:
    """A logistic regression of emitters with a measured gap against dyes."""

    slopes: dict[str, float]
    intercept: float

    blocks: ClassVar = ("structure_descriptors",)

    @classmethod
    def fit(cls, data: Dataset) -> Likeness:
        from sklearn.linear_model import LogisticRegression

        is_only_dye = ~data.origins["molecule"].isin(data.emitters().origins["molecule"])
        kinds = data.take(np.flatnonzero(data.is_dye & is_only_dye)), data.labelled([GAP])
        traits = pd.concat([_traits(kind.distinct()) for kind in kinds], keys=[0, 1])
        line = LogisticRegression(alpha=0.1, max_iter=1000).fit(traits, traits.index.droplevel(1))
        return cls(dict(zip(traits, line.coef_[0].tolist(), strict=True)), line.intercept_[0])

    def predict(self, samples: Samples) -> pd.DataFrame:
        log_odds = _traits(samples)[list(self.slopes)] @ list(self.slopes.values()) + self.intercept
        return pd.DataFrame({LOG_ODDS: log_odds})


@stored("gap_from_physics")
@dataclass(frozen=True)
class GapFromPhysics:
    """Moves the gap of an earlier step to the calculated one, as far as the molecule is a dye.

    Too few inverted gaps have been measured to learn from, so those are calculated too. Nor
    has k_RISC been measured across large gaps, so it is held under the gap's Boltzmann limit.
    """

    blocks: ClassVar = ("structure_descriptors",)

    def predict(self, samples: Samples) -> pd.DataFrame:
        calculated = _calculated_gap_ev(samples["structure_descriptors"])
        return _gap_moved(samples, calculated - samples.earlier[GAP])


@stored("gap_from_states")
@dataclass(frozen=True)
class GapFromStates:
    """After `GapFromPhysics`: the excited-state calculation takes the π-electron model's place.

    It is the better one for ordinary molecules, but overstates multi-resonance gaps.
    """

    blocks: ClassVar = ("structure_descriptors", "calculated_states")

    def predict(self, samples: Samples) -> pd.DataFrame:
        if GAP not in samples.earlier:
            return pd.DataFrame(index=range(len(samples)))
        descriptors, states = samples["structure_descriptors"], samples["calculated_states"]
        change_ev = states["s1_ev"] - states["t1_ev"] - _calculated_gap_ev(descriptors)
        return _gap_moved(samples, np.where(_alternates(descriptors), 0, change_ev))


def calculated_share(samples: Samples) -> Floats:
    """How much of the gap is calculated rather than learnt: 0 for a molecule like the emitters."""
    descriptors = samples["structure_descriptors"]
    is_inverted = (descriptors["is_inverted-gap"] > 0) & (_calculated_gap_ev(descriptors) < 0)
    log_odds = samples.earlier.get(LOG_ODDS, np.inf) + NO_DESIGN_LOG_ODDS * descriptors["is_other"]
    return np.where(is_inverted, 1, np.interp(log_odds, SHARE_LOG_ODDS, CALCULATED_SHARES))


def likeness(samples: Samples) -> Floats:
    """From 0 for a dye to 1 for an emitter, as an earlier step found it; 1 without such a step."""
    log_odds = np.asarray(samples.earlier.get(LOG_ODDS, np.full(len(samples), np.inf)))
    return special.expit(STEEPNESS * (log_odds - EVEN_LOG_ODDS))


def _gap_moved(samples: Samples, change_ev: Floats) -> pd.DataFrame:
    table = pd.DataFrame({GAP: samples.earlier[GAP] + calculated_share(samples) * change_ev})
    if RATE in samples.earlier:
        fastest = LOG10_FASTEST_RATE - table[GAP] / EV_PER_DECADE
        # Kept, since a later step may narrow the gap again.
        table[LEARNT_RATE] = samples.earlier.get(LEARNT_RATE, samples.earlier[RATE])
        table[RATE] = table[LEARNT_RATE].clip(upper=fastest.clip(LOG10_SLOWEST_RATE))
    return table


def _calculated_gap_ev(descriptors: pd.DataFrame) -> Floats:
    """Double excitations narrow a gap only where hole and electron lie on alternate atoms."""
    widest = descriptors[["gap_ev", "singles_gap_ev"]].max(axis=1)
    return np.where(_alternates(descriptors), descriptors["gap_ev"], widest)


def _alternates(descriptors: pd.DataFrame) -> pd.Series:
    return descriptors["is_multi-resonance"] + descriptors["is_inverted-gap"] > 0


def _traits(samples: Samples) -> pd.DataFrame:
    descriptors = samples["structure_descriptors"]
    gap_ev, multi_resonance = _calculated_gap_ev(descriptors), descriptors["is_multi-resonance"]
    traits = {
        "gap_ev": gap_ev,
        "multi_resonance": multi_resonance,
        "multi_resonance_gap_ev": multi_resonance * gap_ev,
        "no_known_design": descriptors["is_other"],
        "log_heavy_atoms": np.log(descriptors["heavy_atoms"]),
        "root_charge_transfer": np.sqrt(descriptors["s1_charge_transfer"].clip(0)),
        "root_oscillator_strength": np.sqrt(descriptors["oscillator_strength"].clip(0, 1)),
        "has_carbazole_like_donor": descriptors["count_pyrrole_n"] > 0,
        "has_acridan_like_donor": descriptors["count_ring_amine_n"] > 0,
    }
    return pd.DataFrame(traits, dtype=float)
