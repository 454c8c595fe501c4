"""A user's molecules: the rows as given, and what checking each one found."""

import json
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
from rdkit import Chem

from tadflow.inputs import columns, geometry
from tadflow.inputs.media import read_environments
from tadflow.inputs.records import Record, with_stereochemistry
from tadflow.inputs.structures import Rejected, check, parse_with_hands
from tadflow.inputs.tables import read_records, read_table
from tadflow.running.parallel import parallel_map

SMILES_PER_TASK = 1000  # fewer are checked before a worker would pay off


@dataclass(frozen=True)
class MoleculeTable:
    """`rows` has `id`, `smiles` and the user's other columns, as given. `checked` has, row by row:

    - the environment: `phase`, `host`, `doping_wt_percent` and `condition`;
    - `rejection`, why the row cannot be used, and `note`, what to know about one that can;
    - `line`, where the row starts in its file;
    - once parsed, `structure` (the canonical SMILES, and any hands), `atom_count` and `geometry`
      (the given positions in Å as JSON, or empty).
    """

    rows: pd.DataFrame
    checked: pd.DataFrame


def read_rows(path: str | Path) -> pd.DataFrame:
    """`id`, `smiles` and the other columns, as strings. A missing id is the row's number."""
    return _rows(read_table(path))


def read_unparsed(path: str | Path) -> MoleculeTable:
    """All that is known before a SMILES is parsed. `parse_row` does the rest."""
    table = read_table(path)
    molecules = unparsed(_rows(table))
    checked = molecules.checked.assign(line=table.index)
    if (is_empty := molecules.rows["smiles"] == "").any():
        records = {record.line: record for record in read_records(Path(path))}
        refused = checked["line"][is_empty & checked["line"].isin(list(records))]
        checked.loc[refused.index, "rejection"] = [_refusal(records[line]) for line in refused]
    return MoleculeTable(molecules.rows, checked)


def unparsed(rows: pd.DataFrame) -> MoleculeTable:
    """`read_unparsed` for rows of `id`, `smiles` and other text that come from no file."""
    rows = rows.reset_index(drop=True)
    return MoleculeTable(rows, read_environments(rows).assign(note="", line=rows.index + 1))


def parse_row(smiles: str, rejection: str = "", note: str = "") -> tuple[Chem.Mol | None, str, str]:
    """A row's molecule (None if it is rejected), with its final `rejection` and `note`."""
    try:
        mol, _, dropped = parse_with_hands(smiles)
    except Rejected as reason:
        return None, _first_reason(smiles, str(reason), rejection), ""
    return (None, rejection, "") if rejection else (mol, "", _joined(note, dropped))


def read_molecules(path: str | Path, use_geometry: bool = False, cores: int = 1) -> MoleculeTable:
    """Read and check every row. A bad row gets a `rejection`; only a bad file is an error."""
    table = read_unparsed(path)
    checked = _parsed(table.rows["smiles"], table.checked, cores).assign(geometry="")
    if use_geometry:
        _add_geometries(checked, Path(path))
    checked.loc[checked["rejection"] != "", ["structure", "atom_count", "note"]] = "", 0, ""
    return MoleculeTable(table.rows, checked)


def check_rows(rows: pd.DataFrame, cores: int = 1) -> pd.DataFrame:
    """The environment, `rejection`, `atom_count` and `structure` (without hands) of a table."""
    smiles = rows[columns.find(rows.columns, columns.SMILES)]
    checked = _parsed(smiles, read_environments(rows).assign(note=""), cores)
    return checked.assign(structure=checked["structure"].map(_without_hands))


def _rows(table: pd.DataFrame) -> pd.DataFrame:
    table = table.reset_index(drop=True)
    smiles = table.pop(columns.find(table.columns, columns.SMILES))
    numbers = pd.Series(range(1, len(table) + 1)).astype("str")
    id_column = columns.find(table.columns, columns.ID)
    ids = table.pop(id_column) if id_column else numbers
    rows = pd.concat([ids.where(ids != "", numbers), smiles, table], axis=1)
    return rows.set_axis(columns.distinct(["id", "smiles", *table.columns]), axis=1)


def _parsed(smiles: pd.Series, checked: pd.DataFrame, cores: int) -> pd.DataFrame:
    codes, distinct = pd.factorize(smiles)
    names = ["structure", "atom_count", "rejection", "note"]
    found = pd.DataFrame(_check_all(list(distinct), cores), columns=names).iloc[codes]
    return checked.assign(
        structure=found["structure"].to_numpy(),
        atom_count=found["atom_count"].to_numpy(),
        rejection=list(
            map(_first_reason, smiles, found["rejection"], checked["rejection"], strict=True)
        ),
        note=list(map(_joined, checked["note"], found["note"], strict=True)),
    )


def _check_all(texts: list[str], cores: int) -> list[tuple[str, int, str, str]]:
    tasks = (texts[i : i + SMILES_PER_TASK] for i in range(0, len(texts), SMILES_PER_TASK))
    done = parallel_map(lambda task: [_check_smiles(text) for text in task], tasks, cores)
    return [outcome for outcomes in done for outcome in outcomes]


def _check_smiles(text: str) -> tuple[str, int, str, str]:
    try:
        structure = check(text)
    except Rejected as reason:
        return "", 0, str(reason), ""
    return structure.handed_smiles, structure.atom_count, "", structure.note


def _first_reason(smiles: str, of_smiles: str, of_file: str) -> str:
    """The structure's fault comes first. Why there is no SMILES, only the file knows."""
    return (of_smiles or of_file) if smiles else (of_file or of_smiles)


def _joined(*notes: str) -> str:
    return "; ".join(filter(None, notes))


def _without_hands(structure: str) -> str:
    return structure.partition(" ")[0]


def _refusal(record: Record) -> str:
    try:
        record.smiles()
    except Rejected as reason:
        return str(reason)
    return ""


def _add_geometries(checked: pd.DataFrame, path: Path) -> None:
    accepted = checked[checked["rejection"] == ""]
    rows = dict(zip(accepted["line"], accepted.index, strict=True))
    for record in (record for record in read_records(path) if record.line in rows):
        row, mol = rows[record.line], with_stereochemistry(record.molecule())
        if not geometry.is_3d(mol):
            continue
        structure = _without_hands(checked.at[row, "structure"])  # the positions hold them all
        try:
            positions = geometry.canonical_positions(mol, structure)
        except Rejected as reason:
            checked.loc[row, "rejection"] = str(reason)
        else:
            text = json.dumps(positions.tolist(), separators=(",", ":"))
            checked.loc[row, ["structure", "geometry", "note"]] = structure, text, ""
