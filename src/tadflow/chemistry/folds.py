"""The quasi-axial fold of acridan, phenoxazine and phenothiazine, which seeds seldom have."""

import numpy as np
from numpy.typing import NDArray
from rdkit import Chem
from scipy.spatial.transform import Rotation

from tadflow.chemistry.rotors import Rotor, beyond, make_coplanar, unit

# The nitrogen of acridan, phenoxazine or phenothiazine, its ring, and its substituent.
FOLDING_DONOR = Chem.MolFromSmarts("[NX3;!a]1(-!@[!#1])cc[!a]cc1")
# Of the substituent's angle to the ring's ridge: under 135° if axial, and over 150° if not.
AXIAL_COSINE = np.cos(np.radians(140))
WING_ELEVATION_DEG, SUBSTITUENT_ELEVATION_DEG = -24, 55  # a rough fold, which GFN-FF then relaxes


def axial_count(mol: Chem.Mol, positions: NDArray) -> int:
    """How many folding donors have their substituent well off the ring's ridge."""
    return sum(
        unit(positions[substituent] - positions[nitrogen])
        @ unit(positions[bridge] - positions[nitrogen])
        > AXIAL_COSINE
        for nitrogen, substituent, _, _, bridge, *_ in mol.GetSubstructMatches(FOLDING_DONOR)
    )


def axial_forms(mol: Chem.Mol, start: NDArray) -> list[NDArray]:
    """The quasi-axial form of each kind of folding donor: one of the kind, then all of it."""
    ranks = Chem.CanonicalRankAtoms(mol, breakTies=False)
    kinds: dict[int, list[tuple[int, ...]]] = {}
    for match in mol.GetSubstructMatches(FOLDING_DONOR):
        kinds.setdefault(ranks[match[0]], []).append(match)
    forms = []
    for donors in kinds.values():
        positions = start
        for count, donor in enumerate(donors, start=1):
            positions = _made_axial(mol, positions, donor)
            if count in (1, len(donors)):
                forms.append(positions)
    return forms


def _made_axial(mol: Chem.Mol, start: NDArray, donor: tuple[int, ...]) -> NDArray:
    """Fold the wings down, raise the substituent, and turn it into conjugation with nitrogen."""
    nitrogen, substituent, left, left_far, bridge, right_far, right = donor
    positions = start - start[nitrogen]
    ridge, across = unit(positions[bridge]), positions[left] - positions[right]
    up = unit(np.cross(ridge, across))
    if up @ positions[[left, left_far, right_far, right]].sum(axis=0) > 0:
        up = -up
    steps = Chem.GetDistanceMatrix(mol)
    outside = beyond(mol, nitrogen, substituent)

    def tilt(atoms: NDArray, pointer: NDArray, elevation_deg: float) -> None:
        level = unit(pointer - (pointer @ up) * up)
        angle = np.radians(elevation_deg) - np.arcsin(unit(pointer) @ up)
        positions[atoms] = Rotation.from_rotvec(angle * np.cross(level, up)).apply(positions[atoms])

    for wing, other in (
        ([left, left_far], [right, right_far]),
        ([right, right_far], [left, left_far]),
    ):
        middle = positions[wing].mean(axis=0)
        nearer = steps[wing].min(axis=0) < steps[other].min(axis=0)
        tilt(nearer & ~outside, middle - (middle @ ridge) * ridge, WING_ELEVATION_DEG)
    tilt(outside, positions[substituent], SUBSTITUENT_ELEVATION_DEG)
    ortho = [atom for atom in np.flatnonzero(outside) if steps[substituent, atom] == 1]
    if ortho:
        torsion = (left, nitrogen, substituent, int(ortho[0]))
        make_coplanar(positions, Rotor(torsion, outside, conjugated=True, saturated=False))
    return positions
