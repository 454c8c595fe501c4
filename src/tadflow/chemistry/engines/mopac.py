"""PM7, in process through MOPAC's library."""

import os
import re
from dataclasses import dataclass
from functools import partial
from math import isqrt
from pathlib import Path
from warnings import warn

import numpy as np
from mopactools import api
from numpy.typing import NDArray
from rdkit import Chem

from tadflow.chemistry.isolation import run_isolated
from tadflow.chemistry.structure import atomic_numbers
from tadflow.chemistry.units import DEBYE_E_ANGSTROM, EV_KCAL_MOL
from tadflow.errors import CalculationError, FallbackWarning

# Left to its default, MOPAC's OpenMP runtime pins every forked calculation to the first core.
os.environ["KMP_AFFINITY"] = "none"

FIELD_V_ANGSTROM = 0.03  # weak enough for a linear response, strong against the SCF's noise
FIELD_SCF_TOLERANCE = 0.02  # gives the derivatives to 0.5%
# Without Pulay's converger, charge sloshes between crowded carbazoles for hundreds of iterations.
SCF_FIRST_TRY, SCF_RESCUE = "PULAY", "SHIFT=50 ITRY=2000"
MDYN_ANGSTROM_KCAL_MOL = 143.9325  # 1 mdyn/Å in kcal/(mol Å²)


@dataclass(frozen=True)
class Wavefunction:
    """Orbitals about the gap, in PM7's orthogonalised Slater basis."""

    basis_atom: NDArray
    basis_label: NDArray  # S, PX, PY, PZ, X2, XZ, Z2, YZ, XY
    basis_zeta_per_bohr: NDArray
    basis_principal_number: NDArray
    overlap: NDArray
    coefficients: NDArray  # basis function, orbital
    energies_ev: NDArray
    homo: int  # a column of `coefficients`


class Pm7:
    """The PM7 energy surface. Each SCF starts from `density`, and leaves its own there."""

    def __init__(self, mol: Chem.Mol, scf_tolerance: float = 1.0) -> None:
        self.scf_tolerance = scf_tolerance  # relative to MOPAC's default
        self.density = np.zeros(0)  # of one spin, as a packed lower triangle
        self.dipole_e_angstrom = np.zeros(3)  # at the positions last evaluated
        self._system = api.MopacSystem()
        self._system.atom = atomic_numbers(mol)
        self._system.natom = self._system.natom_move = mol.GetNumAtoms()

    def __call__(self, positions_angstrom: NDArray) -> tuple[float, NDArray]:
        self._system.coord = positions_angstrom.flatten()
        self._system.tolerance = self.scf_tolerance
        state = api.MopacState()
        state.mpack, state.pa = len(self.density), self.density
        result = api.from_data(self._system, state)
        if result.error_msg:
            warn("a PM7 SCF was restarted from atomic densities", FallbackWarning, 2)
            state = api.MopacState()
            result = api.from_data(self._system, state)
        if result.error_msg:
            raise CalculationError(f"PM7: {'; '.join(result.error_msg)}")
        self.density = state.pa.copy()
        self.dipole_e_angstrom = result.dipole * DEBYE_E_ANGSTROM
        return result.heat, result.coord_deriv.reshape(-1, 3).copy()


def wavefunction(mol: Chem.Mol, positions_angstrom: NDArray, window: int) -> Wavefunction:
    """Up to `window` occupied and as many empty orbitals."""
    _run("orbitals", mol, positions_angstrom, f"1SCF RELSCF=0.1 AUX(PRECISION=3,MOS={window})")
    aux = _read_aux("orbitals")
    size = len(aux["AO_ZETA"])
    return Wavefunction(
        basis_atom=aux["AO_ATOMINDEX"].astype(int) - 1,
        basis_label=aux["ATOM_SYMTYPE"],
        basis_zeta_per_bohr=aux["AO_ZETA"].astype(float),
        basis_principal_number=aux["ATOM_PQN"].astype(int),
        overlap=_symmetric(aux["OVERLAP_MATRIX"], size),
        coefficients=aux["EIGENVECTORS"].astype(float).reshape(-1, size).T,
        energies_ev=aux["EIGENVALUES"].astype(float),
        homo=int((aux["MOLECULAR_ORBITAL_OCCUPANCIES"].astype(float) > 1).sum()) - 1,
    )


