"""What each chemistry stage stores for a molecule. Atoms are ordered as in `with_hydrogens`."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

ORBITAL_NAMES = ("homo_minus_1", "homo", "lumo", "lumo_plus_1")
MODE_COUNT = 5
# Modes or orbitals this close mix arbitrarily, so only their average means anything.
DEGENERATE_CM1, DEGENERATE_EV = 1.0, 0.01
# No PM7 band of 335 published emitters lies above 2,800 cm⁻¹, or is stronger than 3,200 km/mol.
HIGHEST_BAND_CM1, STRONGEST_BAND_KM_MOL = 4000.0, 50_000.0


@dataclass(frozen=True)
class Conformer:
    positions_angstrom: NDArray
    gfn1_energy_hartree: float  # after a search, extrapolated over the last small step

    def summary(self) -> dict[str, float]:
        return {"gfn1_energy_hartree": self.gfn1_energy_hartree}


@dataclass(frozen=True)
class Vibrations:
    """The five most intense modes, strongest first, then those nearly tied or degenerate."""

    positions_angstrom: NDArray  # atom, xyz; relaxed at PM7
    frequencies_cm1: NDArray
    intensities_km_mol: NDArray
    displacements: NDArray  # mode, atom, xyz; each mode has unit length
    # Place, mode: the chance that the mode is the lowest, second lowest, … of the five most
    # intense, given the errors of the calculation. Format 1 has none, and breaks every tie.
    place_shares: NDArray | None = None

    def places(self) -> NDArray:
        """Each mode's share of the five places in order of frequency, with shape (place, mode)."""
        if self.place_shares is not None:
            return self.place_shares
        return np.eye(len(self.frequencies_cm1))[np.argsort(self.frequencies_cm1[:MODE_COUNT])]

    def fault(self) -> str:
        """Why no number may rest on these modes; empty if they are sound."""
        for frequency, intensity in zip(
            self.frequencies_cm1[:MODE_COUNT], self.intensities_km_mol, strict=False
        ):
            if not (0 < frequency < HIGHEST_BAND_CM1 and intensity < STRONGEST_BAND_KM_MOL):
                return f"an impossible band, of {intensity:.0f} km/mol at {frequency:.0f} cm⁻¹"
        return ""

    def summary(self) -> dict[str, float]:
        columns = {
            "frequency_{}_cm1": self.frequencies_cm1,
            "intensity_{}_km_mol": self.intensities_km_mol,
        }
        return {
            name.format(rank): float(value)
            for name, values in columns.items()
            for rank, value in enumerate(values[:MODE_COUNT], start=1)
        }


@dataclass(frozen=True)
class Orbitals:
    """PM7 orbitals about the gap, at the GFN1 geometry, in order of energy."""

    energies_ev: NDArray
    homo: int
    hirshfeld_weights: NDArray  # orbital, atom; each row sums to 1
    integrals: NDArray  # of each orbital's density, before normalising

    @property
    def frontier_energies_ev(self) -> NDArray:
        return self.energies_ev[self.homo - 1 : self.homo + 3]

    def summary(self) -> dict[str, float]:
        names = [f"{name}_ev" for name in ORBITAL_NAMES]
        return dict(zip(names, self.frontier_energies_ev.tolist(), strict=True))

    def frontier_weights(self) -> NDArray:
        """HOMO-1, HOMO, LUMO and LUMO+1, each averaged with the orbitals degenerate with it."""
        mixing = averaging(self.frontier_energies_ev, self.energies_ev, DEGENERATE_EV)
        return mixing @ self.hirshfeld_weights


@dataclass(frozen=True)
class ExcitedStates:
    """Raw results of the simplified excited-state calculation, before any learnt correction."""

    descriptors: dict[str, float]
    da_bond: list[int]  # donor atom, acceptor atom; empty if no bond parts HOMO from LUMO
    da_angle_deg: float | None

    def summary(self) -> dict[str, float | None]:
        return self.descriptors | {"da_angle_deg": self.da_angle_deg}


@dataclass(frozen=True)
class Labels:
    """From a TD-DFT calculation, to train on."""

    s1_ev: float
    t1_ev: float
    delta_est_ev: float
    oscillator_strength: float
    da_angle_deg: float | None

    def summary(self) -> dict[str, float | None]:
        return {f"b3lyp_{name}": value for name, value in vars(self).items()}


def averaging(levels: NDArray, all_levels: NDArray, tolerance: float) -> NDArray:
    """The matrix that averages, for each of `levels`, over those of `all_levels` that equal it."""
    equal = abs(levels[:, None] - all_levels) < tolerance
    return equal / equal.sum(axis=1, keepdims=True)
