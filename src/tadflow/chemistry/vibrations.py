"""The vibration stage: relax at PM7, then find the most intense infrared modes."""

from dataclasses import dataclass
from warnings import warn

import numpy as np
from numpy.typing import NDArray
from rdkit import Chem
from scipy import linalg

from tadflow.chemistry.engines import mopac
from tadflow.chemistry.engines.gfnff import ForceField
from tadflow.chemistry.hessian import HessianModel
from tadflow.chemistry.internals import Internals, rigid_motions
from tadflow.chemistry.optimiser import Relaxation
from tadflow.chemistry.records import DEGENERATE_CM1, MODE_COUNT, Conformer, Vibrations
from tadflow.chemistry.units import INTENSITY_KM_MOL, WAVENUMBER_CM1
from tadflow.config import VibrationSettings
from tadflow.errors import CalculationError, FallbackWarning

CONVERGED_KCAL_MOL = 0.005
RANDOM_PROBES, MODE_PROBES = 18, (4, 4)
SMALL_ATOMS = 40  # below this, lines are few, so each matters, and gradients cost next to nothing
ALKYNE = Chem.MolFromSmarts("C#C")  # PM7's triple-bond term is too anharmonic for one-sided steps
PROBE_ANGSTROM = 0.003  # the largest move of an atom; balances SCF noise against anharmonicity
PROBE_SCF_TOLERANCE = 0.1
UNRELAXED_KCAL_MOL_ANGSTROM = 30.0


@dataclass(frozen=True)
class Spectrum:
    frequencies_cm1: NDArray  # imaginary ones are negative
    intensities_km_mol: NDArray
    modes: NDArray  # 3N, mode: Cartesian displacements of unit length


def compute(mol: Chem.Mol, conformer: Conformer, settings: VibrationSettings) -> Vibrations:
    positions = relaxed_at_pm7(mol, conformer.positions_angstrom)
    if settings.method == "force":
        hessian = mopac.full_hessian(mol, positions)
        spectrum = _spectrum(mol, positions, hessian, mopac.dipole_derivatives_e(mol, positions))
    else:
        spectrum = probed_spectrum(mol, positions)
    vibrations = strongest(spectrum, positions)
    if (vibrations.frequencies_cm1 < 0).any():
        warn("one of the five modes is imaginary: the PM7 geometry is a saddle", FallbackWarning, 2)
    return vibrations


def relaxed_at_pm7(mol: Chem.Mol, start: NDArray) -> NDArray:
    hessian = ForceField(mol, start).hessian(start)
    relaxation = Relaxation(mopac.Pm7(mol, scf_tolerance=3), Internals(mol, start), start, hessian)
    return relaxation.finish(CONVERGED_KCAL_MOL, mol, "PM7").positions_angstrom


def strongest(spectrum: Spectrum, positions_angstrom: NDArray) -> Vibrations:
    order = np.argsort(-spectrum.intensities_km_mol)
    frequencies = spectrum.frequencies_cm1[order]
    kept = order[np.abs(frequencies[:, None] - frequencies[:MODE_COUNT]).min(1) < DEGENERATE_CM1]
    return Vibrations(
        positions_angstrom.astype(np.float32),
        spectrum.frequencies_cm1[kept],
        spectrum.intensities_km_mol[kept],
        spectrum.modes[:, kept].T.reshape(len(kept), -1, 3).astype(np.float32),
    )


def probed_spectrum(mol: Chem.Mol, positions_angstrom: NDArray) -> Spectrum:
    """Probe in random directions, then along the intense modes that are least well known."""
    probes = _Probes(mol, positions_angstrom)
    model = HessianModel(mol, positions_angstrom, probes.field_hessian)

    def estimate() -> Spectrum:
        hessian = model.fit(probes.directions, probes.products)
        return _spectrum(mol, positions_angstrom, hessian, probes.dipole_derivatives_e)

    random_probes = RANDOM_PROBES + max(0, SMALL_ATOMS - mol.GetNumAtoms())
    probes.add(np.random.default_rng(0).normal(size=(positions_angstrom.size, random_probes)))
    for count in MODE_PROBES:
        spectrum = estimate()
        worth = spectrum.intensities_km_mol * probes.unexplored(spectrum.modes)
        probes.add(spectrum.modes[:, np.argsort(-worth)[:count]])
    return estimate()


