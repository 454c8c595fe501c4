"""First geometries of a molecule, from RDKit's distance geometry (ETKDG, Riniker and Landrum)."""

import numpy as np
from numpy.typing import NDArray
from rdkit import Chem, rdBase
from rdkit.Chem import rdDistGeom, rdEnumerateStereoisomers, rdMolTransforms

from tadflow.chemistry.structure import placed
from tadflow.errors import CalculationError

MOST_ISOMERS = 4  # two open double bonds
MOST_EXTRA_SEEDS = 6
BENT = Chem.MolFromSmarts("*~[X2;!^1]~*")
STRAIGHT_DEG = 150
AZO, AZO_SPARES = Chem.MolFromSmarts("[NX2]=!@[NX2]"), 6  # a third of their seeds are straight
PUCKERING_CH = Chem.MolFromSmarts("[CX4;R;!H0]")


def embed(mol: Chem.Mol, count: int, seed: int) -> list[NDArray]:
    """Up to `count` geometries in Å.

    Hydrogens are placed afterwards, which is thrice as fast, unless they shape a saturated ring.
    """
    skeleton = Chem.Mol(mol) if mol.HasSubstructMatch(PUCKERING_CH) else Chem.RemoveHs(mol)
    draws = count + AZO_SPARES if mol.HasSubstructMatch(AZO) else count
    # Strained molecules embed only without RDKit's knowledge of torsions and flat rings.
    for knowledge in (True, False):
        settings = rdDistGeom.ETKDGv3()
        settings.randomSeed = seed + 1  # RDKit's seed 0 repeats one conformer
        settings.useRandomCoords = True
        settings.maxIterations = 10
        settings.useExpTorsionAnglePrefs = settings.useBasicKnowledge = knowledge
        settings.ignoreSmoothingFailures = not knowledge
        with rdBase.BlockLogs():  # RDKit warns of the missing hydrogens
            found = rdDistGeom.EmbedMultipleConfs(skeleton, draws, settings)
        if found:
            whole = Chem.AddHs(skeleton, addCoords=True)
            order = _by_bearer(whole)[np.argsort(_by_bearer(mol))]
            drawn = [conformer.GetPositions()[order] for conformer in whole.GetConformers()]
            return sorted(drawn, key=lambda positions: _is_straightened(mol, positions))[:count]
    raise CalculationError("RDKit found no 3D structure: is the stereochemistry possible?")


def needed(mol: Chem.Mol) -> int:
    """Two, and more for each atom at which a ring can pucker, which no rotor explores."""
    rings = mol.GetRingInfo()
    puckering = sum(
        rings.MinAtomRingSize(atom.GetIdx()) > 4 and not atom.GetIsAromatic()
        for atom in mol.GetAtoms()
    )
    large_rings = sum(len(ring) > 6 for ring in rings.AtomRings())
    return 2 + min(puckering // 2 + 2 * large_rings, MOST_EXTRA_SEEDS)


def isomers(mol: Chem.Mol) -> list[Chem.Mol]:
    """E and Z of the double bonds left open, since no later step turns a double bond."""
    if not any(
        found.type == Chem.StereoType.Bond_Double
        and found.specified != Chem.StereoSpecified.Specified
        and not mol.GetBondWithIdx(found.centeredOn).IsInRing()
        for found in Chem.FindPotentialStereo(mol)
    ):
        return [mol]
    options = rdEnumerateStereoisomers.StereoEnumerationOptions()
    options.maxIsomers, options.randomSeed = MOST_ISOMERS, 1
    return list(iter(rdEnumerateStereoisomers.StereoisomerEnumerator(mol, options).next, None))


def _is_straightened(mol: Chem.Mol, positions: NDArray) -> bool:
    """RDKit sometimes embeds an azo nitrogen straight, and GFN-FF would then keep it so."""
    conformer = placed(mol, positions).GetConformer()
    angles = mol.GetSubstructMatches(BENT)
    return any(rdMolTransforms.GetAngleDeg(conformer, *atoms) > STRAIGHT_DEG for atoms in angles)


def _by_bearer(mol: Chem.Mol) -> NDArray:
    """The heavy atoms in order, then the hydrogens in the order of the atoms that bear them."""
    places = [
        mol.GetNumAtoms() + atom.GetNeighbors()[0].GetIdx()
        if atom.GetAtomicNum() == 1
        else atom.GetIdx()
        for atom in mol.GetAtoms()
    ]
    return np.argsort(places, kind="stable")
