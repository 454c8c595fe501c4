"""The donor-acceptor bond, chosen from the orbitals, and the twist about it."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from rdkit import Chem
from scipy.spatial.transform import Rotation

from tadflow.chemistry.internals import dihedrals_rad
from tadflow.chemistry.rotors import FOLDING_DONOR, beyond

# A single bond outside rings between two planar atoms, each with two more heavy neighbours.
JOINT = Chem.MolFromSmarts("[X3;$(*(~[!#1])(~[!#1])~[!#1])]-&!@[X3;$(*(~[!#1])(~[!#1])~[!#1])]")
LEAST_TRANSFER = 0.1  # of an electron, across the bond
# GFN1's twists, and B3LYP's usual ones: in general, and at an acridan or its like.
GFN1_DEG = (0, 20, 40, 50, 60, 70, 90)
B3LYP_DEG = (0, 23, 43, 55, 67, 73, 90)
B3LYP_FOLDING_DONOR_DEG = (0, 23, 43, 60, 83, 87, 90)


def joints(mol: Chem.Mol) -> list[tuple[int, ...]]:
    return list(mol.GetSubstructMatches(JOINT))


def donor_acceptor_bond(mol: Chem.Mol, homo: NDArray, lumo: NDArray) -> list[int]:
    """The joint that most charge crosses from HOMO to LUMO, donor side first."""
    bonds = [bond for a, b in joints(mol) for bond in ([a, b], [b, a])]
    transfers = [(lumo - homo)[beyond(mol, *bond)].sum() for bond in bonds]
    return bonds[np.argmax(transfers)] if max(transfers, default=0) > LEAST_TRANSFER else []


def twist_deg(mol: Chem.Mol, positions_angstrom: NDArray, bond: Sequence[int]) -> float:
    """0 for coplanar, 90 for perpendicular; a pyramidal nitrogen does not bias it."""
    return abs(_signed_twist_deg(mol, positions_angstrom, bond))


def _signed_twist_deg(mol: Chem.Mol, positions_angstrom: NDArray, bond: Sequence[int]) -> float:
    pointers = []
    for end in bond:
        a, b = (
            n.GetIdx() for n in mol.GetAtomWithIdx(end).GetNeighbors() if n.GetIdx() not in bond
        )
        pointers.append(positions_angstrom[end] + positions_angstrom[a] - positions_angstrom[b])
    points = np.array([[pointers[0], *positions_angstrom[list(bond)], pointers[1]]])
    return float((np.degrees(dihedrals_rad(points)[0]) + 90) % 180 - 90)


def as_in_b3lyp(mol: Chem.Mol, positions_angstrom: NDArray) -> NDArray:
    """Turn each joint by the amount that GFN1 is known to twist it too little."""
    positions = positions_angstrom.copy()
    folding = {match[0] for match in mol.GetSubstructMatches(FOLDING_DONOR)}
    for a, b in joints(mol):
        signed_deg = _signed_twist_deg(mol, positions, (a, b))
        usual_deg = B3LYP_FOLDING_DONOR_DEG if folding & {a, b} else B3LYP_DEG
        extra_deg = np.interp(abs(signed_deg), GFN1_DEG, usual_deg) - abs(signed_deg)
        axis = (positions[b] - positions[a]) / np.linalg.norm(positions[b] - positions[a])
        turn = Rotation.from_rotvec(np.sign(signed_deg) * extra_deg * axis, degrees=True)
        moved = beyond(mol, a, b)
        positions[moved] = turn.apply(positions[moved] - positions[b]) + positions[b]
    return positions
