"""The rows of an Excel workbook, as the text that its author sees."""

import logging
import re
import warnings
from contextlib import closing
from datetime import datetime
from pathlib import Path
from typing import Any

import openpyxl

from tadflow.errors import TadflowError
from tadflow.inputs import columns
from tadflow.inputs.text import MAX_TITLE_ROWS, Row

logger = logging.getLogger(__name__)


def excel_rows(path: Path) -> list[Row]:
    """The rows of the first visible sheet that has a SMILES column."""
    try:
        with (
            warnings.catch_warnings(action="ignore"),  # about styles and extensions
            closing(openpyxl.load_workbook(path, read_only=True, data_only=True)) as book,
        ):
            visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            sheets = [sheet for sheet in visible if _has_smiles(sheet)] or visible[:1]
            rows = _rows(sheets[0])
    except OSError:
        raise
    except Exception as error:  # a damaged workbook fails in zip, zlib, XML or openpyxl itself
        raise TadflowError(
            f"{path}: not a readable Excel workbook; save it again as .xlsx without a password"
        ) from error
    if len(sheets) > 1:
        ignored = ", ".join(repr(sheet.title) for sheet in sheets[1:])
        logger.warning("%s: reading sheet %r only, not %s", path, sheets[0].title, ignored)
    return rows


def _has_smiles(sheet: Any) -> bool:
    return any(columns.find(cells, columns.SMILES) for _, cells in _rows(sheet, MAX_TITLE_ROWS + 1))


def _rows(sheet: Any, limit: int | None = None) -> list[Row]:
    sheet.reset_dimensions()  # some programs record a wrong size, which would cut the table short
    rows = enumerate(sheet.iter_rows(max_row=limit), 1)
    return [(number, [_shown(cell) for cell in row]) for number, row in rows]


def _shown(cell: Any) -> str:
    """The cell with all its digits, and the parts of its format that carry meaning."""
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value)
    if "%" in re.sub(r'".*?"|\\.', "", cell.number_format):  # a quoted % does not scale
        return f"{value * 100:.15g}%"
    if isinstance(value, int) and re.fullmatch("0+", cell.number_format):
        return str(value).zfill(len(cell.number_format))
    return f"{value:.15g}"
