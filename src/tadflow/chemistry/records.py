"""What each chemistry stage stores for a molecule. Atoms are ordered as in `with_hydrogens`."""

from dataclasses import dataclass

from tadflow.chemistry.units import Array

MODE_COUNT = 5
# Modes or orbitals this close mix arbitrarily, so only their average means anything.
DEGENERATE_CM1, DEGENERATE_EV = 1.0, 0.01


@dataclass(frozen=True)
class Conformer:
    positions_angstrom: Array
    gfn1_energy_hartree: float


@dataclass(frozen=True)
class Vibrations:
    """The five most intense modes, strongest first, then any modes degenerate with them."""

    positions_angstrom: Array  # relaxed at PM7
    frequencies_cm1: Array
    intensities_km_mol: Array
    displacements: Array  # mode, atom, xyz; each mode has unit length


@dataclass(frozen=True)
class Orbitals:
    """PM7 orbitals about the gap, at the GFN1 geometry, in order of energy."""

    energies_ev: Array
    homo: int
    hirshfeld_weights: Array  # orbital, atom; each row sums to 1
    integrals: Array  # of each orbital's density, before normalising
