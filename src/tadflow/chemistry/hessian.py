"""Infer a Hessian from a few of its products with displacements, by Gaussian process regression.

What an estimate misses has a prior that knows chemistry: force constants couple nearby bonds and
angles, and reach further along conjugated bonds. One gradient gives 3N numbers, so about 10 fix
the correction at any size.
"""

import numpy as np
from numpy.typing import NDArray
from rdkit import Chem
from scipy.sparse.linalg import LinearOperator, cg
from scipy.spatial.distance import cdist

from tadflow.chemistry.internals import Internals
from tadflow.chemistry.structure import atomic_numbers
from tadflow.errors import CalculationError

# The prior was tuned against the full Hessians of 16 of fitting/tuning_molecules.txt.
# Standard deviations, in kcal/mol per Å² or rad². Couplings multiply two of the square roots.
ROOT_BOND, ROOT_BOND_TO_H, ROOT_ANGLE, ROOT_ANGLE_WITH_H = 3.2, 0.95, 1.3, 0.65
BOND_TO_H = 1.5
CARTESIAN, CARTESIAN_H_FACTOR, CARTESIAN_RANGE_ANGSTROM = 12.0, 0.4, 1.5
CONJUGATED_DECAY, OTHER_DECAY, CARTESIAN_DECAY = 1.0, 2.5, 1.2  # powers of the separation
NOISE = 4.0  # of a finite difference, for a displacement with unit mean square
USUAL_MISS = 35.0  # RMS error of the estimate's products in the molecules that the prior describes
# Stopped early, conjugate gradients magnify rounding errors to the size of what they leave.
SOLVED, MOST_ITERATIONS = 0.1, 3000  # an RMS residual, far below the noise


class HessianModel:
    def __init__(self, mol: Chem.Mol, internals: Internals, positions_angstrom: NDArray) -> None:
        count = len(internals.bonds) + len(internals.angles)
        self._wilson = internals.evaluate(positions_angstrom)[1][:count]
        self._wilson_t = self._wilson.T.tocsr()
        self._internal_variance = _internal_spread(mol, internals) ** 2
        self._cartesian_variance = _cartesian_spread(mol, positions_angstrom) ** 2

    def correction(self, displacements: NDArray, misses: NDArray) -> NDArray:
        """The most probable (3N, 3N) whose product with `displacements` (3N, k) is `misses`."""
        internal_displacements = self._wilson @ displacements
        # In an unusual molecule the estimate misses more, and its force constants vary more.
        internal_variance = self._internal_variance * max(1, np.mean(misses**2) / USUAL_MISS**2)

        def parts(multipliers: NDArray) -> tuple[NDArray, NDArray]:
            multipliers = multipliers.reshape(displacements.shape)
            internal = _symmetric_product(self._wilson @ multipliers, internal_displacements)
            internal *= internal_variance
            cartesian = _symmetric_product(multipliers, displacements)
            cartesian *= self._cartesian_variance
            return internal, cartesian

        def covariance(multipliers: NDArray) -> NDArray:
            internal, cartesian = parts(multipliers)
            change = self._wilson_t @ (internal @ internal_displacements)
            return (change + cartesian @ displacements).ravel() + NOISE**2 * multipliers

        multipliers, unsolved = cg(
            LinearOperator((misses.size,) * 2, covariance, dtype=float),
            misses.ravel(),
            atol=SOLVED * np.sqrt(misses.size),
            maxiter=MOST_ITERATIONS,
            M=self._preconditioner(displacements, internal_variance),
        )
        if unsolved:
            raise CalculationError("PM7's gradients fit no Hessian")
        internal, cartesian = parts(multipliers)
        return self._wilson_t @ (self._wilson_t @ internal).T + cartesian

    def _preconditioner(self, displacements: NDArray, internal_variance: NDArray) -> LinearOperator:
        """The exact inverse if the Hessian's rows were independent."""
        size, count = displacements.shape
        squared = self._wilson_t.power(2)
        variance = self._cartesian_variance + squared @ (squared @ internal_variance).T
        outer = (displacements[:, :, None] * displacements[:, None]).reshape(size, -1)
        blocks = (variance @ outer).reshape(size, count, count) + NOISE**2 * np.eye(count)
        inverse = np.linalg.inv(blocks)
        return LinearOperator(
            (size * count,) * 2,
            lambda x: (inverse @ x.reshape(size, count, 1)).ravel(),
            dtype=float,
        )


def _symmetric_product(a: NDArray, b: NDArray) -> NDArray:
    """a bᵀ + b aᵀ"""
    return np.hstack([a, b]) @ np.hstack([b, a]).T


def _internal_spread(mol: Chem.Mol, internals: Internals) -> NDArray:
    hydrogen = atomic_numbers(mol) == 1
    to_hydrogen = np.flatnonzero(hydrogen[internals.bonds].any(axis=1))
    roots = np.concatenate(
        [
            np.full(len(internals.bonds), ROOT_BOND),
            np.where(hydrogen[internals.angles].any(axis=1), ROOT_ANGLE_WITH_H, ROOT_ANGLE),
        ]
    )
    roots[to_hydrogen] = ROOT_BOND_TO_H
    conjugated = np.zeros(len(roots), dtype=bool)
    for index, (a, b) in enumerate(internals.bonds.tolist()):
        conjugated[index] = mol.GetBondBetweenAtoms(a, b).GetIsConjugated()
    decay = np.where(np.outer(conjugated, conjugated), CONJUGATED_DECAY, OTHER_DECAY)
    spread = np.outer(roots, roots) / (1 + internals.separation_bonds(mol)) ** decay
    np.fill_diagonal(spread, roots**2)
    spread[to_hydrogen, to_hydrogen] = BOND_TO_H
    return spread


def _cartesian_spread(mol: Chem.Mol, positions_angstrom: NDArray) -> NDArray:
    """Covers what bonds and angles miss: out-of-plane motion, torsions and contacts."""
    factors = np.where(atomic_numbers(mol) == 1, CARTESIAN_H_FACTOR, 1.0)
    ranges = cdist(positions_angstrom, positions_angstrom) / CARTESIAN_RANGE_ANGSTROM
    spread = CARTESIAN * np.outer(factors, factors) / (1 + ranges**2) ** CARTESIAN_DECAY
    return np.kron(spread, np.ones((3, 3)))
