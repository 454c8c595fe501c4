"""Any supported file as a table of strings, and tables as CSV that is safe in a spreadsheet."""

import logging
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import pandas as pd

from tadflow.errors import TadflowError
from tadflow.inputs import columns, sdf
from tadflow.inputs.numbers import PLAIN_NUMBER
from tadflow.inputs.text import MAX_TITLE_ROWS, Row, text_rows
from tadflow.paths import atomic

MAX_ROWS = 2_000_000
MAX_BYTES = 10**9
UNSUPPORTED_SUFFIXES = (".xls", ".xlsb", ".ods", ".cdx", ".cdxml", ".mol2", ".xyz", ".gz", ".zip")

# Text that already has apostrophes there gets one more, so that removing one is always right.
_FORMULA_START = re.compile(r"'*[=+\-@\t\r]")

logger = logging.getLogger(__name__)


def read_table(path: str | Path, extra_cells: bool = True) -> pd.DataFrame:
    """The table under the first header with a SMILES column, indexed by line number.

    Without `extra_cells`, a row longer than the header is an error. Tables of numbers need that:
    an unquoted decimal comma shifts every cell after it.
    """
    path = Path(path)
    try:
        rows = _rows(path)
        header = _header(path, rows)
        body = dict(islice(_body(path, rows, header), MAX_ROWS + 1))
    except OSError as error:
        raise TadflowError(f"{path}: cannot be read ({error.strerror}); check the path") from error
    if len(body) > MAX_ROWS:
        raise TadflowError(f"{path}: more than {MAX_ROWS:,} rows; split it into several files")
    if not body:
        raise TadflowError(f"{path}: there are no molecules in it; add one on each row")

    if long := next((line for line, cells in body.items() if any(cells[len(header) :])), None):
        problem = f"{path}, line {long}: {body[long][-1]!r} lies beyond the last header"
        if not extra_cells:
            raise TadflowError(f"{problem}; quote cells that contain commas, or name the column")
        logger.warning("%s; such cells are kept in columns of their own", problem)

    width = max(len(header), *map(len, body.values()))
    for cells in (header, *body.values()):
        cells += [""] * (width - len(cells))
    names = columns.distinct(header)
    table = pd.DataFrame(list(body.values()), pd.Index(list(body), name="line"), names, dtype="str")
    unnamed = (name for name, given in zip(names, header, strict=True) if not given)
    return table.drop(columns=[name for name in unnamed if table[name].eq("").all()])


def write_table(frame: pd.DataFrame, path: str | Path) -> None:
    """Write the whole CSV or nothing, with no text that a spreadsheet would run as a formula."""
    path = Path(path)
    safe = frame.rename(columns=_guarded)
    for position, dtype in enumerate(safe.dtypes):
        if not pd.api.types.is_numeric_dtype(dtype):
            safe.isetitem(position, safe.iloc[:, position].map(_guarded))
    try:
        with atomic(path) as partial:
            safe.to_csv(partial, index=False, encoding="utf-8")
    except OSError as error:
        raise TadflowError(
            f"{path}: cannot be written ({error.strerror}); check the folder and its free space"
        ) from error


def with_user_columns(results: pd.DataFrame, rows: pd.DataFrame) -> pd.DataFrame:
    """Append the user's other columns; one named like a result gets the prefix `input_`."""
    others = rows.drop(columns=["id", "smiles"])
    renamed = {}
    for name in others.columns.intersection(results.columns):
        renamed[name] = name
        while renamed[name] in {*results, *others}:
            renamed[name] = f"input_{renamed[name]}"
    return pd.concat([results, others.rename(columns=renamed)], axis=1)


def _rows(path: Path) -> Iterator[Row]:
    suffix = path.suffix.lower()
    if (size := path.stat().st_size) > MAX_BYTES:
        raise TadflowError(
            f"{path}: {size / 1e9:.1f} GB is over the limit of {MAX_BYTES / 1e9:g} GB; split it"
        )
    if suffix in UNSUPPORTED_SUFFIXES:
        raise TadflowError(f"{path}: {suffix} files are not read; give CSV, .xlsx, .smi or SDF")
    if suffix in (".xlsx", ".xlsm"):
        from tadflow.inputs.excel import excel_rows  # openpyxl is slow to import

        return iter(excel_rows(path))
    return sdf.sdf_rows(path) if suffix in sdf.SUFFIXES else text_rows(path)


def _header(path: Path, rows: Iterator[Row]) -> list[str]:
    first = ""
    for line, cells in islice(rows, MAX_TITLE_ROWS + 1):
        if columns.find(cells, columns.SMILES):
            return _cleaned(cells)
        if not first and (text := ",".join(cells).strip()).strip(","):
            first = f"line {line}: {text[:80]!r}"
    if not first:
        raise TadflowError(f"{path}: the file is empty; give a `smiles` header and molecules")
    raise TadflowError(f"{path}, {first} has no SMILES column; head that column `smiles`")


def _body(path: Path, rows: Iterator[Row], header: list[str]) -> Iterator[Row]:
    keep_empty = path.suffix.lower() in sdf.SUFFIXES  # an unreadable record is still a row
    for line, given in rows:
        cells = _cleaned(given)
        if (cells or keep_empty) and cells != header:  # joined files repeat their header
            yield line, cells


def _cleaned(given: list[str]) -> list[str]:
    cells = [_unguarded(cell.strip()) for cell in given]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _guarded(cell: object) -> object:
    if isinstance(cell, str) and _FORMULA_START.match(cell) and not PLAIN_NUMBER.fullmatch(cell):
        return "'" + cell
    return cell


def _unguarded(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and _FORMULA_START.match(cell) else cell
