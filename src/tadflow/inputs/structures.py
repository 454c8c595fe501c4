"""From a SMILES to a canonical structure that the methods apply to, or to the reason why not."""

import re
from dataclasses import dataclass

from rdkit import Chem, rdBase
from rdkit.Chem import rdqueries

from tadflow.inputs.diagnosis import element_problem, syntax_problem, valence_problem

ELEMENTS = ("H", "B", "C", "N", "O", "F", "Si", "P", "S", "Cl", "Ge", "Se", "Br", "Te", "I")
MIN_ATOMS, MAX_ATOMS = 4, 500  # four atoms have the six vibrational modes that ESIN draws on
MAX_CHARACTERS = 50_000  # room for 500 mapped atoms with CXSMILES coordinates

_OTHER_ELEMENT = Chem.MolFromSmarts(
    "[" + ";".join(f"!#{Chem.GetPeriodicTable().GetAtomicNumber(s)}" for s in ELEMENTS) + "]"
)
_DATIVE_TO_BORON = Chem.MolFromSmarts("[#5]<-*")
_UNDEFINED_BOND = Chem.MolFromSmarts("*!-&!=&!#&!:*")
_RADICAL = rdqueries.NumRadicalElectronsGreaterQueryAtom(0)
_MAPPED = rdqueries.HasPropQueryAtom("molAtomMapNumber")
_SMILES_AND_EXTENSION = re.compile(r"\S+(\s+\|[^|]*\|)?")


class Rejected(ValueError):
    """The structure cannot be used. The message tells a chemist why."""


@dataclass(frozen=True)
class Structure:
    smiles: str  # canonical
    atom_count: int  # with hydrogens


def check(text: str) -> Structure:
    """The canonical form of a SMILES. Raises `Rejected`."""
    mol = parse(text)
    return Structure(Chem.MolToSmiles(mol), mol.GetNumAtoms(onlyExplicit=False))


def parse(text: str) -> Chem.Mol:
    """The molecule that `check` accepts, without the cost of writing its canonical SMILES."""
    # A step is skipped where the text lacks the characters that could call for it.
    with rdBase.BlockLogs():
        mol = _as_written(text.strip())
        _check_composition(mol, text)
        for atom in mol.GetAtomsMatchingQuery(_MAPPED) if ":" in text else ():
            atom.SetAtomMapNum(0)
        sanitise(mol)
        if mol.GetNumHeavyAtoms() < mol.GetNumAtoms():
            mol = Chem.RemoveHs(mol, updateExplicitCount=True)
        _check_size(mol)
        _check_electrons(mol, text)
        if "|" in text and not mol.GetNumConformers():
            Chem.SetDoubleBondNeighborDirections(mol)  # cis and trans of a CXSMILES
        if re.search(r"[@/\\|]", text):
            Chem.AssignStereochemistry(mol, cleanIt=True)
    return mol


def sanitise(mol: Chem.Mol) -> None:
    """RDKit's sanitising, in place, after rewriting each D→B bond as [D+]-[B-], which it takes."""
    if mol.HasSubstructMatch(_DATIVE_TO_BORON):
        mol.UpdatePropertyCache(strict=False)
        for boron, donor in mol.GetSubstructMatches(_DATIVE_TO_BORON):
            mol.GetBondBetweenAtoms(donor, boron).SetBondType(Chem.BondType.SINGLE)
            for atom, change in ((mol.GetAtomWithIdx(donor), 1), (mol.GetAtomWithIdx(boron), -1)):
                atom.SetFormalCharge(atom.GetFormalCharge() + change)
    try:
        Chem.SanitizeMol(mol)
    except (Chem.MolSanitizeException, RuntimeError) as error:
        raise Rejected(valence_problem(mol, error)) from error


def _as_written(text: str) -> Chem.Mol:
    if not text:
        raise Rejected("no structure is given")
    if len(text) > MAX_CHARACTERS:
        raise Rejected(f"a SMILES of {len(text):,} characters is over the {MAX_ATOMS}-atom limit")
    # RDKit stops at a space or a foreign character, and returns the part before it.
    is_plain = text.isascii() and text.replace("\t", " ").isprintable()
    mol = None
    if is_plain and _SMILES_AND_EXTENSION.fullmatch(text):
        mol = Chem.MolFromSmiles(text, sanitize=False)
    if mol is None:
        raise Rejected(f"not a valid SMILES: {syntax_problem(text)}")
    return mol


def _check_composition(mol: Chem.Mol, text: str) -> None:
    """What shows before sanitising, which is slow on huge molecules and fails on most metals."""
    if mol.GetNumAtoms() > MAX_ATOMS:
        raise Rejected(f"at least {mol.GetNumAtoms():,} atoms: the limit is {MAX_ATOMS}")
    if "." in text and (fragments := len(Chem.GetMolFrags(mol))) > 1:
        raise Rejected(
            f"{fragments} separate fragments (a salt, solvate or mixture): "
            "give one neutral molecule"
        )
    if match := mol.GetSubstructMatch(_OTHER_ELEMENT):
        raise Rejected(element_problem(mol.GetAtomWithIdx(match[0]), ELEMENTS))
    if "Sg:" in text:
        raise Rejected("a polymer or repeating unit: give one complete molecule")


def _check_size(mol: Chem.Mol) -> None:
    atom_count = mol.GetNumAtoms(onlyExplicit=False)
    if atom_count > MAX_ATOMS:
        raise Rejected(f"{atom_count:,} atoms with hydrogens: the limit is {MAX_ATOMS}")
    if atom_count < MIN_ATOMS or mol.GetNumHeavyAtoms() < 2:
        raise Rejected(
            f"too small: at least {MIN_ATOMS} atoms (6 vibrational modes) are needed, "
            "2 of them not hydrogen"
        )


def _check_electrons(mol: Chem.Mol, text: str) -> None:
    if re.search("[~$<>|]", text) and mol.HasSubstructMatch(_UNDEFINED_BOND):
        raise Rejected(
            "a bond of undefined order, or a dative bond to an atom other than boron: "
            "draw it as a single or double bond, with formal charges if needed"
        )
    if charge := Chem.GetFormalCharge(mol):
        raise Rejected(f"net charge {charge:+d}: only neutral molecules are supported")
    if radicals := mol.GetAtomsMatchingQuery(_RADICAL):
        raise Rejected(
            f"open shell (a radical or carbene at {radicals[0].GetSymbol()}, or a missing "
            "hydrogen): only closed-shell molecules are supported"
        )
