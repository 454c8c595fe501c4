"""Products of PM7's Hessian with chosen displacements, each from one gradient."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from rdkit import Chem

from tadflow.chemistry.engines import mopac
from tadflow.chemistry.engines.gfnff import ForceField
from tadflow.chemistry.internals import rigid_motions
from tadflow.chemistry.structure import SMALL_ATOMS
from tadflow.errors import CalculationError

STEP_ANGSTROM = 0.002  # the largest move of an atom; balances SCF noise against anharmonicity
# Every difference inherits the error of the gradient at rest, so its SCF is the tightest.
REST_SCF_TOLERANCE, DISPLACED_SCF_TOLERANCE = 0.002, 0.05
UNRELAXED_KCAL_MOL_ANGSTROM = 30.0  # relaxations leave about 1
ASYMMETRY = 40.0  # as an RMS error of the products; 2 to 15 is usual
ALKYNE = Chem.MolFromSmarts("C#C")  # PM7's triple-bond term is too anharmonic for one-sided steps


def needs_care(mol: Chem.Mol) -> bool:
    """Whether to relax tightly, and take central differences."""
    return mol.GetNumAtoms() < SMALL_ATOMS or mol.HasSubstructMatch(ALKYNE)


class Probes:
    """Orthogonal displacements of unit mean square, and how PM7 responds to each."""

    def __init__(self, mol: Chem.Mol, positions_angstrom: NDArray, pm7: mopac.Pm7) -> None:
        self._mol, self._positions, self._pm7 = mol, positions_angstrom, pm7
        self._field = ForceField(mol, positions_angstrom)
        self.field_hessian = self._field.hessian(positions_angstrom)
        self._two_sided = needs_care(mol)

        pm7.scf_tolerance = REST_SCF_TOLERANCE
        _, self._gradient = pm7(positions_angstrom)
        if np.abs(self._gradient).max() > UNRELAXED_KCAL_MOL_ANGSTROM:
            raise CalculationError("a tighter PM7 SCF found another solution than the relaxation's")
        self.density = pm7.density
        self._at_rest = self._response(positions_angstrom, self._gradient)
        pm7.scf_tolerance = DISPLACED_SCF_TOLERANCE

        self._rigid = rigid_motions(positions_angstrom)
        self._orientation = self.random_directions(1)[:, 0]
        self.directions = np.zeros((positions_angstrom.size, 0))
        self.products = np.zeros((positions_angstrom.size, 0))  # Hessian @ directions
        self._dipole_slopes_e = np.zeros((3, 0))  # dμ/dx @ directions

    def random_directions(self, count: int) -> NDArray:
        """Seeded columns (3N, count) that turn and mirror with the molecule."""
        centred = self._positions - self._positions.mean(axis=0)
        draws = np.random.default_rng(0).normal(size=(count + 1, *centred.shape))
        left, _, right = np.linalg.svd(draws[0].T @ centred)
        return (draws[1:] @ left @ right).reshape(count, -1).T

    def unexplored(self, directions: NDArray) -> NDArray:
        """The part of each column that is neither a rigid motion nor probed already."""
        known = np.hstack([self._rigid, self.directions / np.sqrt(len(directions))])
        return directions - known @ (known.T @ directions)

    def add(self, wanted: NDArray) -> None:
        """Probe the unexplored part of each column."""
        for column in wanted.T:
            direction = self.unexplored(column)
            if np.linalg.norm(direction) < 1e-4 * np.linalg.norm(column):
                continue  # a small molecule runs out of directions
            # A mode's sign is left to rounding, and a one-sided difference depends on it.
            direction /= np.copysign(np.sqrt(np.mean(direction**2)), direction @ self._orientation)
            gradient_slope, dipole_slope = np.split(self._slope(direction), [-3])
            product = self.field_hessian @ direction + gradient_slope
            self.directions = np.column_stack([self.directions, direction])
            self.products = np.column_stack([self.products, product])
            self._dipole_slopes_e = np.column_stack([self._dipole_slopes_e, dipole_slope])
        self._check_symmetry()  # only now: the first two or three could differ by chance

    def dipole_derivatives_e(self) -> NDArray:
        """dμ/dx (3, 3N). MOPAC's field misses the p-d part of the dipole, which the probes see."""
        missed = self._dipole_slopes_e - self._in_fields_e @ self.directions
        return self._in_fields_e + missed @ self.directions.T / len(self.directions)

    @cached_property
    def _in_fields_e(self) -> NDArray:
        return mopac.dipole_derivatives_e(self._mol, self._positions, self._gradient, self.density)

    def _check_symmetry(self) -> None:
        """A Hessian is symmetric. These products are not at a kink, or if the SCF is unstable."""
        projected = self.directions.T @ self.products
        if np.std(projected - projected.T) > ASYMMETRY * np.sqrt(2 * len(self.directions)):
            raise CalculationError("PM7's gradients contradict each other")

    def _slope(self, direction: NDArray) -> NDArray:
        shifts = direction.reshape(-1, 3)
        step = STEP_ANGSTROM / np.linalg.norm(shifts, axis=1).max()
        if self._two_sided:
            return (self._displaced(step * shifts) - self._displaced(-step * shifts)) / (2 * step)
        return (self._displaced(step * shifts) - self._at_rest) / step

    def _displaced(self, shifts_angstrom: NDArray) -> NDArray:
        positions = self._positions + shifts_angstrom
        self._pm7.density = self.density
        return self._response(positions, self._pm7(positions)[1])

    def _response(self, positions_angstrom: NDArray, gradient: NDArray) -> NDArray:
        """PM7's gradient less GFN-FF's, which cancels much anharmonicity; then PM7's dipole."""
        excess = gradient - self._field(positions_angstrom)[1]
        return np.append(excess, self._pm7.dipole_e_angstrom)
