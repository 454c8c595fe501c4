"""The fast conformer search: RDKit seeds, then ring folds and rotamers, relaxed with GFN-FF."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from rdkit import Chem
from scipy.spatial.distance import pdist

from tadflow.chemistry import folds, handedness, rotors, seeds
from tadflow.chemistry.engines.gfnff import ForceField
from tadflow.chemistry.internals import Internals
from tadflow.chemistry.optimiser import Relaxation
from tadflow.chemistry.structure import check_identity
from tadflow.errors import CalculationError

# Chosen on published emitters (fitting/tuning_molecules.txt), to keep their lowest GFN1 energies.
KEPT_CONFORMERS, MOST_FOLDS = 3, 3
WINDOW_KCAL_MOL = 2.0
OTHER_FOLD_WINDOW_KCAL_MOL = 6.0  # GFN-FF and GFN1 disagree most about ring folds
MOST_ROTAMERS = 8  # relaxed in one round
ROTORS_IN_ONE_ROUND = 6
WORTHWHILE_ROUND_KCAL_MOL = 0.5
# Expected gains at which a relaxation is judged and ended, and how far it may yet fall between.
JUDGED_KCAL_MOL, CONVERGED_KCAL_MOL, HIDDEN_GAIN_KCAL_MOL = 0.5, 0.01, 1.5
GRADIENT_LIMIT = 60
SAME_ENERGY_KCAL_MOL = 0.2
SAME_START_ANGSTROM, SAME_BASIN_ANGSTROM, SAME_MINIMUM_ANGSTROM = 0.04, 0.03, 0.12  # see `_shape`
# Two arms on a sulfone, ketone or the like can stack only if it bends, which no rotor does.
HINGE = Chem.MolFromSmarts("[!R;X4,X2&!^1,$(C=O)](-[R])-[R]")
SQUEEZE_KCAL_MOL_ANGSTROM2, SQUEEZED_KCAL_MOL, SQUEEZE_GRADIENTS = 0.04, 0.3, 20
SKELETON = Chem.MolFromSmarts("[!#1;!$([CH3]);!F]")


@dataclass(frozen=True)
class Minimum:
    energy_kcal_mol: float
    positions_angstrom: NDArray
    axial_count: int
    shape: NDArray


def low_conformers(mol: Chem.Mol, seed: int, effort: int) -> list[NDArray]:
    """The positions in Å of the few distinct conformers that could be the lowest at GFN1."""
    return [found for isomer in seeds.isomers(mol) for found in _search(isomer, seed, effort)]


def _search(mol: Chem.Mol, seed: int, effort: int) -> list[NDArray]:
    count = effort * seeds.needed(mol)
    starts = handedness.seeds(mol, count, lambda draws: seeds.embed(mol, draws, seed))
    minima = _Minima(mol, starts)
    if not minima.found:
        raise CalculationError("no seed kept its bonds and stereochemistry under GFN-FF")
    minima.relax(folds.axial_forms(mol, minima.found[0].positions_angstrom))
    if turning := rotors.find_rotors(mol):
        rng = np.random.default_rng(seed)
        _turn_rotors(minima, turning, rng, effort)
        if mol.HasSubstructMatch(HINGE):
            _stack_arms(minima, turning, rng, effort)

    best, *other_folds = minima.lowest_of_each_fold()
    ceiling = best.energy_kcal_mol + WINDOW_KCAL_MOL
    alike = [minimum for minimum in minima.found if minimum.axial_count == best.axial_count]
    positions = [m.positions_angstrom for m in alike if m.energy_kcal_mol < ceiling]
    kept = minima.distinct(positions, SAME_MINIMUM_ANGSTROM, effort * KEPT_CONFORMERS)
    return kept + [minimum.positions_angstrom for minimum in other_folds]


def _turn_rotors(
    minima: _Minima, turning: list[rotors.Rotor], rng: np.random.Generator, effort: int
) -> None:
    """Relaxed fragments pack differently from the seed's, so a fold that gains is turned again."""
    shaping = sum(rotor.changes_shape for rotor in turning)
    proposals = effort * min(2 + shaping, MOST_ROTAMERS)
    certain_rounds = effort * (2 if shaping > ROTORS_IN_ONE_ROUND else 1)
    parents = minima.lowest_of_each_fold()
    for finished in range(1, certain_rounds + 3):
        before = {one.axial_count: one.energy_kcal_mol for one in minima.lowest_of_each_fold()}
        for rank, parent in enumerate(parents, start=1):
            rotamers = rotors.anneal(minima.mol, turning, parent.positions_angstrom, rng)
            minima.relax(minima.distinct(rotamers, SAME_START_ANGSTROM, proposals // rank))
        parents = [
            one
            for one in minima.lowest_of_each_fold()
            if one.energy_kcal_mol < before.get(one.axial_count, np.inf) - WORTHWHILE_ROUND_KCAL_MOL
        ]
        if finished < certain_rounds:
            parents = [minima.found[0], *(one for one in parents if one is not minima.found[0])]


def _stack_arms(
    minima: _Minima, turning: list[rotors.Rotor], rng: np.random.Generator, effort: int
) -> None:
    """Squeeze the best two folds, and turn the rotors of the best while its hinge is bent."""
    with suppress(CalculationError):
        squeezed = [minima.squeezed(one) for one in minima.lowest_of_each_fold()[:2]]
        rotamers = rotors.anneal(minima.mol, turning, squeezed[0], rng)
        minima.relax(squeezed + minima.distinct(rotamers, SAME_START_ANGSTROM, 2 * effort))


class _Minima:
    """The GFN-FF minima found so far, lowest first."""

    def __init__(self, mol: Chem.Mol, starts: list[NDArray]) -> None:
        self.mol = mol
        self.found: list[Minimum] = []
        self._skeleton = [atom for (atom,) in mol.GetSubstructMatches(SKELETON)]
        # GFN-FF assigns its terms from a geometry, so give it a sensible one.
        rough = Relaxation(ForceField(mol, starts[0]), Internals(mol, starts[0]), starts[0])
        rough.run(gain_kcal_mol=1.0, gradient_limit=30)
        self._field = ForceField(mol, rough.positions_angstrom)
        self._internals = Internals(mol, rough.positions_angstrom)
        self.relax([rough.positions_angstrom, *starts[1:]])

    def relax(self, starts: Iterable[NDArray]) -> None:
        for start in starts:
            with suppress(CalculationError):  # a tangled start simply gives no minimum
                relaxation = Relaxation(self._field, self._internals, start)
                while self._is_promising(relaxation):
                    converged = relaxation.expected_gain_kcal_mol < CONVERGED_KCAL_MOL
                    if converged or not relaxation.can_step(GRADIENT_LIMIT):
                        self._add(relaxation.energy_kcal_mol, relaxation.positions_angstrom)
                        break
                    relaxation.step()

    def squeezed(self, minimum: Minimum) -> NDArray:
        """Its positions after a weak spring has drawn each atom towards the centre."""

        def surface(positions: NDArray) -> tuple[float, NDArray]:
            energy, gradient = self._field(positions)
            offsets = positions - positions.mean(axis=0)
            pull = SQUEEZE_KCAL_MOL_ANGSTROM2 * offsets
            return energy + np.vdot(pull, offsets) / 2, gradient + pull

        relaxation = Relaxation(surface, self._internals, minimum.positions_angstrom)
        relaxation.run(SQUEEZED_KCAL_MOL, SQUEEZE_GRADIENTS)
        return relaxation.positions_angstrom

    def _add(self, energy_kcal_mol: float, positions: NDArray) -> None:
        check_identity(self.mol, positions, "GFN-FF")
        axial = folds.axial_count(self.mol, positions)
        self.found.append(Minimum(energy_kcal_mol, positions, axial, self._shape(positions)))
        self.found.sort(key=lambda minimum: minimum.energy_kcal_mol)

    def _is_promising(self, relaxation: Relaxation) -> bool:
        """False once it is clear that it will end too high, or in a minimum already found."""
        gain, positions = relaxation.expected_gain_kcal_mol, relaxation.positions_angstrom
        if not self.found or gain > JUDGED_KCAL_MOL:
            return True
        floor, best = relaxation.energy_kcal_mol - 2 * gain, self.found[0]
        same_fold = folds.axial_count(self.mol, positions) == best.axial_count
        window = WINDOW_KCAL_MOL if same_fold else OTHER_FOLD_WINDOW_KCAL_MOL
        if floor - HIDDEN_GAIN_KCAL_MOL > best.energy_kcal_mol + window:
            return False
        shape = self._shape(positions)
        return not any(
            known.energy_kcal_mol < floor + SAME_ENERGY_KCAL_MOL
            and np.linalg.norm(shape - known.shape) < SAME_BASIN_ANGSTROM
            for known in self.found
        )

    def lowest_of_each_fold(self) -> list[Minimum]:
        """The lowest minimum for each number of axial donors that is within reach, lowest first."""
        ceiling = self.found[0].energy_kcal_mol + OTHER_FOLD_WINDOW_KCAL_MOL
        lowest: dict[int, Minimum] = {}
        for minimum in self.found:
            lowest.setdefault(minimum.axial_count, minimum)
        return [one for one in lowest.values() if one.energy_kcal_mol < ceiling][:MOST_FOLDS]

    def distinct(
        self, ranked: Iterable[NDArray], tolerance_angstrom: float, most: int
    ) -> list[NDArray]:
        """The first few that differ in shape."""
        kept: list[NDArray] = []
        shapes: list[NDArray] = []
        for positions in ranked:
            shape = self._shape(positions)
            if all(np.linalg.norm(shape - other) > tolerance_angstrom for other in shapes):
                kept.append(positions)
                shapes.append(shape)
        return kept[:most]

    def _shape(self, positions: NDArray) -> NDArray:
        """Sorted distances, which symmetry leaves alike, scaled to make a norm an RMS."""
        distances = np.sort(pdist(positions[self._skeleton]))
        return distances / np.sqrt(max(len(distances), 1))
