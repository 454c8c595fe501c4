"""Slow, plain versions of tadflow's answers, for the benchmarks and the tests."""

import re
from functools import cache
from math import factorial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from pyscf import dft, gto, scf
from pyscf.data import elements
from rdkit import Chem
from scipy import linalg

from tadflow.chemistry.engines.mopac import Wavefunction
from tadflow.chemistry.engines.xtb import Gfn1
from tadflow.chemistry.isolation import run_isolated
from tadflow.chemistry.records import Conformer, Vibrations
from tadflow.chemistry.spectrum import Spectrum

RADII_BOHR = np.linspace(0, 14, 7000)
HARMONICS = {
    "S": lambda x, y, z: 1,
    "PX": lambda x, y, z: 3**0.5 * x,
    "PY": lambda x, y, z: 3**0.5 * y,
    "PZ": lambda x, y, z: 3**0.5 * z,
    "X2": lambda x, y, z: 15**0.5 * (x * x - y * y) / 2,
    "XZ": lambda x, y, z: 15**0.5 * x * z,
    "Z2": lambda x, y, z: 5**0.5 * (3 * z * z - 1) / 2,
    "YZ": lambda x, y, z: 15**0.5 * y * z,
    "XY": lambda x, y, z: 15**0.5 * x * y,
}


def hirshfeld_shares(
    mol: Chem.Mol, positions: NDArray, orbitals: Wavefunction, level: int
) -> NDArray:
    """Exact Slater functions and Hartree-Fock atoms on a molecular Becke grid: orbital, atom."""
    symbols = [atom.GetSymbol() for atom in mol.GetAtoms()]
    system = gto.M(atom=list(zip(symbols, positions, strict=True)), spin=None, verbose=0)
    grid = dft.Grids(system).set(level=level).build(sort_grids=False)
    coefficients = linalg.solve(linalg.sqrtm(orbitals.overlap).real, orbitals.coefficients)
    shares = np.zeros((len(symbols), coefficients.shape[1]))
    for block in np.array_split(np.arange(len(grid.weights)), len(grid.weights) // 10_000 + 1):
        basis, free = [], []
        for atom, centre in enumerate(system.atom_coords()):
            offsets = (grid.coords[block] - centre).T
            r = np.linalg.norm(offsets, axis=0)
            free.append(np.interp(r, RADII_BOHR, _hartree_fock_atom(symbols[atom])) + 1e-30)
            for row in np.flatnonzero(orbitals.basis_atom == atom):
                n, zeta = orbitals.basis_principal_number[row], orbitals.basis_zeta_per_bohr[row]
                norm = ((2 * zeta) ** (2 * n + 1) / factorial(2 * n) / (4 * np.pi)) ** 0.5
                angular = HARMONICS[orbitals.basis_label[row]](*offsets / r)
                basis.append(norm * r ** (n - 1) * np.exp(-zeta * r) * angular)
        densities = (np.transpose(basis) @ coefficients) ** 2
        shares += (free / np.sum(free, axis=0) * grid.weights[block]) @ densities
    return shares.T


@cache
def _hartree_fock_atom(symbol: str) -> NDArray:
    """The ground-state atom's density, averaged over the three axes."""
    p_electrons = elements.CONFIGURATION[gto.charge(symbol)][1] % 6
    unpaired = 1 if symbol == "H" else min(p_electrons, 6 - p_electrons)
    atom = gto.M(atom=f"{symbol} 0 0 0", basis="def2-tzvp", spin=unpaired, verbose=0)
    matrix = scf.UHF(atom).run().make_rdm1().sum(axis=0)
    rays = [atom.eval_gto("GTOval", np.outer(RADII_BOHR, axis)) for axis in np.eye(3)]
    return np.mean([((ray @ matrix) * ray).sum(axis=1) for ray in rays], axis=0)


def gfn1_kcal_mol(mol: Chem.Mol, conformer: Conformer) -> float:
    """The energy at the very positions, which a search only extrapolates."""
    positions = conformer.positions_angstrom
    return run_isolated(lambda: Gfn1(mol, positions)(positions)[0])


def force_spectrum(aux: Path) -> tuple[NDArray, Spectrum]:
    """Positions in Å, and MOPAC's own frequencies, modes and transition dipoles."""
    text = aux.read_text()

    def section(name: str) -> NDArray:
        numbers = re.search(rf"\n {re.escape(name)}\S*= *\n(.*?)\n [A-Z]", text, re.DOTALL)[1]
        return np.array(re.findall(r"-?\d+\.\d+", numbers), dtype=float)

    root_masses = np.repeat(np.sqrt(section("ISOTOPIC_MASSES")), 3)
    modes = (section("NORMAL_MODES").reshape(len(root_masses), -1) / root_masses)[:-6].T
    lengths = np.linalg.norm(modes, axis=0)
    # MOPAC prints half the dipole's change in debye for a Cartesian step of 1 Å.
    intensities = 42.256 * (2 * section("VIB._T_DIP")[:-6] * lengths) ** 2
    spectrum = Spectrum(section("VIB._FREQ")[:-6], intensities, modes / lengths)
    return section("ATOM_X_FORCE").reshape(-1, 3), spectrum


def partnered(ours: Spectrum | Vibrations, reference: Spectrum | Vibrations) -> float:
    """The share of our five most intense modes within 15 cm⁻¹ of one of theirs."""
    tops = [s.frequencies_cm1[np.argsort(-s.intensities_km_mol)[:5]] for s in (ours, reference)]
    return np.mean(np.abs(tops[0][:, None] - tops[1]).min(axis=1) <= 15)


def spectral_agreement(ours: Spectrum, reference: Spectrum) -> tuple[float, float]:
    """The share of modes with a partner, and the cosine of the spectra at 30 cm⁻¹ FWHM."""
    axis = np.arange(0, 4000, 2.0)[:, None]
    a, b = (
        0.5 ** (((axis - s.frequencies_cm1) / 15) ** 2) @ s.intensities_km_mol
        for s in (ours, reference)
    )
    return partnered(ours, reference), a @ b / np.linalg.norm(a) / np.linalg.norm(b)
