"""Files of structures, whatever their format, as rows with a SMILES."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from rdkit import Chem, rdBase

from tadflow.chemistry import handedness
from tadflow.inputs import chirality, columns, drawings, geometry
from tadflow.inputs.diagnosis import Rejected
from tadflow.inputs.structures import MAX_ATOMS, UNREAD_HAND, sanitise
from tadflow.inputs.text import Row


@dataclass(frozen=True)
class Record:
    """One structure of a file."""

    line: int
    title: str
    load: Callable[[], Chem.Mol]  # as drawn and perhaps unsanitised; raises `Rejected`
    properties: dict[str, str] = field(default_factory=dict)

    def molecule(self) -> Chem.Mol:
        """With its hydrogens and coordinates, unsanitised if it is invalid. Raises `Rejected`."""
        with rdBase.BlockLogs():
            mol = drawings.spelled_out(self.load())
            if mol.GetNumAtoms() <= MAX_ATOMS:
                with suppress(Rejected):  # checking its SMILES gives the reason
                    valid = Chem.Mol(mol)
                    sanitise(valid)
                    return valid
        return mol

    def smiles(self) -> str:
        """Raises `Rejected`."""
        mol = self.molecule()
        with rdBase.BlockLogs():
            try:
                heavy = Chem.RemoveHs(mol)
                in_3d, has_wedges = geometry.is_3d(mol), mol.HasProp(chirality.HAS_WEDGES)
                hands = chirality.take_hands(heavy, in_3d) if in_3d or has_wedges else []
                text = handedness.written(with_stereochemistry(heavy), hands)
                if has_wedges and not (hands or in_3d) and chirality.has_unread_hand(heavy):
                    return text + UNREAD_HAND
                return text
            except ValueError, RuntimeError:
                return Chem.MolToSmiles(mol, canonical=False)


def with_stereochemistry(mol: Chem.Mol) -> Chem.Mol:
    """Turn a record's wedges and bond directions into stereocentres and E or Z, in place."""
    Chem.SetBondStereoFromDirections(mol)
    Chem.AssignStereochemistry(mol, cleanIt=True, force=True)
    return mol


def record_rows(records: list[Record]) -> Iterator[Row]:
    """A header, then each record's SMILES (empty if it is refused), title and properties."""
    names = list(dict.fromkeys(name for record in records for name in record.properties))
    has_titles = any(record.title for record in records)
    has_id_property = columns.find(names, columns.ID[:1] if has_titles else columns.ID)
    yield 0, ["smiles", "title" if has_id_property else "id", *names]
    for record in records:
        try:
            smiles = record.smiles()
        except Rejected:
            smiles = ""
        yield record.line, [smiles, record.title, *(record.properties.get(n, "") for n in names)]
