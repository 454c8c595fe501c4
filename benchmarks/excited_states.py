"""The calculated states against best estimates and measurements, to which nothing was fitted.

    PYTHONPATH=fitting ./run python benchmarks/excited_states.py DATA_FOLDER CACHE [EMITTERS]

Beside each error stand those of the singles of the stage `excited`, and of the set's own median.
"""

import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
from conformers import Conformers

from tadflow.chemistry import excited
from tadflow.chemistry.photophysics import stage
from tadflow.chemistry.photophysics.record import N_PI_STAR
from tadflow.chemistry.units import HC_EV_NM
from tadflow.data.sources import public_measurements
from tadflow.features.emitter_class import MULTI_RESONANCE, emitter_class
from tadflow.running.state_table import row


def calculated(smiles, conformers):
    rows = []
    for text in smiles:
        mol, conformer = conformers[text]
        start_s = time.process_time()
        record = stage.compute(mol, conformer)
        seconds = time.process_time() - start_s
        singles = excited.compute(mol, conformer).descriptors
        about = {"atoms": mol.GetNumAtoms(), "class": emitter_class(mol), "seconds": seconds}
        rows.append(row(record) | singles | about | {"is_n": record.s1_gas_character == N_PI_STAR})
    return pd.DataFrame(rows, smiles)


def compare(title, truth, **estimates):
    truth = truth.dropna()
    print(f"{title}, {len(truth)} molecules; the median errs by {_mae(truth - truth.median()):.3f}")
    for name, values in estimates.items():
        errors, rank = (values - truth).dropna(), values.corr(truth, "spearman")
        print(f"  {name}: MAE {_mae(errors):.3f}, bias {errors.mean():+.3f}, Spearman {rank:.2f}")


def _mae(errors):
    return errors.abs().mean()


def best_estimates(data, conformers):
    for name in ("triangulenes", "quest"):
        truth = pd.read_csv(data / f"reference-gaps/{name}.csv", index_col="smiles")
        found = calculated(truth.index, conformers)
        gaps = {
            "states": found["s1_gas_ev"] - found["t1_gas_ev"],
            "singles": found["ci_splitting_ev"],
        }
        compare(f"{name}: gap", truth["delta_est_ev"], **gaps)
        print(f"  inverted: {(gaps['states'] < 0).sum()}, for {(truth['delta_est_ev'] < 0).sum()}")
        compare(f"{name}: S1", truth["s1_ev"], states=found["s1_gas_ev"], singles=found["ci_s1_ev"])
    is_n = truth["s1_type"] == "n-pi*"
    compare("quest, n→π*: gap", truth["delta_est_ev"][is_n], **gaps)
    compare("quest, n→π*: S1", truth["s1_ev"][is_n], states=found["s1_gas_ev"])
    right = (found["is_n"] == is_n).mean(), ((found["s1_sigma_share"] > 0.5) == is_n).mean()
    print("S1's type is right for {:.0%}; by the singles, for {:.0%}".format(*right))


def measurements(public, conformers, count):
    """A random sample of the emitters whose conformers are shipped, against their median values."""
    values = public.query("source == 'firefly' and scored").pivot_table(
        "value", "structure", "target", "median"
    )
    shipped = public["structure"][public["source"] == "deep4chem"]
    truth = values[values.index.isin(shipped)].dropna(subset="delta_est_ev")
    truth = truth.sample(min(count, len(truth)), random_state=0)
    found = calculated(truth.index, conformers)
    gaps = {"states": found["calculated_delta_est_ev"], "singles": found["ci_splitting_ev"]}
    compare("ΔEst", truth["delta_est_ev"], **gaps)
    compare(
        "ΔEst, multi-resonance", truth["delta_est_ev"][found["class"] == MULTI_RESONANCE], **gaps
    )
    emission_ev = found["s1_vertical_ev"] - 2 * found["s1_reorganisation_ev"]
    compare(
        "emission, eV",
        HC_EV_NM / truth["emission_nm"],
        states=emission_ev,
        singles=found["ci_s1_ev"],
    )
    for rate in ("log10_kr", "log10_krisc"):
        compare(rate, truth[rate], states=found[f"calculated_{rate}"])
    slope, level = np.polyfit(np.log(found["atoms"] / 100), np.log(found["seconds"]), 1)
    print(f"{np.exp(level):.2f} CPU s at 100 atoms, rising as their number to the {slope:.1f}")
    return found.join(truth)


if __name__ == "__main__":
    data, conformers = Path(sys.argv[1]), Conformers(Path(sys.argv[2]))
    best_estimates(data, conformers)
    public = public_measurements(["firefly", "deep4chem"], data, conformers.cache.folder)
    measurements(public, conformers, int(sys.argv[3]) if sys.argv[3:] else 80)
