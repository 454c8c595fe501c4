"""A user's molecules: the rows as given, and what checking each one found."""

import json
import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from tadflow.inputs import columns, geometry, sdf
from tadflow.inputs.media import DEFAULT_MEDIUM, medium_cells, parse_medium
from tadflow.inputs.structures import Rejected, check
from tadflow.inputs.tables import read_table

SMILES_PER_TASK = 500
POOL_THRESHOLD = 2000  # fewer are checked before a pool would pay off


@dataclass(frozen=True)
class MoleculeTable:
    rows: pd.DataFrame  # id, smiles and the user's other columns, as given
    checked: pd.DataFrame  # structure, atom_count, medium, rejection and geometry of each row


def read_rows(path: str | Path) -> pd.DataFrame:
    """`id`, `smiles` and the other columns, as strings. A missing id is the row's number."""
    table = read_table(path).reset_index(drop=True)
    smiles = table.pop(columns.find(table.columns, columns.SMILES))
    numbers = pd.Series(range(1, len(table) + 1)).astype("str")
    id_column = columns.find(table.columns, columns.ID)
    ids = table.pop(id_column) if id_column else numbers
    rows = pd.concat([ids.where(ids != "", numbers), smiles, table], axis=1)
    return rows.set_axis(columns.distinct(["id", "smiles", *table.columns]), axis=1)


def read_molecules(path: str | Path, use_geometry: bool = False, cores: int = 1) -> MoleculeTable:
    """Read and check every row. A bad row gets a `rejection`; only a bad file is an error."""
    path = Path(path)
    rows = read_rows(path)
    checked = check_rows(rows, cores).assign(geometry="")
    if path.suffix.lower() in sdf.SUFFIXES:
        _add_records(checked, rows["smiles"], path, use_geometry)
    checked.loc[checked["rejection"] != "", ["structure", "atom_count"]] = "", 0
    return MoleculeTable(rows, checked)


def check_rows(rows: pd.DataFrame, cores: int = 1) -> pd.DataFrame:
    """`structure`, `atom_count`, `medium` and `rejection` for a table with a SMILES column."""
    codes, distinct = pd.factorize(rows[columns.find(rows.columns, columns.SMILES)])
    outcomes = pd.DataFrame(
        _check_all(list(distinct), cores), columns=["structure", "atom_count", "rejection"]
    )
    checked = outcomes.iloc[codes].set_axis(rows.index)

    codes, distinct = pd.factorize(medium_cells(rows))
    media = pd.DataFrame(map(_check_medium, distinct), columns=["medium", "rejection"])
    media = media.iloc[codes].set_axis(rows.index)
    checked.insert(2, "medium", media["medium"])
    checked["rejection"] = checked["rejection"].mask(checked["rejection"] == "", media["rejection"])
    return checked


def _check_all(texts: list[str], cores: int) -> list[tuple[str, int, str]]:
    if cores < 2 or len(texts) < POOL_THRESHOLD:
        return [_check_smiles(text) for text in texts]
    # Spawned workers would run the calling script again, and workflow scripts have no main guard.
    with ProcessPoolExecutor(cores, multiprocessing.get_context("fork")) as pool:
        return list(pool.map(_check_smiles, texts, chunksize=SMILES_PER_TASK))


def _check_smiles(text: str) -> tuple[str, int, str]:
    try:
        structure = check(text)
    except Rejected as reason:
        return "", 0, str(reason)
    return structure.smiles, structure.atom_count, ""


def _check_medium(text: str) -> tuple[str, str]:
    try:
        return parse_medium(text), ""
    except Rejected as reason:
        return DEFAULT_MEDIUM, str(reason)


def _add_records(checked: pd.DataFrame, smiles: pd.Series, path: Path, use_geometry: bool) -> None:
    """Fill in what only the records know: their coordinates, and why one has no SMILES."""
    rejections, geometries = list(checked["rejection"]), list(checked["geometry"])
    for row, record in enumerate(sdf.records(path)):
        if not smiles[row]:
            rejections[row] = (
                f"the record at line {record.line} is empty or not a valid molfile: export it again"
            )
        elif use_geometry and not rejections[row] and geometry.is_3d(mol := record.molecule()):
            try:
                positions = geometry.canonical_positions(mol, checked["structure"][row])
                geometries[row] = json.dumps(positions.tolist(), separators=(",", ":"))
            except Rejected as reason:
                rejections[row] = str(reason)
    checked["rejection"], checked["geometry"] = rejections, geometries
