"""Infer a Hessian from a few of its products with displacements.

The Hessian is a force field's plus a correction with a Gaussian prior that knows chemistry: force
constants couple nearby bonds and angles, further along conjugated bonds, and like couplings have
like values. One gradient gives 3N numbers, so about 25 fix the correction at any size.
"""

import numpy as np
from numpy.typing import NDArray
from rdkit import Chem
from scipy.sparse.linalg import LinearOperator, cg
from scipy.spatial.distance import cdist

from tadflow.chemistry.internals import Internals
from tadflow.chemistry.structure import atomic_numbers

# Prior standard deviations, in kcal/mol per Å² or rad². Couplings multiply two of the square roots.
ROOT_BOND, ROOT_BOND_TO_H, ROOT_ANGLE, ROOT_ANGLE_WITH_H = 10.0, 3.0, 4.0, 2.0
BOND_TO_H = 12.0
CARTESIAN, CARTESIAN_H_FACTOR, CARTESIAN_RANGE_ANGSTROM = 20.0, 0.4, 1.5
CONJUGATED_DECAY, OTHER_DECAY, CARTESIAN_DECAY = 1.5, 3.0, 1.2  # powers of the separation
NOISE = 6.0  # of a finite difference, for a displacement with unit mean square
ALIKE_WITHIN_BONDS = 3
ITERATIONS = 120


class HessianModel:
    def __init__(self, mol: Chem.Mol, positions_angstrom: NDArray, prior_mean: NDArray) -> None:
        internals = Internals(mol, positions_angstrom)
        bonds, angles = internals.bonds, internals.angles
        self._mean = prior_mean
        self._wilson = internals.evaluate(positions_angstrom)[1][: len(bonds) + len(angles)]
        self._wilson_t = self._wilson.T.tocsr()

        ends = np.vstack([bonds, angles[:, [1, 1]]])
        to_atoms = Chem.GetDistanceMatrix(mol)[ends].mean(axis=1)
        separation = to_atoms[:, ends].mean(axis=2)  # in bonds, between coordinates
        self._internal_variance = _internal_spread(mol, internals, separation) ** 2
        self._cartesian_variance = _cartesian_spread(mol, positions_angstrom) ** 2
        self._near = np.nonzero(separation <= ALIKE_WITHIN_BONDS)
        self._kinds = _coupling_kinds(mol, internals, separation, self._near)

    def fit(self, displacements: NDArray, products: NDArray) -> NDArray:
        """The posterior mean, given Hessian @ displacements = products.

        What like couplings turn out to share becomes part of the prior of the next fit.
        """
        internal_displacements = self._wilson @ displacements

        def corrections(multipliers: NDArray) -> tuple[NDArray, NDArray]:
            multipliers = multipliers.reshape(displacements.shape)
            internal = (self._wilson @ multipliers) @ internal_displacements.T
            cartesian = multipliers @ displacements.T
            return (
                self._internal_variance * (internal + internal.T),
                self._cartesian_variance * (cartesian + cartesian.T),
            )

        def covariance(multipliers: NDArray) -> NDArray:
            internal, cartesian = corrections(multipliers)
            change = (
                self._wilson_t @ (internal @ internal_displacements) + cartesian @ displacements
            )
            return change.ravel() + NOISE**2 * multipliers

        multipliers, _ = cg(
            LinearOperator((products.size,) * 2, covariance, dtype=float),
            (products - self._mean @ displacements).ravel(),
            M=self._preconditioner(displacements),
            maxiter=ITERATIONS,
        )
        internal, cartesian = corrections(multipliers)
        hessian = self._mean + self._to_cartesian(internal) + cartesian

        shared = np.zeros_like(internal)
        means = np.bincount(self._kinds, internal[self._near]) / (np.bincount(self._kinds) + 1)
        shared[self._near] = means[self._kinds]
        self._mean = self._mean + self._to_cartesian(shared)
        return hessian

    def _to_cartesian(self, force_constants: NDArray) -> NDArray:
        return self._wilson_t @ (self._wilson_t @ force_constants).T

    def _preconditioner(self, displacements: NDArray) -> LinearOperator:
        """The exact inverse if the Hessian's rows were independent."""
        size, count = displacements.shape
        squared = self._wilson_t.power(2)
        variance = self._cartesian_variance + squared @ (squared @ self._internal_variance).T
        outer = (displacements[:, :, None] * displacements[:, None]).reshape(size, -1)
        blocks = (variance @ outer).reshape(size, count, count) + NOISE**2 * np.eye(count)
        inverse = np.linalg.inv(blocks)
        return LinearOperator(
            (size * count,) * 2,
            lambda x: (inverse @ x.reshape(size, count, 1)).ravel(),
            dtype=float,
        )


def _internal_spread(mol: Chem.Mol, internals: Internals, separation: NDArray) -> NDArray:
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
    spread = np.outer(roots, roots) / (1 + separation) ** decay
    np.fill_diagonal(spread, roots**2)
    spread[to_hydrogen, to_hydrogen] = BOND_TO_H
    return spread


def _cartesian_spread(mol: Chem.Mol, positions_angstrom: NDArray) -> NDArray:
    """Covers what bonds and angles miss: out-of-plane motion, torsions and contacts."""
    factors = np.where(atomic_numbers(mol) == 1, CARTESIAN_H_FACTOR, 1.0)
    ranges = cdist(positions_angstrom, positions_angstrom) / CARTESIAN_RANGE_ANGSTROM
    spread = CARTESIAN * np.outer(factors, factors) / (1 + ranges**2) ** CARTESIAN_DECAY
    return np.kron(spread, np.ones((3, 3)))


def _coupling_kinds(
    mol: Chem.Mol, internals: Internals, separation: NDArray, pairs: tuple[NDArray, ...]
) -> NDArray:
    """Number the pairs of coordinates so that chemically like pairs get the same number."""
    atom_kinds = _numbered(
        [
            (atom.GetAtomicNum(), atom.GetDegree(), atom.GetIsAromatic(), atom.IsInRingSize(5))
            for atom in mol.GetAtoms()
        ]
    )
    kinds = _numbered(
        [(*sorted(atom_kinds[bond]), -1) for bond in internals.bonds]
        + [(*sorted(atom_kinds[[a, b]]), atom_kinds[centre]) for a, centre, b in internals.angles]
    )
    members = _membership([*internals.bonds, *internals.angles], mol)
    rings = _membership(mol.GetRingInfo().AtomRings(), mol)
    within = (members @ rings.T == members.sum(axis=1, keepdims=True)).astype(float)
    traits = [separation, members @ members.T, within @ within.T > 0]
    pair_kinds = np.sort(kinds[np.column_stack(pairs)])
    return _numbered(np.column_stack([pair_kinds, *(trait[pairs] for trait in traits)]))


def _membership(groups: list, mol: Chem.Mol) -> NDArray:
    members = np.zeros((len(groups), mol.GetNumAtoms()))
    for row, atoms in zip(members, groups, strict=True):
        row[list(atoms)] = 1
    return members


def _numbered(rows: list | NDArray) -> NDArray:
    return np.unique(rows, axis=0, return_inverse=True)[1]
