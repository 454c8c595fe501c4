"""The GFN-FF force field, in process."""

import numpy as np
from gfnff import GFNFFCalculator
from numpy.typing import NDArray
from rdkit import Chem

from tadflow.chemistry.structure import atomic_numbers
from tadflow.chemistry.units import BOHR_ANGSTROM, HARTREE_KCAL_MOL
from tadflow.errors import CalculationError


class ForceField:
    """GFN-FF with the molecule's own bonds, so that it cannot rearrange the molecule."""

    def __init__(self, mol: Chem.Mol, positions_angstrom: NDArray) -> None:
        self._numbers = atomic_numbers(mol)
        self._calculator = GFNFFCalculator(
            self._numbers,
            positions_angstrom / BOHR_ANGSTROM,
            bond_matrix=Chem.GetAdjacencyMatrix(mol),
            version="conformer2020",
        )

    def __call__(self, positions_angstrom: NDArray) -> tuple[float, NDArray]:
        positions_bohr = positions_angstrom / BOHR_ANGSTROM
        energy, gradient, _ = self._calculator.singlepoint(self._numbers, positions_bohr)
        if not np.isfinite(gradient).all():
            raise CalculationError("GFN-FF gave no gradient")
        return energy * HARTREE_KCAL_MOL, gradient * HARTREE_KCAL_MOL / BOHR_ANGSTROM

    def hessian(self, positions_angstrom: NDArray) -> NDArray:
        """Second derivatives in kcal/(mol Å²)."""
        hessian, _, _ = self._calculator.hessian(self._numbers, positions_angstrom / BOHR_ANGSTROM)
        return hessian * HARTREE_KCAL_MOL / BOHR_ANGSTROM**2
