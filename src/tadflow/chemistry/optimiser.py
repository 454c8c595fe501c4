"""Quasi-Newton geometry optimisation in curvilinear coordinates, for any energy function.

A twist is a straight line in these coordinates, and the first Hessian comes from a force field.
Together they take a tenth of the gradients that a Cartesian optimiser needs.
"""

from collections.abc import Callable
from warnings import warn

import numpy as np
from numpy.typing import NDArray
from rdkit import Chem
from scipy import linalg

from tadflow.chemistry.internals import Internals, rigid_motions
from tadflow.chemistry.structure import check_identity
from tadflow.errors import CalculationError, FallbackWarning

# Positions in Å to energy in kcal/mol and gradient in kcal/(mol Å).
Surface = Callable[[NDArray], tuple[float, NDArray]]

GRADIENT_LIMIT = 80
RIGID_BODY_STIFFNESS = 0.005  # kcal/(mol Å²): makes the metric invertible
# Steps are measured by their strain energy in the model force field, as √(2 E / (kcal/mol)).
FIRST_TRUST, LARGEST_TRUST = 6.0, 12.0
LARGEST_TWIST_RAD = 0.45
SOFTEST_CURVATURE = 0.35  # relative to the model force field


class Relaxation:
    """A minimisation that advances a gradient at a time, so that rivals can be dropped early."""

    def __init__(
        self,
        surface: Surface,
        internals: Internals,
        positions_angstrom: NDArray,
        hessian: NDArray | None = None,
    ) -> None:
        self.surface, self.internals = surface, internals
        self.positions_angstrom = self._origin = positions_angstrom
        self.energy_kcal_mol, self.gradient = surface(positions_angstrom)
        self.gradient_count = 1
        self._stuck = False

        # Coordinates s = L⁻¹ (BᵀK Δq + ε Δx), with L Lᵀ = BᵀKB + ε: the model Hessian is 1 in them.
        self._values, wilson = internals.evaluate(positions_angstrom)
        self._travelled = np.zeros_like(self._values)
        self._weighted = (wilson.T * internals.force_constants).tocsr()
        self._root = linalg.cholesky(self._jacobian(wilson), lower=True)
        self._linearise(wilson)
        self._slope = self._to_curvilinear(self.gradient)
        self._trust = FIRST_TRUST
        size = len(self._slope)
        self._inverse_hessian = np.eye(size) if hessian is None else self._invert(hessian)

    @property
    def expected_gain_kcal_mol(self) -> float:
        """How far the energy is still expected to fall."""
        return 0.5 * self._slope @ self._inverse_hessian @ self._slope

    def can_step(self, gradient_limit: int = GRADIENT_LIMIT) -> bool:
        return not self._stuck and self.gradient_count < gradient_limit

    def run(self, gain_kcal_mol: float, gradient_limit: int) -> bool:
        """Step until less than `gain_kcal_mol` is left to gain; false if the limit came first."""
        while self.expected_gain_kcal_mol > gain_kcal_mol:
            if not self.can_step(gradient_limit):
                return False
            self.step()
        return True

    def finish(self, gain_kcal_mol: float, mol: Chem.Mol, level: str) -> "Relaxation":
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

    def step(self) -> None:
        step = -self._inverse_hessian @ self._slope
        twist = np.abs(self._wilson @ self._to_cartesian(step)).max()
        step *= min(1.0, self._trust / np.linalg.norm(step), LARGEST_TWIST_RAD / twist)
        before = (self.positions_angstrom, self._values, self._travelled, self._wilson)
        for fraction in 0.5 ** np.arange(10):
            if (made := self._move(fraction * step)) is not None:
                break
            self._return_to(*before)
        else:
            self._stuck = True  # the geometry has left the region that these coordinates describe
            return
        step = made
        energy, gradient = self.surface(self.positions_angstrom)
        self.gradient_count += 1
        slope = self._to_curvilinear(gradient)
        self._learn(step, slope - self._slope)

        length = float(np.linalg.norm(step))
        if energy > self.energy_kcal_mol + 0.05:
            self._return_to(*before)
            self._trust = length / 2
        else:
            self.energy_kcal_mol, self.gradient, self._slope = energy, gradient, slope
            self._trust = min(max(self._trust, 2 * length), LARGEST_TRUST)

    def _return_to(
        self, positions: NDArray, values: NDArray, travelled: NDArray, wilson: NDArray
    ) -> None:
        self.positions_angstrom, self._values, self._travelled = positions, values, travelled
        self._linearise(wilson)

    def _jacobian(self, wilson: NDArray) -> NDArray:
        jacobian = (self._weighted @ wilson).toarray()
        jacobian.flat[:: len(jacobian) + 1] += RIGID_BODY_STIFFNESS
        return jacobian

    def _linearise(self, wilson: NDArray) -> None:
        self._wilson = wilson
        self._factors = linalg.lu_factor(self._jacobian(wilson), check_finite=False)

    def _to_cartesian(self, step: NDArray) -> NDArray:
        return linalg.lu_solve(self._factors, self._root @ step, check_finite=False)

    def _to_curvilinear(self, gradient: NDArray) -> NDArray:
        # A loose SCF leaves a small false torque, which would spin the molecule.
        rigid = rigid_motions(self.positions_angstrom)
        internal = gradient.ravel() - rigid @ (gradient.ravel() @ rigid)
        pulled = linalg.lu_solve(self._factors, internal, trans=1, check_finite=False)
        return self._root.T @ pulled

    def _coordinates(self) -> NDArray:
        shift = (self.positions_angstrom - self._origin).ravel()
        mixed = self._weighted @ self._travelled + RIGID_BODY_STIFFNESS * shift
        return linalg.solve_triangular(self._root, mixed, lower=True, check_finite=False)

    def _move(self, step: NDArray) -> NDArray | None:
        """Go `step` by Newton's method, and return the step made: none if it was too long."""
        start = self._coordinates()
        made = np.zeros_like(step)
        for _ in range(5):
            shift = self._to_cartesian(step - made).reshape(-1, 3)
            self.positions_angstrom = self.positions_angstrom + shift
            values, wilson = self.internals.evaluate(self.positions_angstrom)
            self._travelled = self._travelled + self.internals.difference(values, self._values)
            self._values = values
            self._linearise(wilson)
            made = self._coordinates() - start
            if np.linalg.norm(step - made) < 0.05 * np.linalg.norm(step) + 1e-6:
                return made
        return None

    def _invert(self, hessian: NDArray) -> NDArray:
        half = linalg.solve_triangular(self._root, hessian, lower=True)
        curvatures, axes = linalg.eigh(linalg.solve_triangular(self._root, half.T, lower=True))
        # Away from its own minimum a force field has false soft modes; the model bounds them.
        return (axes / np.maximum(np.abs(curvatures), SOFTEST_CURVATURE)) @ axes.T

    def _learn(self, step: NDArray, change: NDArray) -> None:
        """BFGS update of the inverse Hessian; negative curvature counts as very soft."""
        predicted = self._inverse_hessian @ change
        curvature = step @ change
        least = 0.2 * change @ predicted
        if curvature < least:
            mix = 4 * least / (5 * least - curvature)
            step = mix * step + (1 - mix) * predicted
            curvature = step @ change
        if curvature > 1e-12:
            half = (0.5 * (1 + change @ predicted / curvature) * step - predicted) / curvature
            self._inverse_hessian += np.column_stack([step, half]) @ np.vstack([half, step])
