"""The records of XYZ and MOL2 files, whose bonds come from the positions of the atoms.

XYZ has no bonds, and programs disagree on MOL2's types of bonds and leave out its formal charges.
"""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from rdkit import Chem

from tadflow.errors import TadflowError
from tadflow.inputs.bonding import from_positions
from tadflow.inputs.diagnosis import Rejected
from tadflow.inputs.records import Record
from tadflow.inputs.text import read_text


def xyz_records(path: Path) -> Iterator[Record]:
    """A record for each frame. A comment line is seldom a name, so the file's name is the title."""
    lines = read_text(path).rstrip().split("\n")
    start = 0
    while start < len(lines):
        if not (count := lines[start].strip()):
            start += 1
            continue
        end = start + 2 + int(count) if count.isdecimal() else 0
        if not start < end <= len(lines):
            raise TadflowError(
                f"{path}, line {start + 1}: {count[:40]!r} is not the number of atoms that follow; "
                "an XYZ file has that number, a comment line, then a line for each atom"
            )
        load = partial(_from_xyz, lines[start + 2 : end], start + 3)
        yield Record(start + 1, path.stem, load, {"comment": lines[start + 1].strip()})
        start = end


def _from_xyz(lines: list[str], first: int) -> Chem.Mol:
    """RDKit's own reader refuses atomic numbers, exponents and further columns."""
    table = Chem.GetPeriodicTable()
    numbers, positions = [], []
    for number, line in enumerate(lines, first):
        try:
            element, x, y, z, *_ = line.split()
            symbol = table.GetElementSymbol(int(element)) if element.isdecimal() else element
            numbers.append(table.GetAtomicNumber(symbol.capitalize()))
            positions.append([float(x), float(y), float(z)])
        except ValueError, RuntimeError, OverflowError:
            raise Rejected(f"line {number} is not an element and three coordinates") from None
    return from_positions(numbers, np.array(positions).reshape(-1, 3))


def mol2_records(path: Path) -> Iterator[Record]:
    preamble, *blocks = re.split(r"^(?=@<TRIPOS>MOLECULE)", read_text(path), flags=re.MULTILINE)
    line = 1 + preamble.count("\n")
    for block in blocks:
        title = block.partition("\n")[2].partition("\n")[0].strip(" *")
        yield Record(line, title, partial(_from_mol2, block, line))
        line += block.count("\n")


def _from_mol2(block: str, line: int) -> Chem.Mol:
    mol = Chem.MolFromMol2Block(
        block + "\n", sanitize=False, removeHs=False, cleanupSubstructures=False
    )
    if mol is None or not mol.GetNumAtoms():
        raise Rejected(f"the record at line {line} is not valid MOL2 with Sybyl's types of atoms")
    numbers = [atom.GetAtomicNum() for atom in mol.GetAtoms()]
    return from_positions(numbers, mol.GetConformer().GetPositions())