class _Probes:
    """Orthogonal displacements of unit mean square, and PM7's Hessian times each of them."""

    def __init__(self, mol: Chem.Mol, positions_angstrom: NDArray) -> None:
        self._positions = positions_angstrom
        self._pm7 = mopac.Pm7(mol, PROBE_SCF_TOLERANCE)
        self._field = ForceField(mol, positions_angstrom)
        self.field_hessian = self._field.hessian(positions_angstrom)
        self.dipole_derivatives_e = mopac.dipole_derivatives_e(mol, positions_angstrom)
        # Every difference inherits the error of this one gradient, so converge its SCF twice.
        _, gradient = self._pm7(positions_angstrom)
        if np.abs(gradient).max() > UNRELAXED_KCAL_MOL_ANGSTROM:
            raise CalculationError("a fresh PM7 SCF found another solution than the optimisation's")
        self._at_rest = self._measure(positions_angstrom)
        self._two_sided = mol.GetNumAtoms() < SMALL_ATOMS or mol.HasSubstructMatch(ALKYNE)
        self._scale = np.sqrt(positions_angstrom.size)
        self.directions = rigid_motions(positions_angstrom) * self._scale
        self.products = np.zeros_like(self.directions)

    def add(self, wanted: NDArray) -> None:
        basis, _ = np.linalg.qr(np.hstack([self.directions, wanted]))
        for direction in basis.T[self.directions.shape[1] :] * self._scale:
            shifts = direction.reshape(-1, 3)
            step = PROBE_ANGSTROM / np.linalg.norm(shifts, axis=1).max()
            ahead, behind = self._measure(self._positions + step * shifts), self._at_rest
            if self._two_sided:
                behind, step = self._measure(self._positions - step * shifts), 2 * step
            gradient_slope, dipole_slope = (
                (a - b) / step for a, b in zip(ahead, behind, strict=True)
            )
            product = self.field_hessian @ direction + gradient_slope
            self.directions = np.column_stack([self.directions, direction])
            self.products = np.column_stack([self.products, product])
            # MOPAC's field misses the p-d part of the dipole, which its dipole itself has.
            miss = dipole_slope - self.dipole_derivatives_e @ direction
            self.dipole_derivatives_e += np.outer(miss, direction) / direction.size

    def unexplored(self, modes: NDArray) -> NDArray:
        """The length of each mode's part outside the directions probed."""
        explored = self.directions @ (self.directions.T @ modes) / len(modes)
        return np.linalg.norm(modes - explored, axis=0)

    def _measure(self, positions_angstrom: NDArray) -> tuple[NDArray, NDArray]:
        """PM7's gradient less GFN-FF's, which cancels much anharmonicity; and PM7's dipole."""
        gradient = self._pm7(positions_angstrom)[1] - self._field(positions_angstrom)[1]
        return gradient.ravel(), self._pm7.dipole_e_angstrom


def _spectrum(
    mol: Chem.Mol, positions: NDArray, hessian: NDArray, dipole_derivatives: NDArray
) -> Spectrum:
    masses = np.array([atom.GetMass() for atom in mol.GetAtoms()])
    basis = linalg.null_space(rigid_motions(positions, masses).T)
    basis /= np.repeat(np.sqrt(masses), 3)[:, None]
    curvatures, vectors = linalg.eigh(basis.T @ hessian @ basis)
    modes = basis @ vectors
    return Spectrum(
        np.sign(curvatures) * np.sqrt(np.abs(curvatures)) * WAVENUMBER_CM1,
        ((dipole_derivatives @ modes) ** 2).sum(axis=0) * INTENSITY_KM_MOL,
        modes / np.linalg.norm(modes, axis=0),
    )
