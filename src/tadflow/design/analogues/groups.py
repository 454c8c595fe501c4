"""The groups that a move can put into a molecule. The lists are model-written from TADF motifs."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from rdkit import Chem

from tadflow.design.fragments import ACCEPTORS, DONORS, MARK, Fragment, read_fragments
from tadflow.features.emitter_class import MULTI_RESONANCE, emitter_class

_AMINE = Chem.MolFromSmarts("[#7X3]")


@dataclass(frozen=True)
class Group:
    name: str
    smiles: str  # canonical, with * for each bond to the rest of a molecule
    mol: Chem.Mol  # without the marks, in a Kekulé form
    ends: tuple[int, ...]  # the atom that makes each of those bonds

    @classmethod
    def of(cls, name: str, marked: str | Chem.Mol) -> Group:
        mol = Chem.RWMol(Chem.MolFromSmiles(marked) if isinstance(marked, str) else marked)
        marks = sorted(mark for (mark,) in mol.GetSubstructMatches(MARK))
        for mark in marks:
            mol.GetAtomWithIdx(mark).SetAtomMapNum(0)
        smiles = Chem.MolToSmiles(mol)
        ends = [mol.GetAtomWithIdx(mark).GetNeighbors()[0].GetIdx() for mark in marks]
        Chem.Kekulize(mol, clearAromaticFlags=True)
        for mark in reversed(marks):
            mol.RemoveAtom(mark)
        renumbered = tuple(end - sum(mark < end for mark in marks) for end in ends)
        return cls(name, smiles, mol.GetMol(), renumbered)

    @property
    def joins_by_carbon(self) -> bool:
        return all(self.mol.GetAtomWithIdx(end).GetAtomicNum() == 6 for end in self.ends)


def _groups(named: dict[str, str]) -> list[Group]:
    return [Group.of(name, smiles) for name, smiles in named.items()]


# These fit even beside another substituent.
SLIM = _groups(
    {
        "methyl": "*C",
        "fluoro": "*F",
        "chloro": "*Cl",
        "cyano": "*C#N",
        "methoxy": "*OC",
        "trifluoromethyl": "*C(F)(F)F",
        "phenyl": "*c1ccccc1",
        "carbazol-9-yl": "*n1c2ccccc2c2ccccc21",
    }
)
BULKY = _groups(
    {
        "tert-butyl": "*C(C)(C)C",
        "mesityl": "*c1c(C)cc(C)cc1C",
        "4-tert-butylphenyl": "*c1ccc(C(C)(C)C)cc1",
        "3,5-di-tert-butylphenyl": "*c1cc(C(C)(C)C)cc(C(C)(C)C)c1",
        "2-biphenylyl": "*c1ccccc1-c1ccccc1",
        "4-cyanophenyl": "*c1ccc(C#N)cc1",
        "3-pyridyl": "*c1cccnc1",
        "4-pyridyl": "*c1ccncc1",
        "phenoxy": "*Oc1ccccc1",
        "triphenylsilyl": "*[Si](c1ccccc1)(c1ccccc1)c1ccccc1",
        "diphenylphosphoryl": "*P(=O)(c1ccccc1)c1ccccc1",
        "diphenyltriazinyl": "*c1nc(-c2ccccc2)nc(-c2ccccc2)n1",
        "diphenylamino": "*N(c1ccccc1)c1ccccc1",
        "4-(diphenylamino)phenyl": "*c1ccc(N(c2ccccc2)c2ccccc2)cc1",
        "3,6-di-tert-butylcarbazol-9-yl": "*n1c2ccc(C(C)(C)C)cc2c2cc(C(C)(C)C)ccc21",
        "9,9-dimethylacridan-10-yl": "*N1c2ccccc2C(C)(C)c2ccccc21",
        "phenoxazin-10-yl": "*N1c2ccccc2Oc2ccccc21",
    }
)
BRIDGES = _groups(
    {
        "p-phenylene": "*c1ccc(*)cc1",
        "m-phenylene": "*c1cccc(*)c1",
        "o-phenylene": "*c1ccccc1*",
        "methyl-p-phenylene": "*c1ccc(*)c(C)c1",
        "2,5-dimethyl-p-phenylene": "*c1cc(C)c(*)cc1C",
        "2,6-dimethyl-p-phenylene": "*c1cc(C)c(*)c(C)c1",
        "tetramethyl-p-phenylene": "*c1c(C)c(C)c(*)c(C)c1C",
        "4,4'-biphenylylene": "*c1ccc(-c2ccc(*)cc2)cc1",
        "pyridine-2,5-diyl": "*c1ccc(*)nc1",
        "naphthalene-1,4-diyl": "*c1ccc(*)c2ccccc12",
        "thiophene-2,5-diyl": "*c1ccc(*)s1",
    }
)
# One atom between two aromatic rings.
BRIDGING_ATOMS = _groups(
    {
        "O": "*O*",
        "S": "*S*",
        "Se": "*[Se]*",
        "C=O": "*C(*)=O",
        "SO2": "*S(*)(=O)=O",
        "CMe2": "*C(*)(C)C",
        "CPh2": "*C(*)(c1ccccc1)c1ccccc1",
        "spirofluorene": "*C1(*)c2ccccc2-c2ccccc21",
        "SiMe2": "*[Si](*)(C)C",
        "NPh": "*N(*)c1ccccc1",
    }
)
FUSED_RINGS = _groups(
    {
        "benzo": "*C=CC=C*",
        "benzofuro": "*Oc1ccccc1*",
        "benzothieno": "*Sc1ccccc1*",
        "N-phenylindolo": "*N(c1ccccc1)c1ccccc1*",
        "dimethylindeno": "*C(C)(C)c1ccccc1*",
    }
)


@dataclass(frozen=True)
class Stock:
    """The donors and acceptors to choose from."""

    donors: list[Group]
    acceptors: list[Group]
    central_acceptors: list[Group]  # with two bonds, for D-A-D
    frames: list[Group]  # multi-resonance

    @classmethod
    def read(cls, donors: Path | None = None, acceptors: Path | None = None) -> Stock:
        givers, takers = read_fragments(donors or DONORS), read_fragments(acceptors or ACCEPTORS)
        frames = [one for one in takers if emitter_class(one.mol) == MULTI_RESONANCE]

        # A frame with its own nitrogen is an emitter, not an acceptor for the lead's donors.
        takers = [
            one for one in takers if one not in frames or not one.mol.HasSubstructMatch(_AMINE)
        ]

        def forms(fragments: Iterable[Fragment], bonds: int) -> list[Group]:
            return [Group.of(one.name, form) for one in fragments for form in one.forms(bonds)]

        return cls(forms(givers, 1), forms(takers, 1), forms(takers, 2), forms(frames, 1))
