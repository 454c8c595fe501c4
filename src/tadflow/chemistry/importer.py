"""A label table from a folder of Gaussian or ORCA outputs, read with cclib."""

import logging
from contextlib import chdir
from pathlib import Path
from typing import Any

import cclib
import numpy as np
import pandas as pd
from numpy.typing import NDArray
from rdkit import Chem
from rdkit.Chem import rdDetermineBonds

from tadflow.chemistry import excited
from tadflow.chemistry.isolation import run_isolated
from tadflow.chemistry.records import Conformer
from tadflow.chemistry.scratch import scratch_folder
from tadflow.chemistry.structure import placed
from tadflow.errors import CalculationError, TadflowError
from tadflow.inputs.structures import check

COLUMNS = [
    "id",
    "smiles",
    "status",
    "message",
    "s1_ev",
    "t1_ev",
    "delta_est_ev",
    "oscillator_strength",
    "da_angle_deg",
]
TIME_LIMIT_S = 600


def read_folder(folder: Path | None) -> pd.DataFrame:
    """A row for each .log or .out file. One that gives no label says why."""
    paths = (
        sorted(p for p in folder.rglob("*") if p.suffix.lower() in (".log", ".out"))
        if folder
        else []
    )
    if not folder or not paths:
        raise TadflowError("set properties.qc_outputs to a folder with .log or .out files")
    rows = []
    for path in paths:
        try:
            row = {"status": "ok"} | _read(path)
        except Exception as error:  # cclib meets unknown versions with any exception at all
            unreadable = f"cclib {cclib.__version__} cannot read it ({error!r})"
            reason = error if isinstance(error, CalculationError) else unreadable
            row = {"status": "failed", "message": " ".join(str(reason).split())}
        rows.append({"id": str(path.relative_to(folder))} | row)
    return pd.DataFrame(rows, columns=COLUMNS).round(4)


def _read(path: Path) -> dict[str, Any]:
    parser = cclib.io.ccopen(str(path), loglevel=logging.CRITICAL)
    if parser is None:
        raise CalculationError("not an output that cclib knows")
    data = parser.parse()
    if not data.metadata.get("success"):
        raise CalculationError("the calculation did not finish")
    if not hasattr(data, "etenergies"):
        raise CalculationError("no excited states: not a TD-DFT output")
    if data.charge or data.mult != 1:
        raise CalculationError("not a neutral, closed-shell molecule")

    positions = data.atomcoords[-1]
    mol = _molecule(data.atomnos, positions)
    row: dict[str, Any] = {"smiles": check(Chem.MolToSmiles(Chem.RemoveHs(mol))).smiles}
    energies_ev = data.etenergies * cclib.parser.utils.convertor(1.0, "wavenumber", "eV")
    for name, spin in (("s1_ev", "Singlet"), ("t1_ev", "Triplet")):
        states = np.flatnonzero([symbol.startswith(spin) for symbol in data.etsyms])
        if not len(states):
            row["message"] = f"no {spin.lower()} states, so no ΔEst"
            continue
        lowest = states[energies_ev[states].argmin()]
        row[name] = energies_ev[lowest]
        if spin == "Singlet":
            row["oscillator_strength"] = data.etoscs[lowest]
    row["delta_est_ev"] = row.get("s1_ev", np.nan) - row.get("t1_ev", np.nan)
    with scratch_folder() as folder, chdir(folder):  # GFN1's orbitals choose the bond
        cheap = run_isolated(
            lambda: excited.compute(mol, Conformer(positions, np.nan), given=True), TIME_LIMIT_S
        )
    return row | {"da_angle_deg": cheap.da_angle_deg}


def _molecule(numbers: NDArray, positions_angstrom: NDArray) -> Chem.Mol:
    atoms = Chem.RWMol()
    for number in numbers.tolist():
        atoms.AddAtom(Chem.Atom(number))
    mol = placed(atoms, positions_angstrom)
    rdDetermineBonds.DetermineBonds(mol)
    return mol
