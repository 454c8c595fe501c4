"""Fit `singles.Couplings` and `singles.SHIFT_EV`, and record the molecules that they saw.

    ./run python fitting/couplings.py DATA_FOLDER CACHE

Stored models read descriptors that rest on these constants, so the script prints what it finds
beside the values in use, and changes none.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from conformers import Conformers
from scipy.optimize import least_squares
from state_labels import reserved

from tadflow.chemistry import excited
from tadflow.chemistry.singles import SHIFT_EV, Couplings
from tadflow.chemistry.structure import with_hydrogens
from tadflow.chemistry.units import HC_EV_NM
from tadflow.data.sources import public_measurements
from tadflow.running.layout import Molecule

RECORD = Path(__file__).with_name("couplings_molecules.csv")


def fit_couplings(rows, conformers):
    problems = [excited.singles_of(*conformers[text]) for text in rows["structure"]]
    gaps_ev = rows["value"].to_numpy()

    def errors_ev(constants):
        states = (one.solve(Couplings(*constants)) for one in problems)
        return np.array([s.energies_ev[0] - t.energies_ev[0] for s, t in states]) - gaps_ev

    weights = 1 / np.sqrt(gaps_ev + 0.15)  # small gaps are the ones that matter
    best = least_squares(
        lambda x: weights * errors_ev(x), Couplings(), loss="soft_l1", f_scale=0.05, max_nfev=3
    ).x
    for name, constants in (
        ("in use", Couplings()),
        ("fitted", Couplings(*best.round(2).tolist())),
    ):
        print(f"{name}: {constants}, MAE {np.abs(errors_ev(constants)).mean():.3f} eV")


def fit_shift(rows, cache):
    """The shift that puts the median S1 at the median emission, and the emitters that it saw."""
    keys = {text: Molecule(text, with_hydrogens(text).GetNumAtoms()) for text in rows["structure"]}
    found = {text: cache.load("excited", key) for text, key in keys.items()}
    s1_ev = pd.Series(
        {text: one.record.descriptors["ci_s1_ev"] for text, one in found.items() if one}
    )
    rows = rows[rows["structure"].isin(s1_ev.index)]
    emission_ev = HC_EV_NM / rows.groupby("structure")["value"].median()
    fitted_ev = SHIFT_EV + emission_ev.median() - s1_ev.median()
    print(f"SHIFT_EV in use: {SHIFT_EV}, fitted: {fitted_ev:.2f}, on {len(s1_ev)} emitters")
    return rows


if __name__ == "__main__":
    conformers = Conformers(Path(sys.argv[2]))
    downloads = conformers.cache.folder / "downloads"
    public = public_measurements(["bu_peng", "deep4chem"], Path(sys.argv[1]), downloads)
    gaps = reserved(public).query("target == 'delta_est_b3lyp_ev'")
    peaks = public.query("source == 'deep4chem' and target == 'emission_nm'")
    seen = {"SHIFT_EV": fit_shift(peaks, conformers.cache), "Couplings": gaps}
    record = pd.concat(seen, names=["constant"]).reset_index()[["constant", "source", "molecule"]]
    record.drop_duplicates().sort_values(list(record)).to_csv(RECORD, index=False)
    fit_couplings(gaps, conformers)
