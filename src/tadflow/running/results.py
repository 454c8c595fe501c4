"""The input rows, joined to what the stages' receipts say of their molecules."""

import json
from pathlib import Path

import numpy as np
import pandas as pd

from tadflow.running.batch import read_receipts
from tadflow.running.plan import Molecule


class Results:
    """Every frame has a row for each input row, in input order."""

    def __init__(self, rows: str | Path, receipts: list[str]) -> None:
        frames = json.loads(Path(rows).read_text())
        self.rows, self.checked = pd.DataFrame(frames["rows"]), pd.DataFrame(frames["checked"])
        fields = self.checked[["structure", "atom_count", "geometry"]].to_numpy().tolist()
        self.molecules = [Molecule(*one) for one in fields]

        lines = read_receipts(receipts)
        rejected = {"failure": "", "notes": [], "values": {}}
        found = [
            rejected if rejection else lines[molecule.key]
            for molecule, rejection in zip(self.molecules, self.checked["rejection"], strict=True)
        ]
        failures = pd.Series([line["failure"] for line in found], dtype="str")
        status = np.select(
            [self.checked["rejection"] != "", failures != ""], ["rejected", "failed"], "ok"
        )
        messages = [
            rejection or line["failure"] or "; ".join(line["notes"])
            for line, rejection in zip(found, self.checked["rejection"], strict=True)
        ]
        self.outcome = self.rows[["id", "smiles"]].assign(status=status, message=messages)
        self.ok = self.outcome["status"] == "ok"
        numbers = [{} if line["failure"] else line["values"] for line in found]
        self.values = pd.DataFrame(numbers, index=self.rows.index)

    def good_molecules(self) -> dict[int, Molecule]:
        """By row."""
        return {row: self.molecules[row] for row in self.ok.index[self.ok]}
