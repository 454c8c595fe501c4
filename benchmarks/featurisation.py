"""SMILES to tensor: tadflow beside the off-the-shelf chain, one core each.

    ./run python benchmarks/featurisation.py [EMITTER ...]

By default all twelve of emitters.csv. The chain's results are kept, as they take half an hour.
"""

import os
import sys
from contextlib import chdir
from functools import partial
from pathlib import Path

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

import chain
import featurise
import numpy as np
import pandas as pd
import references
from rdkit import Chem

from tadflow.chemistry import vibrations
from tadflow.chemistry.engines import mopac
from tadflow.chemistry.isolation import run_isolated
from tadflow.chemistry.records import Conformer, Orbitals
from tadflow.chemistry.structure import with_hydrogens
from tadflow.running.layout import Molecule

FINE_GRID_LEVEL, FINE_GRID_MOST_ATOMS = 2, 94  # beyond this the reference takes minutes


def cost_and_agreement(name: str, smiles: str) -> dict[str, float]:
    structure, folder = Chem.CanonSmiles(smiles), featurise.WORK / name
    mol = with_hydrogens(structure)
    molecule = Molecule(structure, mol.GetNumAtoms())
    theirs, ours = chain.run_chain(structure, folder), featurise.timed(molecule, folder / "tadflow")
    outcomes = featurise.outcomes(molecule, folder / "tadflow")
    records = {stage: outcome.record for stage, outcome in outcomes.items()}
    with chdir(folder / "tadflow"):
        compared = run_isolated(partial(agreement, mol, records, folder))
    return {
        "atoms": molecule.atom_count,
        **{f"chain_{step}_s": cost["cpu_s"] for step, cost in theirs.items()},
        **{f"{stage}_s": outcome.seconds for stage, outcome in outcomes.items()},
        "tadflow_s": ours["cpu_s"],
        "ratio": sum(cost["cpu_s"] for cost in theirs.values()) / ours["cpu_s"],
    } | compared


def agreement(mol: Chem.Mol, records: dict, folder: Path) -> dict[str, float]:
    """Runs in a fork, in a folder where MOPAC may write."""
    os.dup2(os.open("mopac.log", os.O_WRONLY | os.O_CREAT), 2)
    xyz = folder / "xtbopt.xyz"
    energy_hartree = float(xyz.read_text().split()[2])
    conformer = Conformer(np.loadtxt(xyz, skiprows=2, usecols=(1, 2, 3)), energy_hartree)
    positions, reference = references.force_spectrum(folder / "force.aux")
    inferred = vibrations.probed_spectrum(mol, positions, mopac.Pm7(mol))
    partnered, cosine = references.spectral_agreement(inferred, reference)

    ours, theirs = (references.gfn1_kcal_mol(mol, one) for one in (records["conformer"], conformer))
    return {
        "above_chain_kcal_mol": ours - theirs,
        "partnered": partnered,
        "cosine": cosine,
        "hirshfeld_error": grid_error(mol, records["conformer"], records["orbitals"]),
    }


def grid_error(mol: Chem.Mol, conformer: Conformer, stored: Orbitals) -> float:
    if mol.GetNumAtoms() > FINE_GRID_MOST_ATOMS:
        return np.nan
    positions = conformer.positions_angstrom
    wavefunction = mopac.wavefunction(mol, positions, 2)
    fine = references.hirshfeld_shares(mol, positions, wavefunction, FINE_GRID_LEVEL)
    return np.abs(stored.hirshfeld_weights[stored.homo - 1 : stored.homo + 3] - fine).max()


def main() -> None:
    emitters = pd.read_csv(Path(__file__).with_name("emitters.csv"), index_col="id")["smiles"]
    names = sys.argv[1:] or emitters.index
    table = pd.DataFrame([cost_and_agreement(name, emitters[name]) for name in names], names)
    print(table.round(3).to_string())
    print(f"\nCPU time, geometric mean: {np.exp(np.log(table['ratio']).mean()):.1f} times less")
    print(f"Modes with a partner: {table['partnered'].mean():.0%}")


if __name__ == "__main__":
    main()
