"""The conformer stage: the lowest conformer at GFN1."""

from contextlib import suppress
from warnings import warn

from numpy.typing import NDArray
from rdkit import Chem

from tadflow.chemistry import handedness, search
from tadflow.chemistry.engines import crest
from tadflow.chemistry.engines.gfnff import ForceField
from tadflow.chemistry.engines.xtb import Gfn1
from tadflow.chemistry.internals import Internals
from tadflow.chemistry.optimiser import Relaxation
from tadflow.chemistry.records import Conformer
from tadflow.chemistry.structure import SMALL_ATOMS, check_identity
from tadflow.chemistry.units import HARTREE_KCAL_MOL
from tadflow.config import ConformerSettings
from tadflow.errors import CalculationError, FallbackWarning

# The gain left before the last step, which needs no gradient. Small molecules can afford less.
CONVERGED_KCAL_MOL, CAREFUL_KCAL_MOL = 0.04, 0.005
CREST_CONFORMERS = 5  # that are compared at GFN1
GAIN_ERROR_KCAL_MOL = 0.3  # of an expected gain of 1 kcal/mol; it grows with the square root
SECOND_TRY_EFFORT = 3


def compute(
    mol: Chem.Mol, settings: ConformerSettings, given: NDArray | None = None, threads: int = 1
) -> Conformer:
    """Search, or take the `given` positions in Å as they are."""
    if given is not None:
        check_identity(mol, given, "reading the given geometry")
        return Conformer(given, Gfn1(mol, given)(given)[0] / HARTREE_KCAL_MOL)
    if settings.method == "crest":
        start = _searched(mol, settings).positions_angstrom
        ensemble = crest.search(mol, start, settings.crest_level, settings.crest_mode, threads)
        return _lowest(mol, _intact(mol, ensemble)[:CREST_CONFORMERS])
    return _searched(mol, settings)


def _searched(mol: Chem.Mol, settings: ConformerSettings) -> Conformer:
    try:
        return _lowest(mol, search.low_conformers(mol, settings.seed, settings.effort))
    except CalculationError as error:
        # In a crowded molecule every seed can be tangled, which only a bond's breaking undoes.
        warn(f"the conformer needed a second, wider search: {error}", FallbackWarning, 2)
    effort = SECOND_TRY_EFFORT * settings.effort
    return _lowest(mol, search.low_conformers(mol, settings.seed + 1, effort))


def _lowest(mol: Chem.Mol, starts: list[NDArray]) -> Conformer:
    """Spend each GFN1 gradient on the conformer that could still end lowest."""
    internals, field = Internals(mol, starts[0]), ForceField(mol, starts[0])
    relaxations = [
        Relaxation(Gfn1(mol, start), internals, start, field.hessian(start)) for start in starts
    ]
    converged_kcal_mol = CAREFUL_KCAL_MOL if mol.GetNumAtoms() < SMALL_ATOMS else CONVERGED_KCAL_MOL
    while True:
        best = min(relaxations, key=_floor_kcal_mol)
        if best.expected_gain_kcal_mol <= converged_kcal_mol or not best.can_step():
            break
        best.step()
        try:
            check_identity(mol, best.positions_angstrom, "GFN1 optimisation")
        except CalculationError:
            relaxations.remove(best)
            if not relaxations:
                raise
    best = best.finish(converged_kcal_mol, mol, "GFN1")
    positions = best.next_positions_angstrom()
    check_identity(mol, positions, "GFN1 optimisation")
    positions = handedness.oriented(mol, positions)
    energy_kcal_mol = best.energy_kcal_mol - best.expected_gain_kcal_mol
    return Conformer(positions, energy_kcal_mol / HARTREE_KCAL_MOL)


def _floor_kcal_mol(relaxation: Relaxation) -> float:
    gain = relaxation.expected_gain_kcal_mol
    return relaxation.energy_kcal_mol - gain - GAIN_ERROR_KCAL_MOL * abs(gain) ** 0.5


def _intact(mol: Chem.Mol, ensemble: list[NDArray]) -> list[NDArray]:
    """CREST can react a molecule or invert a centre, and often ranks the product first."""
    intact = []
    for positions in ensemble:
        with suppress(CalculationError):
            check_identity(mol, positions, "CREST")
            intact.append(positions)
    if not intact:
        raise CalculationError("every CREST conformer has other bonds or stereochemistry")
    return intact