def dipole_derivatives_e(
    mol: Chem.Mol, positions_angstrom: NDArray, gradient: NDArray, density: NDArray
) -> NDArray:
    """dμ/dx with shape (3, 3N), from the change of the gradient in three electric fields.

    `gradient` and `density` are those of a tightly converged `Pm7` at these positions.
    """
    _write_density("field", mol, density)
    jobs = [
        f"1SCF GRADIENTS RELSCF={FIELD_SCF_TOLERANCE} OLDENS FIELD=({x},{y},{z})"
        for x, y, z in FIELD_V_ANGSTROM * np.eye(3)
    ]
    output = _run("field", mol, positions_angstrom, *jobs)
    perturbed = np.array(re.findall(r"(-?\d+\.\d+) +KCAL/ANGSTROM", output), dtype=float)
    return (perturbed.reshape(3, -1) - gradient.ravel()) / (FIELD_V_ANGSTROM * EV_KCAL_MOL)


def full_hessian(mol: Chem.Mol, positions_angstrom: NDArray, density: NDArray) -> NDArray:
    """MOPAC's own FORCE calculation, from 6N gradients, in kcal/(mol Å²)."""
    # LET: our optimiser has judged convergence. NOREOR: keep the frame of the positions.
    _write_density("force", mol, density)
    _run("force", mol, positions_angstrom, "FORCE LET NOREOR OLDENS AUX(PRECISION=3,MOS=0)")
    aux = _read_aux("force")
    root_masses = np.repeat(np.sqrt(aux["ISOTOPIC_MASSES"].astype(float)), 3)
    weighted = _symmetric(aux["HESSIAN_MATRIX"], len(root_masses))
    return weighted * np.outer(root_masses, root_masses) * MDYN_ANGSTROM_KCAL_MOL


def _run(name: str, mol: Chem.Mol, positions_angstrom: NDArray, *jobs: str) -> str:
    """The output of one input file with these lines of keywords, run in the working directory."""
    atoms = "\n".join(
        f"{atom.GetSymbol()} {x:.8f} 1 {y:.8f} 1 {z:.8f} 1"
        for atom, (x, y, z) in zip(mol.GetAtoms(), positions_angstrom, strict=True)
    )
    deck = Path(f"{name}.mop")
    for convergers in (SCF_FIRST_TRY, SCF_RESCUE):
        texts = (f"PM7 NOSYM GEO-OK THREADS=1 {job} {convergers}\n\n\n{atoms}\n" for job in jobs)
        deck.write_text("\n".join(texts))
        # The library writes an AUX file only once in a process, so each file gets a fork.
        run_isolated(partial(api.from_file, str(deck)))
        output = deck.with_suffix(".out").read_text()
        # MOPAC's status says little: only a finished SCF reports a heat of formation.
        finished = len(re.findall(r"HEAT OF FORMATION += ", output)) >= len(jobs)
        if finished and "UNABLE TO ACHIEVE" not in output:
            return output
        warn(f"a PM7 SCF needed {SCF_RESCUE}", FallbackWarning, 2)
    raise CalculationError(f"PM7 SCF did not converge, even with {SCF_RESCUE}: see {name}.out")


def _write_density(name: str, mol: Chem.Mol, density: NDArray) -> None:
    """The file that OLDENS reads: one Fortran record, which starts and ends with its length."""
    basis_size = isqrt(2 * len(density))
    record = np.array([basis_size, mol.GetNumAtoms()], np.int32).tobytes() + density.tobytes()
    length = np.int32(len(record)).tobytes()
    Path(f"{name}.den").write_bytes(length + record + length)


def _read_aux(name: str) -> dict[str, NDArray]:
    """The words of each section of an AUX file, by the section's name without unit or size."""
    text = re.sub(r"(?m)^ #.*", "", Path(f"{name}.aux").read_text())
    parts = re.split(r"(?m)^ ([A-Z][A-Z_.]+)[^=\n]*=", text)
    return {
        key: np.array(words.split()) for key, words in zip(parts[1::2], parts[2::2], strict=True)
    }


def _symmetric(lower_triangle: NDArray, size: int) -> NDArray:
    matrix = np.zeros((size, size))
    matrix[np.tril_indices(size)] = lower_triangle.astype(float)
    return matrix + np.tril(matrix, -1).T
