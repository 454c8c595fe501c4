"""The donor-acceptor bond, chosen from the orbitals, and the twist about it."""

import numpy as np
from numpy.typing import NDArray
from rdkit import Chem

from tadflow.chemistry.internals import dihedrals_rad
from tadflow.chemistry.rotors import beyond

# A single bond outside rings between two planar atoms, each with two more heavy neighbours.
JOINT = Chem.MolFromSmarts("[X3;$(*(~[!#1])(~[!#1])~[!#1])]-&!@[X3;$(*(~[!#1])(~[!#1])~[!#1])]")
LEAST_TRANSFER = 0.1  # of an electron, across the bond


def joints(mol: Chem.Mol) -> list[tuple[int, ...]]:
    return list(mol.GetSubstructMatches(JOINT))


def donor_acceptor_bond(mol: Chem.Mol, homo: NDArray, lumo: NDArray) -> list[int]:
    """The joint that most charge crosses from HOMO to LUMO, donor side first."""
    bonds = [bond for a, b in joints(mol) for bond in ([a, b], [b, a])]
    transfers = [(lumo - homo)[beyond(mol, *bond)].sum() for bond in bonds]
    return bonds[np.argmax(transfers)] if max(transfers, default=0) > LEAST_TRANSFER else []


def twist_deg(
    mol: Chem.Mol, positions_angstrom: NDArray, bond: tuple[int, ...] | list[int]
) -> float:
    """0 for coplanar, 90 for perpendicular; a pyramidal nitrogen does not bias it."""
    pointers = []
    for end in bond:
        a, b = (
            n.GetIdx() for n in mol.GetAtomWithIdx(end).GetNeighbors() if n.GetIdx() not in bond
        )
        pointers.append(positions_angstrom[end] + positions_angstrom[a] - positions_angstrom[b])
    points = np.array([[pointers[0], *positions_angstrom[list(bond)], pointers[1]]])
    return float(np.degrees(np.arccos(abs(np.cos(dihedrals_rad(points)[0])))))
