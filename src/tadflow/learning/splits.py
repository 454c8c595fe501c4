"""Ways to hold samples out. In each, a tested molecule occurs in no training row."""

import zlib
from dataclasses import dataclass

import numpy as np
import pandas as pd
from rdkit import Chem

from tadflow.features.graphs import INTER_RING_BOND, Integers
from tadflow.learning.dataset import papers_of

FOLDS = 5
MANY_GROUPS = 200
SPACER = "c1ccccc1"  # neither donor nor acceptor, and part of too many molecules to leave out


@dataclass(frozen=True)
class Fold:
    number: int
    training: Integers  # rows of the data set
    tested: Integers


def by_paper(origins: pd.DataFrame, count: int = FOLDS, seed: int = 0) -> list[Fold]:
    """Whole papers are held out. A sample without a paper goes with its molecule."""
    papers = papers_of(origins).reset_index(drop=True).str.split("|")
    cited, folds = papers.explode(), []
    for fold in _holding_out(papers, origins["molecule"], count, seed):
        # A sample that cites several papers takes all of them out of training.
        shared = cited.index[cited.isin(cited[fold.tested])]
        if len(training := np.setdiff1d(fold.training, shared)):
            folds.append(Fold(fold.number, training, fold.tested))
    return folds


def at_random(origins: pd.DataFrame, count: int = FOLDS, seed: int = 0) -> list[Fold]:
    return by_paper(origins.assign(group=""), count, seed)


def by_building_block(origins: pd.DataFrame, count: int = FOLDS, seed: int = 0) -> list[Fold]:
    """Each fold tests the molecules with a donor or acceptor that no training molecule has.

    A molecule has several, and so is tested in several folds.
    """
    blocks = origins["structure"].map(lambda smiles: sorted(building_blocks(smiles) - {SPACER}))
    return _holding_out(blocks, origins["molecule"], count, seed)


def building_blocks(smiles: str) -> set[str]:
    """What is left when every inter-ring bond is cut and capped with hydrogen."""
    mol = Chem.MolFromSmiles(smiles)
    pairs = mol.GetSubstructMatches(INTER_RING_BOND)
    if bonds := [mol.GetBondBetweenAtoms(*pair).GetIdx() for pair in pairs]:
        mol = Chem.FragmentOnBonds(mol, bonds, dummyLabels=[(0, 0)] * len(bonds))
        for atom in mol.GetAtoms():
            atom.SetAtomicNum(atom.GetAtomicNum() or 1)
    return set(Chem.MolToSmiles(Chem.RemoveAllHs(mol), isomericSmiles=False).split("."))


def _holding_out(groups: pd.Series, molecules: pd.Series, count: int, seed: int) -> list[Fold]:
    """`groups` has a list of names for each row. Folds with nothing on one side are left out."""
    members = groups.reset_index(drop=True).explode().dropna()
    hashes = members.map(lambda name: zlib.crc32(name.encode(), seed))
    # By its hash alone, a paper keeps its fold as the data grow. A few are dealt out in turn.
    numbers = (hashes if members.nunique() >= MANY_GROUPS else hashes.rank(method="dense")) % count
    folds = []
    for number in range(count):
        tested = np.unique(members.index[numbers == number])
        training = np.flatnonzero(~molecules.isin(molecules.iloc[tested]))
        if len(tested) and len(training):
            folds.append(Fold(number, training, tested))
    return folds
