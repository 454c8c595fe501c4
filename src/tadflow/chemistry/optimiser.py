"""Quasi-Newton geometry optimisation in curvilinear coordinates, for any energy function.

Steps are BFGS with Powell's damping and a trust radius. The first Hessian is a force field's, or
that of the coordinates' own force constants. This takes a tenth of the gradients that a Cartesian
optimiser needs.
"""

from collections.abc import Callable
from warnings import warn

import numpy as np
from numpy.typing import NDArray
from rdkit import Chem
from scipy import linalg

from tadflow.chemistry.curvilinear import Point
from tadflow.chemistry.internals import Internals
from tadflow.chemistry.structure import check_identity
from tadflow.errors import CalculationError, FallbackWarning

# Positions in Å to energy in kcal/mol and gradient in kcal/(mol Å).
Surface = Callable[[NDArray], tuple[float, NDArray]]

# These were tuned for the fewest gradients on published emitters; none moves a minimum.
GRADIENT_LIMIT = 80
# Steps are measured by their strain energy in the model force field, as √(2 E / (kcal/mol)).
FIRST_TRUST, LARGEST_TRUST = 6.0, 12.0
LARGEST_TWIST_RAD = 0.45
SOFTEST_CURVATURE = 0.65  # relative to the model force field
TOLERATED_RISE_KCAL_MOL = 0.05
# How far a step may end from its aim, as a share of its length. Costly gradients earn more care.
CAREFUL_MISS, QUICK_MISS = 0.05, 0.3


class Relaxation:
    """A minimisation that advances a gradient at a time, so that it can be dropped early."""

    def __init__(
        self,
        surface: Surface,
        internals: Internals,
        positions_angstrom: NDArray,
        hessian: NDArray | None = None,
    ) -> None:
        """`hessian` (3N, 3N), in kcal/(mol Å²), is worth giving where gradients are costly."""
        self.surface = surface
        self.energy_kcal_mol, gradient = surface(positions_angstrom)
        self.gradient_count = 1
        self._point = Point.origin(internals, positions_angstrom)
        self._slope = self._point.slope(gradient)
        self._trust, self._stuck = FIRST_TRUST, False
        self._miss = QUICK_MISS if hessian is None else CAREFUL_MISS
        self._first_inverse = None if hessian is None else self._inverted(hessian)
        self._updates = np.zeros((2, 0, len(self._slope)))
        self._newton_step = -self._inverse_hessian_times(self._slope)

    @property
    def positions_angstrom(self) -> NDArray:
        return self._point.positions_angstrom

    @property
    def expected_gain_kcal_mol(self) -> float:
        """How far the energy is still expected to fall."""
        return -0.5 * self._slope @ self._newton_step

    def can_step(self, gradient_limit: int = GRADIENT_LIMIT) -> bool:
        return not self._stuck and self.gradient_count < gradient_limit

    def run(self, gain_kcal_mol: float, gradient_limit: int) -> bool:
        """Step until less than `gain_kcal_mol` is left to gain; false if the limit came first."""
        while self.expected_gain_kcal_mol > gain_kcal_mol:
            if not self.can_step(gradient_limit):
                return False
            self.step()
        return True

    def finish(self, gain_kcal_mol: float, mol: Chem.Mol, level: str) -> Relaxation:
        """The converged relaxation: this one, or a restart in fresh coordinates."""
        relaxation = self
        if not self.run(gain_kcal_mol, GRADIENT_LIMIT):
            warn(f"{level} optimisation was restarted in fresh coordinates", FallbackWarning, 2)
            here = self.positions_angstrom
            relaxation = Relaxation(self.surface, Internals(mol, here), here)
            if not relaxation.run(gain_kcal_mol, 2 * GRADIENT_LIMIT):
                raise CalculationError(f"{level} optimisation did not converge, even restarted")
        check_identity(mol, relaxation.positions_angstrom, f"{level} optimisation")
        return relaxation

    def next_positions_angstrom(self) -> NDArray:
        """Where the next step would end. It costs no gradient."""
        return (self._next_point() or self._point).positions_angstrom

    def step(self) -> None:
        if (point := self._next_point()) is None:
            self._stuck = True  # the geometry has left the region that these coordinates describe
            return
        energy, gradient = self.surface(point.positions_angstrom)
        self.gradient_count += 1
        step, slope = point.coordinates - self._point.coordinates, point.slope(gradient)
        self._learn(step, slope - self._slope)

        length = float(np.linalg.norm(step))
        if energy > self.energy_kcal_mol + TOLERATED_RISE_KCAL_MOL:
            self._trust = length / 2
        else:
            self._point, self.energy_kcal_mol, self._slope = point, energy, slope
            self._trust = min(max(self._trust, 2 * length), LARGEST_TRUST)
        self._newton_step = -self._inverse_hessian_times(self._slope)

    def _next_point(self) -> Point | None:
        step = self._newton_step
        length, twist = np.linalg.norm(step), self._point.largest_change(step)
        step = step / max(1.0, length / self._trust, twist / LARGEST_TWIST_RAD)
        tries = (self._point.moved(step / 2**halvings, self._miss) for halvings in range(10))
        return next(filter(None, tries), None)

    def _inverted(self, hessian: NDArray) -> NDArray:
        curvatures, axes = linalg.eigh(self._point.curvatures(hessian), driver="evd")
        # Away from its own minimum a force field has false soft modes; the model bounds them.
        return (axes / np.maximum(np.abs(curvatures), SOFTEST_CURVATURE)) @ axes.T

    def _inverse_hessian_times(self, vector: NDArray) -> NDArray:
        first = vector if self._first_inverse is None else self._first_inverse @ vector
        steps, halves = self._updates
        return first + (halves @ vector) @ steps + (steps @ vector) @ halves

    def _learn(self, step: NDArray, change: NDArray) -> None:
        """BFGS update of the inverse Hessian; negative curvature counts as very soft."""
        predicted = self._inverse_hessian_times(change)
        curvature = step @ change
        least = 0.2 * change @ predicted  # Powell's
        if curvature < least:
            mix = 4 * least / (5 * least - curvature)
            step = mix * step + (1 - mix) * predicted
            curvature = step @ change
        if curvature > 1e-12:
            half = (0.5 * (1 + change @ predicted / curvature) * step - predicted) / curvature
            self._updates = np.append(self._updates, [[step], [half]], axis=1)
