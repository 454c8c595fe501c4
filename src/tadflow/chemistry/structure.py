"""The three-dimensional form of a molecule: its atoms, its frame, and checks on its bonds."""

import numpy as np
from numpy.typing import NDArray
from rdkit import Chem

from tadflow.chemistry import handedness
from tadflow.errors import CalculationError

# Distances as multiples of the sum of two covalent radii. For two carbons: a bond is broken past
# 2.0 Å, and formed within 1.75 Å.
LONGEST_BOND, CLOSEST_CONTACT = 1.3, 1.15
SMALL_ATOMS = 40  # below this, each band and twist matters, and gradients cost next to nothing


def with_hydrogens(smiles: str) -> Chem.Mol:
    """The molecule whose atom order every array follows: that of its canonical SMILES."""
    return Chem.AddHs(Chem.MolFromSmiles(smiles))


def atomic_numbers(mol: Chem.Mol) -> NDArray:
    return np.array([atom.GetAtomicNum() for atom in mol.GetAtoms()], dtype=np.int32)


def covalent_radii_angstrom(mol: Chem.Mol) -> NDArray:
    return np.array([Chem.GetPeriodicTable().GetRcovalent(int(z)) for z in atomic_numbers(mol)])


def placed(mol: Chem.Mol, positions_angstrom: NDArray) -> Chem.Mol:
    """A copy of the molecule with these positions as its one conformer."""
    conformer = Chem.Conformer(mol.GetNumAtoms())
    conformer.SetPositions(np.asarray(positions_angstrom, dtype=float))
    copy = Chem.Mol(mol, quickCopy=True)
    copy.AddConformer(conformer)
    return copy


def check_identity(mol: Chem.Mol, positions_angstrom: NDArray, after: str) -> None:
    """Raise unless the positions have the molecule's bonds and the stereochemistry it specifies."""
    radii = covalent_radii_angstrom(mol)
    distances = np.linalg.norm(positions_angstrom[:, None] - positions_angstrom, axis=2)
    stretch = distances / (radii[:, None] + radii)
    steps = Chem.GetDistanceMatrix(mol)
    for change, pairs in (
        ("broke", (steps == 1) & ~(stretch < LONGEST_BOND)),
        ("formed", (steps > 2) & (stretch < CLOSEST_CONTACT)),
    ):
        if pairs.any():
            a, b = (mol.GetAtomWithIdx(int(i)).GetSymbol() for i in np.argwhere(pairs)[0])
            raise CalculationError(f"a {a}-{b} bond {change} during {after}")

    found = placed(mol, positions_angstrom)
    Chem.AssignStereochemistryFrom3D(found)
    same_centres = Chem.RemoveHs(found).HasSubstructMatch(Chem.RemoveHs(mol), useChirality=True)
    if not (same_centres and handedness.fits(mol, positions_angstrom)):
        raise CalculationError(f"the given stereochemistry changed during {after}")
