"""What the Python functions share. Imports wait until a call, so that `tadflow --help` is quick."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from tadflow.errors import TadflowError

if TYPE_CHECKING:
    import pandas as pd
    from rdkit import Chem

    # A file; SMILES or RDKit molecules, in a list or a Series; a DataFrame with a column of them.
    type Molecules = str | Path | Chem.Mol | Iterable[str | Chem.Mol | None] | pd.DataFrame


def all_cores() -> int:
    return os.process_cpu_count() or 1


@contextmanager
def as_file(molecules: Molecules) -> Iterator[Path]:
    """Objects go through a file, so that they meet the same reader and checks. No row is lost."""
    import pandas as pd
    from rdkit import Chem

    from tadflow.inputs.tables import write_table

    if isinstance(molecules, str | os.PathLike):
        yield Path(molecules)
        return
    if isinstance(molecules, Mapping):  # its keys would be read as SMILES
        raise TadflowError("give a list, or a DataFrame with columns id and smiles, not a dict")
    if isinstance(molecules, pd.DataFrame):
        frame, cells = molecules, []
    else:
        cells = [molecules] if isinstance(molecules, Chem.Mol) else list(molecules)
        frame = pd.DataFrame({"id": map(_name, cells), "smiles": pd.Series(cells, dtype=object)})
    if len(frame) == 0:
        raise TadflowError("no molecules were given")
    with TemporaryDirectory() as folder:
        if _have_coordinates(cells):  # a molfile keeps them, and a drawing's labels
            path = Path(folder, "molecules.sdf")
            blocks = (Chem.MolToMolBlock(Chem.Mol() if mol is None else mol) for mol in cells)
            path.write_text("".join(f"{block}$$$$\n" for block in blocks), encoding="utf-8")
        else:
            path = Path(folder, "molecules.csv")
            write_table(_writable(frame), path)
        yield path


def aligned(table: pd.DataFrame, molecules: Molecules) -> pd.DataFrame:
    """A table with a row for each of `molecules`, given the caller's own index and columns.

    The caller's other columns are the table's last, in their order.
    """
    import pandas as pd

    if isinstance(molecules, pd.Series):
        return table.set_axis(molecules.index)
    if not isinstance(molecules, pd.DataFrame):
        return table
    table = table.set_axis(molecules.index)
    _, identifier, others = _roles(molecules)
    if identifier is not None and molecules.iloc[:, identifier].notna().all():
        table.isetitem(table.columns.get_loc("id"), molecules.iloc[:, identifier].array)
    names = list(table.columns)
    for place, own in enumerate(others, start=len(names) - len(others)):
        table.isetitem(place, molecules.iloc[:, own].array)
        if not isinstance(molecules.columns[own], str):
            names[place] = molecules.columns[own]
    return table.set_axis(names, axis=1)


def _roles(frame: pd.DataFrame) -> tuple[int, int | None, list[int]]:
    """The places of the column of molecules, of any column of ids, and of the others."""
    from rdkit import Chem

    from tadflow.inputs import columns

    names = [str(name) for name in frame.columns]
    if smiles := columns.find(names, columns.SMILES):
        place = names.index(smiles)
    else:
        held = frame.map(lambda cell: isinstance(cell, Chem.Mol)).any().tolist()
        if True not in held:
            raise TadflowError("the DataFrame has no column `smiles`, nor one of RDKit molecules")
        place = held.index(True)
    name = columns.find(names[:place] + names[place + 1 :], columns.ID)
    identifier = names.index(name) if name else None
    return place, identifier, [at for at in range(len(names)) if at not in (place, identifier)]


def _writable(frame: pd.DataFrame) -> pd.DataFrame:
    """Every row gets an id, and every column a name: readers skip those that are empty."""
    import pandas as pd

    place, identifier, others = _roles(frame)
    frame = frame.reset_index(drop=True)
    ids = pd.Series(range(1, len(frame) + 1)).astype("str")
    if identifier is not None:
        given = frame.iloc[:, identifier].astype("str").fillna("").str.strip()
        ids = given.where(given != "", ids)
    names = [str(frame.columns[at]).strip() or f"column {at + 1}" for at in others]
    table = pd.concat([ids, frame.iloc[:, place].map(_smiles), frame.iloc[:, others]], axis=1)
    return table.set_axis(["id", "smiles", *names], axis=1)


def _smiles(cell: Any) -> Any:
    from rdkit import Chem

    if not isinstance(cell, Chem.Mol):
        return cell
    mol = Chem.Mol(cell)
    for atom in mol.GetAtoms():  # a drawing's label, such as Cz, must not become its carrier atom
        if alias := Chem.GetAtomAlias(atom):
            atom.SetProp("atomLabel", alias)
    fields = Chem.CXSmilesFields
    return Chem.MolToCXSmiles(
        mol, Chem.SmilesWriteParams(), fields.CX_ALL_BUT_COORDS & ~fields.CX_ATOM_PROPS
    )


def _name(cell: Any) -> str:
    from rdkit import Chem

    return cell.GetProp("_Name") if isinstance(cell, Chem.Mol) and cell.HasProp("_Name") else ""


def _have_coordinates(cells: list[Any]) -> bool:
    from rdkit import Chem

    mols = [cell for cell in cells if cell is not None]
    return all(isinstance(mol, Chem.Mol) for mol in mols) and any(
        mol.GetNumConformers() for mol in mols
    )
