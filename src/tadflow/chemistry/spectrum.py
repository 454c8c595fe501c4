"""The harmonic infrared spectrum of a Hessian, and its five most intense modes."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from rdkit import Chem
from scipy import linalg

from tadflow.chemistry.internals import rigid_motions
from tadflow.chemistry.records import DEGENERATE_CM1, MODE_COUNT, Vibrations
from tadflow.chemistry.units import INTENSITY_KM_MOL, WAVENUMBER_CM1

# About how far an intense, well separated mode lies from that of MOPAC's full Hessian.
RELATIVE_INTENSITY_ERROR, FREQUENCY_ERROR_CM1 = 0.08, 2.0
LINE_WIDTH_CM1 = 30.0
CONTENDERS = 12  # weaker modes have no chance of a place
DRAWS = 4000  # give each share to within 0.01
LEAST_SHARE = 0.02  # a mode with less is not worth its storage


@dataclass(frozen=True)
class Spectrum:
    frequencies_cm1: NDArray  # imaginary ones are negative
    intensities_km_mol: NDArray
    modes: NDArray  # 3N, mode: Cartesian displacements of unit length


def harmonic(
    mol: Chem.Mol, positions_angstrom: NDArray, hessian: NDArray, dipole_derivatives_e: NDArray
) -> Spectrum:
    """From a Hessian (3N, 3N) in kcal/(mol Å²) and dμ/dx (3, 3N), without the rigid motions."""
    masses = np.array([atom.GetMass() for atom in mol.GetAtoms()])
    rigid = rigid_motions(positions_angstrom, masses)
    basis = linalg.qr(rigid)[0][:, rigid.shape[1] :] / np.repeat(np.sqrt(masses), 3)[:, None]
    curvatures, vectors = linalg.eigh(basis.T @ hessian @ basis, driver="evd")
    modes = basis @ vectors
    return Spectrum(
        np.sign(curvatures) * np.sqrt(np.abs(curvatures)) * WAVENUMBER_CM1,
        ((dipole_derivatives_e @ modes) ** 2).sum(axis=0) * INTENSITY_KM_MOL,
        modes / np.linalg.norm(modes, axis=0),
    )


def strongest(spectrum: Spectrum, positions_angstrom: NDArray) -> Vibrations:
    """The modes with a share in the five places, and those degenerate with them."""
    order = np.argsort(-spectrum.intensities_km_mol)
    frequencies, intensities = spectrum.frequencies_cm1[order], spectrum.intensities_km_mol[order]
    shares = _place_shares(frequencies, intensities)
    placed = shares.sum(axis=0) >= LEAST_SHARE
    kept = np.abs(frequencies[:, None] - frequencies[placed]).min(axis=1) < DEGENERATE_CM1
    shares = shares[:, kept]
    return Vibrations(
        positions_angstrom.astype(np.float32),
        frequencies[kept],
        intensities[kept],
        spectrum.modes[:, order[kept]].T.reshape(kept.sum(), -1, 3).astype(np.float32),
        shares / shares.sum(axis=1, keepdims=True),
    )


def likeness(one: Spectrum, other: Spectrum) -> float:
    """The cosine between two spectra whose lines are broadened to `LINE_WIDTH_CM1`."""

    def overlap(a: Spectrum, b: Spectrum) -> float:
        apart = (a.frequencies_cm1[:, None] - b.frequencies_cm1) / LINE_WIDTH_CM1
        return a.intensities_km_mol @ 4 ** -np.minimum(apart**2, 50) @ b.intensities_km_mol

    return overlap(one, other) / np.sqrt(overlap(one, one) * overlap(other, other) + 1e-12)


def _place_shares(frequencies_cm1: NDArray, intensities_km_mol: NDArray) -> NDArray:
    """How often each mode, strongest first, takes each place when both are drawn with errors."""
    count = min(CONTENDERS, len(frequencies_cm1))
    intensity_errors, frequency_errors = np.random.default_rng(0).normal(size=(2, DRAWS, count))
    intensities = intensities_km_mol[:count] * np.exp(RELATIVE_INTENSITY_ERROR * intensity_errors)
    frequencies = frequencies_cm1[:count] + FREQUENCY_ERROR_CM1 * frequency_errors
    chosen = np.argsort(-intensities)[:, :MODE_COUNT]
    rising = np.argsort(np.take_along_axis(frequencies, chosen, axis=1))
    holders = np.take_along_axis(chosen, rising, axis=1).T
    return (
        np.array([np.bincount(modes, minlength=len(frequencies_cm1)) for modes in holders]) / DRAWS
    )
