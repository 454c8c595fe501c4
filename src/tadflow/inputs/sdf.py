"""The records of an SDF or MOL file."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from rdkit import Chem, rdBase

from tadflow.inputs import columns
from tadflow.inputs.structures import MAX_ATOMS, Rejected, sanitise
from tadflow.inputs.text import Row, read_text

SUFFIXES = (".sdf", ".sd", ".mol")
# RDKit's suppliers return nothing for a damaged record, so its title and properties are read here.
_PROPERTY = re.compile(r"^>[^<\n]*<(.*)>.*\n((?:.*\S.*(?:\n|\Z))*)", re.MULTILINE)
# Joining files leaves blank lines, but the counts must be a record's fourth line.
_SURPLUS_BLANK_LINES = re.compile(r"\A\n+(?=(.*\n){3}.*V[23]000)")


@dataclass(frozen=True)
class Record:
    line: int
    text: str

    def properties(self) -> dict[str, str]:
        data = self.text.partition("M  END")[2]
        return {name.strip(): value.strip() for name, value in _PROPERTY.findall(data)}

    def molecule(self) -> Chem.Mol | None:
        """The molecule with its hydrogens and coordinates, unsanitised if it is invalid."""
        with rdBase.BlockLogs():
            mol = Chem.MolFromMolBlock(self.text, sanitize=False, removeHs=False)
            if mol is not None and mol.GetNumAtoms() <= MAX_ATOMS:
                with suppress(Rejected):  # checking its SMILES gives the reason
                    valid = Chem.Mol(mol)
                    sanitise(valid)
                    Chem.SetBondStereoFromDirections(valid)
                    Chem.AssignStereochemistry(valid, cleanIt=True, force=True)
                    return valid
        return mol

    def smiles(self) -> str:
        mol = self.molecule()
        if mol is None:
            return ""
        with rdBase.BlockLogs():
            try:
                return Chem.MolToSmiles(Chem.RemoveHs(mol))
            except (ValueError, RuntimeError):
                return Chem.MolToSmiles(mol, canonical=False)


def records(path: Path) -> Iterator[Record]:
    line = 1
    for text in re.split(r"^\$\$\$\$.*\n?", read_text(path), flags=re.MULTILINE):
        if text.strip():
            yield Record(line, _SURPLUS_BLANK_LINES.sub("", text))
        line += text.count("\n") + 1


def sdf_rows(path: Path) -> Iterator[Row]:
    """A header, then each record's SMILES, title and properties."""
    found = [(record, record.properties()) for record in records(path)]
    names = list(dict.fromkeys(name for _, properties in found for name in properties))
    titles = [record.text.partition("\n")[0].strip() for record, _ in found]
    has_id_property = columns.find(names, columns.ID[:1] if any(titles) else columns.ID)
    yield 0, ["smiles", "title" if has_id_property else "id", *names]
    for (record, properties), title in zip(found, titles, strict=True):
        yield record.line, [record.smiles(), title, *(properties.get(name, "") for name in names)]
