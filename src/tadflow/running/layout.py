"""Where a run keeps its files, relative to the working folder."""

import json
from dataclasses import dataclass
from pathlib import Path

from tadflow.running.digests import digest

RESULTS, LOGS = Path("results"), Path("logs")
PREDICTIONS = RESULTS / "plqy_predictions.csv"
MODEL_FOLDERS = [
    RESULTS / name for name in ("model", "quantum_model", "property_model", "published_mlp")
]

WORK = Path(".tadflow")  # bookkeeping, which may be deleted between runs
PLANS = WORK / "plans"  # the checked rows of each input file, and its batches
BATCHES = WORK / "batches"  # each batch's molecules
DONE = WORK / "done"  # a file for each finished batch, with its failures
STARTED = WORK / "started"  # a file for each molecule in progress, or killed there
PROGRESS = WORK / "progress"  # for each batch of this run, how many of its molecules are finished
STAMPS = WORK / "stamps"  # what each rule's outputs were made from
CAUSES = WORK / "causes"  # a line for each job that failed in this run


@dataclass(frozen=True)
class Molecule:
    structure: str  # canonical SMILES
    atom_count: int
    geometry: str = ""  # JSON of the user's own positions in Å

    @property
    def key(self) -> str:
        return digest(self.structure, self.geometry)


def cache_entry(cache: Path, stage: str, method_digest: str, molecule: Molecule) -> Path:
    key = digest(method_digest, molecule.structure, molecule.geometry)
    return cache / stage / key[:2] / f"{key}.npz"


def batch_file(batch: str) -> Path:
    return BATCHES / f"{batch}.json"


def read_batch(batch: str) -> list[Molecule]:
    return [Molecule(*fields) for fields in json.loads(batch_file(batch).read_text())]


def retry_marker(done: Path) -> Path:
    """Exists if the batch has failures that the next run should try again."""
    return done.with_suffix(".retry")
