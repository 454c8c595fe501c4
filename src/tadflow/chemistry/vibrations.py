"""The vibration stage: relax at PM7, then find the most intense infrared modes."""

from dataclasses import replace
from warnings import warn

import numpy as np
from numpy.typing import NDArray
from rdkit import Chem

from tadflow.chemistry import force_constants, handedness
from tadflow.chemistry.engines import mopac
from tadflow.chemistry.engines.gfnff import ForceField
from tadflow.chemistry.hessian import USUAL_MISS, HessianModel
from tadflow.chemistry.internals import Internals
from tadflow.chemistry.optimiser import Relaxation
from tadflow.chemistry.probes import Probes, needs_care
from tadflow.chemistry.records import Conformer, Vibrations
from tadflow.chemistry.spectrum import Spectrum, harmonic, likeness, strongest
from tadflow.chemistry.structure import SMALL_ATOMS
from tadflow.config import VibrationSettings
from tadflow.errors import CalculationError, FallbackWarning

# The gain left before the last step, which needs no gradient; and the SCF's relative tolerance.
CONVERGED_KCAL_MOL, RELAXATION_SCF_TOLERANCE = 0.02, 3.0
CAREFUL_KCAL_MOL, CAREFUL_SCF_TOLERANCE = 0.002, 0.05
SHAKE_ANGSTROM = 0.02  # enough to leave a symmetric saddle
# The fewest that keep the bands of fitting/tuning_molecules.txt as right as docs/speed.md says.
MIXED_PROBES, MODE_PROBES = 6, 4
MOST_ROUNDS, SETTLED_COSINE = 3, 0.99  # of probes along modes, until they change little
MIXING_POWER = 0.75  # of a mode's intensity, for its weight in a mixed probe
FAINT_KM_MOL = 1.0  # added to each intensity, so that forbidden modes are probed too
UNUSUAL_MISS = 1.6 * USUAL_MISS  # from here on, the mixed probes are doubled


def compute(mol: Chem.Mol, conformer: Conformer, settings: VibrationSettings) -> Vibrations:
    """Both hands of a molecule are computed as one, or rounding would set their bands apart."""
    mirror = handedness.MIRROR if handedness.is_left_handed(mol) else 1.0
    found = _with_second_try(mol, conformer.positions_angstrom * mirror, settings)
    positions, displacements = found.positions_angstrom * mirror, found.displacements * mirror
    return replace(found, positions_angstrom=positions, displacements=displacements)


def _with_second_try(mol: Chem.Mol, start: NDArray, settings: VibrationSettings) -> Vibrations:
    try:
        return _modes(mol, start, full=settings.method == "force")
    except CalculationError as error:
        warn(f"the modes are from a second try, with MOPAC's FORCE: {error}", FallbackWarning, 2)
    shaken = start + np.random.default_rng(0).normal(0, SHAKE_ANGSTROM, start.shape)
    return _modes(mol, shaken, full=True)


def _modes(mol: Chem.Mol, start: NDArray, full: bool) -> Vibrations:
    pm7 = mopac.Pm7(mol)
    positions = relaxed_at_pm7(mol, start, pm7, careful=full or needs_care(mol))
    spectrum = full_spectrum if full else probed_spectrum
    vibrations = strongest(spectrum(mol, positions, pm7), positions)
    if fault := vibrations.fault():
        raise CalculationError(f"PM7 gave {fault}")
    return vibrations


def relaxed_at_pm7(mol: Chem.Mol, start: NDArray, pm7: mopac.Pm7, careful: bool = False) -> NDArray:
    """Positions in Å. `pm7` is left with a density close to theirs."""
    pm7.scf_tolerance = CAREFUL_SCF_TOLERANCE if careful else RELAXATION_SCF_TOLERANCE
    internals = Internals(mol, start)
    hessian = ForceField(mol, start).hessian(start)
    hessian += force_constants.correction(mol, internals, start)
    relaxation = Relaxation(pm7, internals, start, hessian)
    gain_kcal_mol = CAREFUL_KCAL_MOL if careful else CONVERGED_KCAL_MOL
    return relaxation.finish(gain_kcal_mol, mol, "PM7").next_positions_angstrom()


def full_spectrum(mol: Chem.Mol, positions_angstrom: NDArray, pm7: mopac.Pm7) -> Spectrum:
    """From MOPAC's own Hessian."""
    probes = Probes(mol, positions_angstrom, pm7)
    hessian = mopac.full_hessian(mol, positions_angstrom, probes.density)
    return harmonic(mol, positions_angstrom, hessian, probes.dipole_derivatives_e())


def probed_spectrum(mol: Chem.Mol, positions_angstrom: NDArray, pm7: mopac.Pm7) -> Spectrum:
    """Probe along random mixtures of the intense modes, then along the least known of them."""
    probes, internals = Probes(mol, positions_angstrom, pm7), Internals(mol, positions_angstrom)
    model = HessianModel(mol, internals, positions_angstrom)
    guess = probes.field_hessian + force_constants.correction(mol, internals, positions_angstrom)

    def misses() -> NDArray:
        return probes.products - guess @ probes.directions

    def estimate() -> Spectrum:
        hessian = guess + model.correction(probes.directions, misses())
        return harmonic(mol, positions_angstrom, hessian, probes.dipole_derivatives_e())

    first = harmonic(mol, positions_angstrom, guess, probes.dipole_derivatives_e())
    count = MIXED_PROBES + max(0, SMALL_ATOMS - mol.GetNumAtoms())
    draws = first.modes.T @ probes.random_directions(count + MIXED_PROBES)
    weights = (first.intensities_km_mol + FAINT_KM_MOL) ** MIXING_POWER
    mixtures = first.modes * weights @ draws
    probes.add(mixtures[:, :count])
    if np.sqrt(np.mean(misses() ** 2)) > UNUSUAL_MISS:
        probes.add(mixtures[:, count:])
    spectrum = estimate()
    for _ in range(MOST_ROUNDS):
        unknown = np.linalg.norm(probes.unexplored(spectrum.modes), axis=0)
        order = np.argsort(-spectrum.intensities_km_mol * unknown)
        probes.add(spectrum.modes[:, order[:MODE_PROBES]])
        before, spectrum = spectrum, estimate()
        if likeness(before, spectrum) > SETTLED_COSINE:
            break
    return spectrum
