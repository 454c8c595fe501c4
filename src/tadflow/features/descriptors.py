"""Whole-molecule descriptors: the excited states, rigidity and composition."""

import re

import numpy as np
from numpy.typing import NDArray
from rdkit import Chem
from rdkit.Chem import rdFingerprintGenerator, rdMolDescriptors

from tadflow.chemistry.records import ExcitedStates

MOTIFS = {
    name: Chem.MolFromSmarts(smarts)
    for name, smarts in {
        "nitrile": "C#N",
        "carbonyl": "C=O",
        "sulfone": "O=S=O",
        "phosphine_oxide": "P=O",
        "boron": "[#5]",
        "heavy_atom": "[Br,I,#34,#52]",
        "ring_sulfur": "[#16X2]",
        "azine_nitrogen": "[nX2r6]",
        "azole_nitrogen": "[nX2r5]",
        "carbazole": "n1c2ccccc2c2ccccc21",
        "acridan": "N1cc[CX4,Si]cc1",
        "phenoxazine_like": "N1cc[O,S,N]cc1",
        "open_amine": "[NX3;!R](a)a",
        "tert_butyl": "C([CH3])([CH3])[CH3]",
        "spiro": "[X4;x4]",
        "free_phenyl": "c1[cH][cH][cH][cH][cH]1",
    }.items()
}
SKEWED = re.compile("strength|splitting|exchange|spacing|above")  # mostly near zero
_MORGAN = rdFingerprintGenerator.GetMorganGenerator(radius=2, fpSize=2048)


def morgan_counts(mol: Chem.Mol) -> NDArray:
    return _MORGAN.GetCountFingerprintAsNumPy(mol).astype(np.float32)


def describe(mol: Chem.Mol, excited: ExcitedStates) -> dict[str, float]:
    heavy_atoms = mol.GetNumHeavyAtoms()
    rotors = rdMolDescriptors.CalcNumRotatableBonds(mol)
    return {
        **{
            name: np.sqrt(abs(value)) if SKEWED.search(name) else value
            for name, value in excited.descriptors.items()
        },
        "da_angle_deg": excited.da_angle_deg or 0.0,
        "log_heavy_atoms": np.log(heavy_atoms),
        "rotors_per_atom": rotors / heavy_atoms,
        "rings_per_atom": rdMolDescriptors.CalcNumRings(mol) / heavy_atoms,
        "heteroatom_share": rdMolDescriptors.CalcNumHeteroatoms(mol) / heavy_atoms,
        "saturated_share": rdMolDescriptors.CalcFractionCSP3(mol),
        **{name: np.sqrt(len(mol.GetSubstructMatches(motif))) for name, motif in MOTIFS.items()},
    }
