"""The donor-acceptor bond, from the π-electron model's S1, so that both tiers name the same one."""

from typing import Any

import pandas as pd
from rdkit import Chem

from tadflow.chemistry.donor import donor_acceptor_bond
from tadflow.chemistry.fragments import bond_name
from tadflow.features.graphs import Floats, Graph
from tadflow.features.ppp.singles import SINGLET
from tadflow.features.samples import Molecules

NO_BOND = {"donor_atom": -1, "acceptor_atom": -1, "inter_ring_bond": -1, "da_bond": ""}


def compute(molecules: Molecules) -> pd.DataFrame:
    """The columns of `NO_BOND`. Atoms count from 0, leaving out hydrogens.

    `inter_ring_bond` is the bond's place among the graph's; a diarylamine's bond is not among them.
    """
    solution = molecules["pi_solution"]
    rows = map(
        _row,
        molecules.mols,
        molecules["graphs"],
        solution["hole"],
        solution["electron"],
        strict=True,
    )
    return pd.DataFrame(rows, columns=list(NO_BOND))


def _row(mol: Chem.Mol, graph: Graph, hole: Floats, electron: Floats) -> dict[str, Any]:
    if mol.GetNumAtoms() != mol.GetNumHeavyAtoms():
        mol = Chem.RemoveAllHs(mol)
    bond = donor_acceptor_bond(mol, hole[SINGLET], electron[SINGLET])
    if not bond:
        return NO_BOND
    places = (
        place
        for place, pair in enumerate(graph.inter_ring_bonds.tolist())
        if set(pair) == set(bond)
    )
    return {
        "donor_atom": bond[0],
        "acceptor_atom": bond[1],
        "inter_ring_bond": next(places, -1),
        "da_bond": bond_name(mol, bond),
    }
