"""Structure drawings as SVG, plain or with an orbital painted on."""

import numpy as np
from numpy.typing import NDArray
from rdkit import Chem
from rdkit.Chem import rdCoordGen, rdDepictor
from rdkit.Chem.Draw import rdMolDraw2D

from tadflow.chemistry.structure import with_hydrogens
from tadflow.features.sampling import samples

WEIGHT, CENTRE, SAMPLED = (0.25, 0.55, 0.9, 0.55), (0.9, 0.25, 0.2, 0.75), (1.0, 0.82, 0.3, 0.8)
SMALLEST_WEIGHT = 0.004


def structure(smiles: str) -> str:
    return _svg(smiles, (260, 170))


def orbital(smiles: str, weights: NDArray) -> str:
    """A disc's area is its atom's weight; centres are red, and the sampled bonds yellow."""
    found = samples(with_hydrogens(smiles), weights)
    centres = {sample.shells[0][0] for sample in found}
    mol = Chem.MolFromSmiles(smiles)  # its atoms are the first of the molecule with hydrogens
    atoms = np.flatnonzero(weights[: mol.GetNumAtoms()] > SMALLEST_WEIGHT).tolist()
    bonds = [
        bond.GetIdx()
        for bond in mol.GetBonds()
        if any({bond.GetBeginAtomIdx(), bond.GetEndAtomIdx()} <= sample.atoms for sample in found)
    ]
    return _svg(
        smiles,
        (340, 280),
        highlightAtoms=atoms,
        highlightAtomColors={atom: CENTRE if atom in centres else WEIGHT for atom in atoms},
        highlightAtomRadii={atom: 1.9 * float(weights[atom]) ** 0.5 for atom in atoms},
        highlightBonds=bonds,
        highlightBondColors=dict.fromkeys(bonds, SAMPLED),
    )


def _svg(smiles: str, size: tuple[int, int], **highlights: object) -> str:
    mol = Chem.MolFromSmiles(smiles)
    rdCoordGen.AddCoords(mol)  # overlaps half as many crowded emitters as RDKit's own layout
    rdDepictor.NormalizeDepiction(mol)
    drawer = rdMolDraw2D.MolDraw2DSVG(*size)
    options = drawer.drawOptions()
    options.clearBackground = options.includeMetadata = False
    options.atomHighlightsAreCircles = True
    options.bondLineWidth = 1.3
    options.highlightBondWidthMultiplier = 20
    options.fixedBondLength = 24
    drawer.DrawMolecule(mol, **highlights)
    drawer.FinishDrawing()
    return drawer.GetDrawingText()
