"""The input rows, joined to what the stages found for their molecules."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from tadflow.config import Settings
from tadflow.running.batch import Failures, messages, read_failures
from tadflow.running.cache import Cache
from tadflow.running.calculation import resolve, resolve_all
from tadflow.running.layout import Molecule
from tadflow.running.parallel import parallel_map

MOLECULES_PER_CHUNK = 200


@dataclass(frozen=True)
class Summary:
    failures: Failures
    notes: list[str]
    values: dict[str, Any]


class Results:
    """Every frame has a row for each input row, in input order.

    rows, checked: as `read_molecules` gives them; `checked` gains `failure`, and more in `note`.
    outcome: `id`, `smiles`, `status` and `message`.
    values: the numbers of each record's `summary`, and each stage's seconds.
    records: by stage, each row's record or None, read from the cache when asked for.
    """

    def __init__(
        self, request: Path, done_files: list[str], settings: Settings, cores: int = 1
    ) -> None:
        stages = json.loads(request.read_text())["stages"]
        self.rows, checked, self.molecules = input_rows(request)

        cache = Cache(settings)
        accepted = [one for one in dict.fromkeys(self.molecules) if one.structure]
        by_molecule = _summaries(cache, stages, accepted, read_failures(done_files), cores)
        found = [by_molecule.get(one, Summary({}, [], {})) for one in self.molecules]
        remarks = zip(checked["note"], found, _geometry_notes(checked, settings), strict=True)
        self.checked = checked.assign(
            failure=[messages(summary.failures) for summary in found],
            note=["; ".join(filter(None, [own, *one.notes, given])) for own, one, given in remarks],
        )
        self.outcome = self.rows[["id", "smiles"]].join(_status(self.checked))
        self.ok = self.outcome["status"] == "ok"
        self.values = pd.DataFrame([summary.values for summary in found], self.rows.index)
        self.records: dict[str, Sequence[Any]] = {
            stage: CachedRecords(cache, stage, self.molecules, found) for stage in stages
        }
        self.records["given_geometry"] = (checked["geometry"] != "").tolist()

    @classmethod
    def of(cls, snakemake: Any, settings: Settings) -> Results:
        """For a job whose input comes from `candidates` or `planned`."""
        inputs = snakemake.input
        return cls(Path(inputs.request), list(inputs.get("done", [])), settings, snakemake.threads)

    def good_molecules(self) -> dict[int, Molecule]:
        """By row."""
        return {row: self.molecules[row] for row in self.ok.index[self.ok]}


@dataclass(frozen=True)
class CachedRecords(Sequence[Any]):
    """A library's records do not fit into memory together."""

    cache: Cache
    stage: str
    molecules: list[Molecule]
    summaries: list[Summary]

    def __len__(self) -> int:
        return len(self.molecules)

    def __getitem__(self, row: Any) -> Any:
        if not self.molecules[row].structure or self.stage in self.summaries[row].failures:
            return None
        return resolve(self.cache, self.stage, self.molecules[row]).record


def input_rows(request: Path) -> tuple[pd.DataFrame, pd.DataFrame, list[Molecule]]:
    """A request's `rows`, `checked` and molecules, without a look at the cache."""
    frames = json.loads(Path(json.loads(request.read_text())["rows"]).read_text())
    rows, checked = pd.DataFrame(frames["rows"], dtype="str"), pd.DataFrame(frames["checked"])
    fields = checked[["structure", "atom_count", "geometry"]].to_numpy().tolist()
    return rows, checked, [Molecule(*one) for one in fields]


def _summaries(
    cache: Cache,
    stages: list[str],
    molecules: list[Molecule],
    known: dict[str, Failures],
    cores: int,
) -> dict[Molecule, Summary]:
    def summary(molecule: Molecule) -> Summary:
        outcomes = resolve_all(cache, stages, molecule, failures=known.get(molecule.key))
        failures = {stage: outcomes[stage] for stage in stages if outcomes[stage].failure}
        notes: list[str] = []
        values: dict[str, Any] = {}
        for stage in stages:
            if (outcome := outcomes[stage]).record is not None:
                notes += outcome.notes
                values |= outcome.record.summary() | {f"{stage}_seconds": outcome.seconds}
        return Summary(failures, list(dict.fromkeys(notes)), values)

    starts = range(0, len(molecules), MOLECULES_PER_CHUNK)
    chunks = [molecules[start : start + MOLECULES_PER_CHUNK] for start in starts]
    parts = parallel_map(lambda chunk: [(one, summary(one)) for one in chunk], chunks, cores)
    return dict(pair for part in parts for pair in part)


def _geometry_notes(checked: pd.DataFrame, settings: Settings) -> list[str]:
    if not settings.use_input_geometry:
        return [""] * len(checked)
    return [
        "the given geometry was used" if given else "no 3D geometry was given, so one was searched"
        for given in checked["geometry"]
    ]


def _status(checked: pd.DataFrame) -> pd.DataFrame:
    problems = [checked["rejection"] != "", checked["failure"] != ""]
    return pd.DataFrame(
        {
            "status": np.select(problems, ["rejected", "failed"], "ok"),
            "message": np.select(
                problems, [checked["rejection"], checked["failure"]], checked["note"]
            ),
        }
    )
