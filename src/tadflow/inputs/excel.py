"""The rows of an Excel workbook, as the text that its author sees."""

import logging
import re
import warnings
from bisect import bisect
from collections.abc import Iterator
from contextlib import closing
from datetime import datetime
from io import BytesIO
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import iterparse
from zipfile import ZipFile

import openpyxl
from openpyxl.utils import range_boundaries

from tadflow.errors import TadflowError
from tadflow.inputs import columns
from tadflow.inputs.text import MAX_TITLE_ROWS, Row

_MERGED = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_FORMULA = re.compile(rb"<(?:\w+:)?f[ />]")
_NEVER_CALCULATED = re.compile(rb'fullCalcOnLoad="(1|true)"')

logger = logging.getLogger(__name__)


def excel_rows(path: Path) -> Iterator[Row]:
    """The rows of the first visible sheet that has a SMILES column."""
    try:
        with (
            warnings.catch_warnings(action="ignore"),  # about styles and extensions
            closing(openpyxl.load_workbook(path, read_only=True, data_only=True)) as book,
            ZipFile(path) as archive,
        ):
            visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            sheets = [sheet for sheet in visible if _has_smiles(sheet)] or visible[:1]
            # The mode of openpyxl that streams a sheet tells of neither formulas nor merged cells.
            source = archive.read(sheets[0]._worksheet_path)
            _check_formulas(path, source, archive)
            rows = dict(_rows(sheets[0]))
            _fill_merged(rows, source)
    except OSError, TadflowError:
        raise
    except Exception as error:  # a damaged workbook fails in zip, zlib, XML or openpyxl itself
        raise TadflowError(
            f"{path}: not a readable Excel workbook; save it again as .xlsx without a password"
        ) from error
    if len(sheets) > 1:
        ignored = ", ".join(repr(sheet.title) for sheet in sheets[1:])
        logger.warning("%s: reading sheet %r only, not %s", path, sheets[0].title, ignored)
    return ((line, _spread(cells)) for line, cells in rows.items())


def _has_smiles(sheet: Any) -> bool:
    top = _rows(sheet, MAX_TITLE_ROWS + 1)
    return any(columns.find(cells.values(), columns.SMILES) for _, cells in top)


def _rows(sheet: Any, limit: int | None = None) -> Iterator[tuple[int, dict[int, str]]]:
    """The cells with text, by column from 1, of each row that has any."""
    sheet.reset_dimensions()  # some programs record a wrong size, which would cut the table short
    for line, row in enumerate(sheet.iter_rows(max_row=limit), 1):
        if cells := {cell.column: _shown(cell) for cell in row if cell.value not in (None, "")}:
            yield line, cells


def _spread(cells: dict[int, str]) -> list[str]:
    row = [""] * max(cells)
    for column, text in cells.items():
        row[column - 1] = text
    return row


def _fill_merged(rows: dict[int, dict[int, str]], source: bytes) -> None:
    """A cell that is merged over several rows belongs to each of them."""
    lines = list(rows)
    for cell_range in _MERGED.findall(source):
        column, first, _, last = range_boundaries(cell_range.decode())
        if text := rows.get(first, {}).get(column):
            for line in lines[bisect(lines, first) : bisect(lines, last)]:
                rows[line][column] = text


def _check_formulas(path: Path, source: bytes, archive: ZipFile) -> None:
    """Programs that write formulas without calculating them store no value, or a zero."""
    if not _FORMULA.search(source):
        return
    settings = [archive.read(name) for name in archive.namelist() if name.endswith("workbook.xml")]
    placeholders = ("", "0") if any(map(_NEVER_CALCULATED.search, settings)) else ("",)
    for _, element in iterparse(BytesIO(source)):
        if element.tag.endswith("}row"):
            for cell in element.findall("{*}c[{*}f]"):
                value = cell.findtext("{*}v")
                is_empty_text = value == "" and cell.get("t") == "str"
                if (value or "") in placeholders and not is_empty_text:
                    raise TadflowError(
                        f"{path}, cell {cell.get('r')}: the formula has no stored value; "
                        "open the workbook in Excel or LibreOffice, recalculate it and save it"
                    )
            element.clear()


def _shown(cell: Any) -> str:
    """The cell with all its digits, and the parts of its format that carry meaning."""
    value = cell.value
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value)
    if "%" in re.sub(r'".*?"|\\.', "", cell.number_format):  # a quoted % does not scale
        return f"{value * 100:.15g}%"
    if isinstance(value, int) and re.fullmatch("0+", cell.number_format):
        return str(value).zfill(len(cell.number_format))
    return f"{value:.15g}"
