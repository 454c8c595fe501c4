"""What a sampled substructure is (its fingerprint) and what hangs on it (modification groups)."""

import numpy as np
from numpy.typing import NDArray
from rdkit import Chem
from rdkit.Chem import rdFingerprintGenerator, rdMolDescriptors

# The first atom is the one bonded to the substructure; the first pattern that fits names the group.
GROUPS = {
    name: Chem.MolFromSmarts(smarts)
    for name, smarts in {
        "methyl": "[CX4H3]",
        "tert-butyl": "C([CH3])([CH3])[CH3]",
        "trifluoromethyl": "C(F)(F)F",
        "alkyl": "[CX4]",
        "cyano": "C#N",
        "carbonyl": "C=O",
        "phenyl": "c1[cH][cH][cH][cH][cH]1",
        "aryl": "c",
        "halogen": "[F,Cl,Br,I]",
        "alkoxy": "[OX2]",
        "oxo": "[OX1]",
        "amino or carbazolyl": "[#7X3]",
        "sulfonyl or phosphoryl": "[S,P]~[OX1]",
        "boryl or silyl": "[B,Si]",
    }.items()
}


def fingerprint(mol: Chem.Mol, atoms: set[int], bits: int) -> NDArray:
    """Radius-2 Morgan bits of the substructure alone, with each atom's features in the molecule."""
    part = Chem.RWMol(mol)
    for atom in reversed(range(mol.GetNumAtoms())):
        if atom not in atoms:
            part.RemoveAtom(atom)
    Chem.FastFindRings(part)
    features = rdMolDescriptors.GetFeatureInvariants(mol)
    generator = rdFingerprintGenerator.GetMorganGenerator(radius=2, fpSize=bits)
    invariants = [features[atom] for atom in sorted(atoms)]
    return generator.GetFingerprintAsNumPy(part, customAtomInvariants=invariants)


def modification_groups(mol: Chem.Mol, unit: set[int], distances_angstrom: NDArray) -> NDArray:
    """For each kind of group on the unit, its count and mean distance to the centre."""
    unnamed = {
        other.GetIdx() for atom in unit for other in mol.GetAtomWithIdx(atom).GetNeighbors()
    } - unit
    rows = []
    for pattern in GROUPS.values():
        matches = mol.GetSubstructMatches(pattern, uniquify=False, maxMatches=100_000)
        found = unnamed & {match[0] for match in matches}
        unnamed -= found
        rows.append([len(found), distances_angstrom[list(found)].sum() / max(len(found), 1)])
    return np.array(rows)
