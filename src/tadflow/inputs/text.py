"""The rows of a text file: a delimited table, or a list of SMILES."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from tadflow.errors import TadflowError
from tadflow.inputs import columns

Row = tuple[int, list[str]]  # the line where it starts, and its cells

MAX_TITLE_ROWS = 100
LIST_SUFFIXES = (".smi", ".smiles", ".ism", ".cxsmiles", ".txt", "")
_LISTED_SMILES = re.compile(r"(\S+(?:\s+\|[^|]*\|)?)\s*(.*)")

# An overlong SMILES should cost its row, not the file.
csv.field_size_limit(2**31 - 1)


def read_text(path: Path) -> str:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise TadflowError(
            f"{path}, line {line}: byte {error.object[error.start]:#04x} is not UTF-8 text; "
            'save the file as UTF-8 ("CSV UTF-8" in Excel) or as .xlsx'
        ) from error
    if "\0" in text:
        raise TadflowError(f"{path}: this is not UTF-8 text; save it as UTF-8 or as .xlsx")
    return text


def text_rows(path: Path) -> Iterator[Row]:
    """The rows of the file, which include a header even if it is a bare list."""
    text = read_text(path)
    lines = io.StringIO(text)
    top = list(islice(lines, MAX_TITLE_ROWS + 1))
    may_be_list = path.suffix.lower() in LIST_SUFFIXES
    for skipped, line in enumerate(top):
        if delimiter := _header_delimiter(line):
            if may_be_list and len(line.split()) == 1 and delimiter not in line:
                return _listed(chain(top[skipped + 1 :], lines), skipped + 2, ["smiles"])
            return _delimited(path, chain(top[skipped:], lines), skipped + 1, delimiter)
        if may_be_list and columns.find(line.split()[:1], columns.SMILES[:1]):
            return _listed(chain(top[skipped + 1 :], lines), skipped + 2, line.split())
    if may_be_list:
        return _listed(chain(top, lines), 1, ["smiles"])
    return iter([(number, [line]) for number, line in enumerate(top, 1)])


def _header_delimiter(line: str) -> str | None:
    """The delimiter that makes the line a header. Sniffing would stumble on decimal commas."""
    widths = {}
    for delimiter in ",;\t|":
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
        if columns.find(cells, columns.SMILES):
            widths[delimiter] = len(cells)
    return max(widths, key=widths.__getitem__, default=None)


def _delimited(path: Path, lines: Iterator[str], first: int, delimiter: str) -> Iterator[Row]:
    # Strict, because a quote that is never closed would swallow the rows below it.
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    number = first
    try:
        for cells in reader:
            yield number, cells
            number = first + reader.line_num
    except csv.Error as error:
        raise TadflowError(
            f'{path}, line {number}: a quotation mark (") is not closed at the end of its cell; '
            "close or remove it"
        ) from error


def _listed(lines: Iterator[str], first: int, header: list[str]) -> Iterator[Row]:
    """Each line is a SMILES and optionally a name, which may have spaces, or tabbed cells."""
    yield first - 1, header if len(header) > 1 else [*header, "id"]
    for number, line in enumerate(lines, first):
        if (match := _LISTED_SMILES.match(line.strip())) and not match[1].startswith("#"):
            smiles, rest = match.groups()
            spaced_columns = len(header) > 2 and "\t" not in rest
            yield number, [smiles, *(rest.split() if spaced_columns else rest.split("\t"))]
