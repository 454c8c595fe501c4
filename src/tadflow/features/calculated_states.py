"""What the two excited-state stages found, on scales that suit a regression on measurements."""

import numpy as np
import pandas as pd

from tadflow.chemistry.photophysics.record import N_PI_STAR, STATE_NAMES, Photophysics
from tadflow.features.samples import Molecules
from tadflow.learning.transforms import signed_root

STAGES = ("excited", "photophysics")
# Added before a logarithm: below these, the differences are the calculation's noise.
LEAST_STRENGTH, LEAST_COUPLING_CM1, LEAST_KR_PER_S, LEAST_KRISC_PER_S = 0.002, 0.02, 1e5, 100
ON_ROOTS = "strength|splitting|exchange|spacing|above"  # of the descriptors; most are near zero


def compute(molecules: Molecules) -> pd.DataFrame:
    """NaN for a molecule whose calculation failed."""
    simple = molecules["excited_states"].drop(columns=["atom_count", "given_geometry"])
    skewed = simple.filter(regex=ON_ROOTS).columns
    simple = simple.assign(**{name: signed_root(simple[name]) for name in skewed})
    rows = [_row(record) if record else {} for record in molecules.records["photophysics"]]
    return pd.DataFrame(rows, dtype=float).join(simple.fillna({"da_angle_deg": 0}))


def _row(found: Photophysics) -> dict[str, float]:
    s1_ev, t1_ev, t2_ev, t3_ev = found.energies_ev
    return {
        "s1_ev": s1_ev,
        "t1_ev": t1_ev,
        "root_gap": float(signed_root(s1_ev - t1_ev)),
        "root_gas_gap": float(signed_root(found.s1_gas_ev - found.t1_gas_ev)),
        "t2_above_s1_ev": t2_ev - s1_ev,
        "t3_above_s1_ev": t3_ev - s1_ev,
        "s1_dichloromethane_ev": found.s1_dichloromethane_ev,
        "solvent_shift_ev": found.s1_gas_ev - found.s1_dichloromethane_ev,
        **{
            f"{state}_charge_transfer": electrons
            for state, electrons in zip(STATE_NAMES, found.charge_transfers, strict=True)
        },
        "s1_reorganisation_ev": found.reorganisations_ev[0],
        "t1_reorganisation_ev": found.reorganisations_ev[1],
        "s1_is_n_pi_star": found.characters[0] == N_PI_STAR,
        "a_triplet_is_n_pi_star": N_PI_STAR in found.characters[1:],
        "log10_t1_coupling": np.log10(found.spin_orbit_cm1[0] + LEAST_COUPLING_CM1),
        "log10_coupling": np.log10(np.linalg.norm(found.spin_orbit_cm1) + LEAST_COUPLING_CM1),
        "log10_strength": np.log10(found.oscillator_strength + LEAST_STRENGTH),
        "log10_thermal_strength": np.log10(found.thermal_oscillator_strength + LEAST_STRENGTH),
        "twist_spread_deg": found.twist_spread_deg or 0.0,
        "log10_kr": np.log10(found.kr_per_s + LEAST_KR_PER_S),
        "log10_krisc": np.log10(found.krisc_per_s + LEAST_KRISC_PER_S),
    }
