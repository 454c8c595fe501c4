"""The excited-state stage: singles CI on PM7 orbitals with atomic transition charges, as in sTDA.

For excitations i→a and j→b, with Coulomb integrals (··|··) between atomic charges,

    singlets   (ε_a - ε_i) δ - ATTRACTION (ij|ab) + 2 (ia|jb)
    triplets   (ε_a - ε_i) δ - ATTRACTION (ij|ab) - SPIN_COUPLING Σ_A q_ia^A q_jb^A

The two constants were chosen to follow B3LYP's splittings. The energies keep PM7's wide gap: they
are descriptors for `tadflow.models.properties`, not predictions.
"""

import numpy as np
from numpy.typing import NDArray
from rdkit import Chem
from scipy import linalg
from scipy.spatial.distance import cdist

from tadflow.chemistry import twist
from tadflow.chemistry.engines import mopac
from tadflow.chemistry.records import DEGENERATE_EV, Conformer, ExcitedStates, averaging
from tadflow.chemistry.units import BOHR_ANGSTROM, HARTREE_EV

WINDOW = 10  # orbitals on each side of the gap
ATTRACTION, SPIN_COUPLING_EV = 0.1, 9.0
WEAK_COUPLING = 0.3  # a second solution, nearer to pure orbital transitions
CHARGE_RADIUS_ANGSTROM = 1.3  # Ohno's damping, for an on-site repulsion of 11 eV
NEARBY_EV = 0.3


def compute(mol: Chem.Mol, conformer: Conformer) -> ExcitedStates:
    positions = conformer.positions_angstrom
    return from_orbitals(mol, positions, mopac.wavefunction(mol, positions, WINDOW))


def from_orbitals(mol: Chem.Mol, positions: NDArray, orbitals: mopac.Wavefunction) -> ExcitedStates:
    singles = _Singles(positions, orbitals)
    energies, homo = orbitals.energies_ev, orbitals.homo
    mixing = averaging(energies[homo : homo + 2], energies, DEGENERATE_EV)
    hole, electron = mixing @ np.einsum("app->pa", singles.charges)
    exchange = np.einsum(
        "apq,ab,bpq->pq", singles.charges, singles.coulomb_ev, singles.charges, optimize=True
    )
    twists = [twist.twist_deg(mol, positions, joint) for joint in twist.joints(mol)] or [0.0]
    descriptors = {
        "pm7_homo_ev": energies[homo],
        "pm7_lumo_ev": energies[homo + 1],
        "homo_spacing_ev": energies[homo] - energies[homo - 1],
        "lumo_spacing_ev": energies[homo + 2] - energies[homo + 1],
        "exchange_integral_ev": mixing[0] @ exchange @ mixing[1],
        "homo_lumo_overlap": np.sqrt(hole * electron).sum(),
        "homo_lumo_separation_angstrom": hole @ singles.distances_angstrom @ electron,
        "homo_extent_atoms": 1 / (hole @ hole),
        "lumo_extent_atoms": 1 / (electron @ electron),
        "mean_twist_deg": np.mean(twists),
        "largest_twist_deg": np.max(twists),
    }
    for prefix, coupling in (("ci", 1.0), ("weak_ci", WEAK_COUPLING)):
        descriptors |= {f"{prefix}_{k}": v for k, v in singles.solve(coupling).items()}
    bond = twist.donor_acceptor_bond(mol, hole, electron)
    angle = twist.twist_deg(mol, positions, bond) if bond else None
    return ExcitedStates({name: float(value) for name, value in descriptors.items()}, bond, angle)


class _Singles:
    def __init__(self, positions_angstrom: NDArray, orbitals: mopac.Wavefunction) -> None:
        self.distances_angstrom = cdist(positions_angstrom, positions_angstrom)
        damped = np.hypot(self.distances_angstrom, CHARGE_RADIUS_ANGSTROM)
        self.coulomb_ev = HARTREE_EV * BOHR_ANGSTROM / damped
        # PM7's basis is orthogonal, so these are Löwdin transition charges: atom, orbital, orbital.
        products = orbitals.coefficients[:, :, None] * orbitals.coefficients[:, None]
        self.charges = np.zeros((len(positions_angstrom), *products.shape[1:]))
        np.add.at(self.charges, orbitals.basis_atom, products)

        full, empty = slice(orbitals.homo + 1), slice(orbitals.homo + 1, None)
        gaps = (orbitals.energies_ev[empty] - orbitals.energies_ev[full, None]).ravel()
        transition = self.charges[:, full, empty].reshape(len(self.charges), -1)

        def between_hole_and_electron(kernel: NDArray) -> NDArray:
            holes, electrons = self.charges[:, full, full], self.charges[:, empty, empty]
            matrix = np.einsum("xij,xy,yab->iajb", holes, kernel, electrons, optimize=True)
            return matrix.reshape(len(gaps), -1)

        self._common = np.diag(gaps) - ATTRACTION * between_hole_and_electron(self.coulomb_ev)
        self._separation = between_hole_and_electron(self.distances_angstrom)
        self._exchange = transition.T @ self.coulomb_ev @ transition
        self._spin = SPIN_COUPLING_EV * transition.T @ transition
        self._dipoles_bohr = np.sqrt(2) * positions_angstrom.T @ transition / BOHR_ANGSTROM

    def solve(self, coupling: float) -> dict[str, float]:
        singlets, singlet_states = linalg.eigh(self._common + 2 * coupling * self._exchange)
        triplets, triplet_states = linalg.eigh(self._common - coupling * self._spin)
        strengths = (
            2 / 3 * singlets / HARTREE_EV * ((self._dipoles_bohr @ singlet_states) ** 2).sum(0)
        )

        def of_lowest(levels: NDArray, values: NDArray) -> float:
            return averaging(levels[:1], levels, DEGENERATE_EV)[0] @ values

        def separations(states: NDArray) -> NDArray:
            return (states * (self._separation @ states)).sum(axis=0)

        return {
            "s1_ev": singlets[0],
            "t1_ev": triplets[0],
            "splitting_ev": singlets[0] - triplets[0],
            "s2_above_s1_ev": singlets[1] - singlets[0],
            "t2_above_s1_ev": triplets[1] - singlets[0],
            "oscillator_strength": of_lowest(singlets, strengths),
            "nearby_strength": strengths @ np.exp((singlets[0] - singlets) / NEARBY_EV),
            "s1_separation_angstrom": of_lowest(singlets, separations(singlet_states)),
            "t1_separation_angstrom": of_lowest(triplets, separations(triplet_states)),
        }
