"""3N coordinates in which a twist is a straight line and a model force field has unit curvature.

They are combinations of the redundant internal coordinates q, fixed at the first geometry, as
Baker's delocalised coordinates are: s = L⁻¹ (BᵀK Δq + ε Δx), with L Lᵀ = BᵀKB + ε. B is Wilson's
matrix there, and K holds the model's force constants.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse
from scipy.linalg import blas, lapack

from tadflow.chemistry.internals import Internals, rigid_motions

RIGID_BODY_STIFFNESS = 0.005  # ε, in kcal/(mol Å²): far below any twist's, yet makes L exist
NEWTON_ITERATIONS = 5


@dataclass(frozen=True)
class _Basis:
    internals: Internals
    origin_angstrom: NDArray
    weighted: sparse.csr_array  # BᵀK
    root: NDArray  # L


@dataclass(frozen=True)
class Point:
    """A geometry, with its place in these coordinates and the way to and from Cartesian ones."""

    basis: _Basis
    positions_angstrom: NDArray
    coordinates: NDArray  # s
    values: NDArray  # q
    travelled: NDArray  # Δq, which counts whole turns
    wilson: sparse.csr_array

    @classmethod
    def origin(cls, internals: Internals, positions_angstrom: NDArray) -> Point:
        values, wilson = internals.evaluate(positions_angstrom)
        weighted = (wilson.T * internals.force_constants).tocsr()
        root = linalg.cholesky(_jacobian(weighted, wilson), lower=True)
        basis = _Basis(internals, positions_angstrom, weighted, root)
        return cls(basis, positions_angstrom, np.zeros(len(root)), values, 0 * values, wilson)

    def moved(self, step: NDArray, tolerated_miss: float) -> Point | None:
        """The point `step` away, by Newton's method; none if the step is too long for it."""
        aim, point = self.coordinates + step, self
        tolerance = tolerated_miss * np.linalg.norm(step) + 1e-6
        for _ in range(NEWTON_ITERATIONS):
            point = point._shifted(point._to_cartesian(aim - point.coordinates))
            if np.linalg.norm(aim - point.coordinates) < tolerance:
                return point
        return None

    def largest_change(self, step: NDArray) -> float:
        """Of any internal coordinate, in Å or rad."""
        return np.abs(self.wilson @ self._to_cartesian(step)).max()

    def slope(self, gradient: NDArray) -> NDArray:
        """A Cartesian gradient (N, 3) in these coordinates."""
        # A loose SCF leaves a small false torque, which would spin the molecule.
        rigid = rigid_motions(self.positions_angstrom)
        internal = gradient.ravel() - rigid @ (gradient.ravel() @ rigid)
        pulled, _ = lapack.dgetrs(*self._factors, internal)
        return blas.dtrmv(self.basis.root, pulled, lower=True, trans=True)

    def curvatures(self, hessian: NDArray) -> NDArray:
        """A Cartesian Hessian at the origin, in these coordinates."""
        half = linalg.solve_triangular(self.basis.root, hessian, lower=True)
        return linalg.solve_triangular(self.basis.root, half.T, lower=True)

    @cached_property
    def _factors(self) -> tuple[NDArray, NDArray]:
        """LU of the transposed Jacobian, which LAPACK takes without a copy."""
        transposed = _jacobian(self.basis.weighted, self.wilson).T
        return lapack.dgetrf(transposed, overwrite_a=True)[:2]

    def _to_cartesian(self, step: NDArray) -> NDArray:
        pushed = blas.dtrmv(self.basis.root, step, lower=True)
        return lapack.dgetrs(*self._factors, pushed, trans=True)[0]

    def _shifted(self, shift_angstrom: NDArray) -> Point:
        basis, positions = self.basis, self.positions_angstrom + shift_angstrom.reshape(-1, 3)
        values, wilson = basis.internals.evaluate(positions)
        travelled = self.travelled + basis.internals.difference(values, self.values)
        drift = (positions - basis.origin_angstrom).ravel()
        mixed = basis.weighted @ travelled + RIGID_BODY_STIFFNESS * drift
        coordinates = blas.dtrsv(basis.root, mixed, lower=True)
        return Point(basis, positions, coordinates, values, travelled, wilson)


def _jacobian(weighted: sparse.csr_array, wilson: sparse.csr_array) -> NDArray:
    """L ds/dx."""
    jacobian = (weighted @ wilson).toarray()
    jacobian.flat[:: len(jacobian) + 1] += RIGID_BODY_STIFFNESS
    return jacobian
