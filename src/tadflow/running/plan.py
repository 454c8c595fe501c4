"""Split the distinct molecules of a file into batches of equal cost.

A plan is remembered under a digest of the file, so only the first Snakemake process reads
molecules: cluster jobs, which parse the Snakefile again, just find it.
"""

import heapq
import json
import math
import os
from dataclasses import astuple, dataclass
from importlib.metadata import version
from pathlib import Path

from tadflow.config import Settings
from tadflow.errors import TadflowError
from tadflow.paths import write_text
from tadflow.running.stages import PREDICTION, digest, expected_seconds, file_digest, recipe

WORK = Path(".tadflow")
CANDIDATE_RESULTS = (
    "plqy_predictions.csv",
    "property_predictions.csv",
    "electronic_structure.csv",
    "geometries.sdf",
    "report.html",
)
MOST_BATCHES = 700  # Snakemake slows down with the number of jobs


@dataclass(frozen=True)
class Molecule:
    structure: str  # canonical SMILES
    atom_count: int
    geometry: str = ""  # JSON of the user's own positions in Å

    @property
    def key(self) -> str:
        return digest(self.structure, self.geometry)


@dataclass(frozen=True)
class Plan:
    rows: Path  # the checked input
    batches: list[str]

    def receipts(self, settings: Settings, *stages: str) -> list[str]:
        return [receipt(stage, settings, batch) for stage in stages for batch in self.batches]


def batch_file(batch: str, workdir: Path = Path()) -> Path:
    return workdir / WORK / "batches" / f"{batch}.json"


def receipt(stage: str, settings: Settings, batch: str = "{batch}") -> str:
    """The recipe is in the path, so a changed setting reruns just the stages that depend on it."""
    return f"{WORK}/{stage}-{recipe(stage, settings)[:12]}/{batch}.json"


def retry_marker(batch: Path) -> Path:
    return batch.with_suffix(".retry")


def read_batch(path: Path) -> list[Molecule]:
    return [Molecule(*fields) for fields in json.loads(path.read_text())]


def plan_for(
    source: Path, settings: Settings, workdir: Path = Path(), stages: tuple[str, ...] = PREDICTION
) -> Plan:
    if source.resolve() in {(workdir / "results" / name).resolve() for name in CANDIDATE_RESULTS}:
        raise TadflowError(f"{source} would be overwritten by this run: copy it elsewhere first")
    defining = settings.use_input_geometry, settings.jobs.batch_core_minutes
    costs = [expected_seconds(stage, settings, 100) for stage in stages]
    versions = version("tadflow"), version("rdkit")
    name = digest(file_digest(source), source.suffix, defining, costs, versions)
    rows, index = WORK / "plans" / f"{name}.rows.json", workdir / WORK / "plans" / f"{name}.json"
    if index.exists():
        batches = json.loads(index.read_text())
        if (workdir / rows).exists() and all(batch_file(b, workdir).exists() for b in batches):
            return Plan(rows, batches)

    from tadflow.inputs.molecules import read_molecules

    table = read_molecules(source, settings.use_input_geometry, min(os.cpu_count() or 1, 8))
    accepted = table.checked.query("rejection == ''")[["structure", "atom_count", "geometry"]]
    molecules = {Molecule(*fields) for fields in accepted.to_numpy().tolist()}
    batches = []
    for batch in balanced(molecules, settings, stages):
        text = json.dumps([astuple(molecule) for molecule in batch])
        batches.append(digest(text)[:16])
        if not batch_file(batches[-1], workdir).exists():
            write_text(batch_file(batches[-1], workdir), text)
    frames = {part: frame.to_dict("list") for part, frame in vars(table).items()}
    write_text(workdir / rows, json.dumps(frames))
    write_text(index, json.dumps(batches))
    return Plan(rows, batches)


def balanced(
    molecules: set[Molecule], settings: Settings, stages: tuple[str, ...] = PREDICTION
) -> list[list[Molecule]]:
    """Largest first, each into the lightest batch. A job starts them in that order, too."""
    seconds = {
        size: sum(expected_seconds(stage, settings, size) for stage in stages)
        for size in {molecule.atom_count for molecule in molecules}
    }
    total_minutes = sum(seconds[molecule.atom_count] for molecule in molecules) / 60
    count = math.ceil(total_minutes / settings.jobs.batch_core_minutes)
    batches: list[list[Molecule]] = [[] for _ in range(min(count, len(molecules), MOST_BATCHES))]
    loads = [(0.0, index) for index in range(len(batches))]
    for molecule in sorted(molecules, key=lambda m: (-m.atom_count, m.structure, m.geometry)):
        load, index = loads[0]
        batches[index].append(molecule)
        heapq.heapreplace(loads, (load + seconds[molecule.atom_count], index))
    return batches
