"""The per-molecule cache. Entries appear atomically, so any number of runs can share it."""

import zipfile
from dataclasses import dataclass, field
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from tadflow import storage
from tadflow.config import Settings
from tadflow.errors import TadflowError
from tadflow.paths import SHIPPED, atomic
from tadflow.running.plan import Molecule
from tadflow.running.stages import CHEMISTRY, STAGES, digest, recipe

EMITTER_CHEMISTRY = SHIPPED / "plqy" / "chemistry.zip"
PROPERTY_CHEMISTRY = SHIPPED / "properties" / "chemistry.zip"


@dataclass(frozen=True)
class Outcome:
    """What became of one stage for one molecule: a record, or why there is none."""

    record: Any = None
    failure: str = ""
    seconds: float = 0.0
    notes: list[str] = field(default_factory=list)
    machine_fault: bool = False  # never cached


class Cache:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.folder = settings.cache.absolute()

    def entry(self, stage: str, molecule: Molecule) -> Path:
        key = digest(recipe(stage, self.settings), molecule.structure, molecule.geometry)
        return self.folder / stage / key[:2] / f"{key}.npz"

    def failure_folder(self, stage: str, molecule: Molecule) -> Path:
        """Holds the record of a failure and the program's own files."""
        return self.folder / "failures" / f"{stage}-{self.entry(stage, molecule).stem}"

    def load(self, stage: str, molecule: Molecule) -> Outcome | None:
        """None if there is no entry, or only a damaged one."""
        if fields := _intact(self.entry(stage, molecule)):
            record = storage.rebuilt(resolve_name(f"tadflow.{STAGES[stage].record}"), fields)
            return Outcome(record, seconds=fields["seconds"], notes=fields["notes"])
        fields = _intact(self.failure_folder(stage, molecule) / "failure.npz")
        return Outcome(**fields) if fields else None

    def store(self, stage: str, molecule: Molecule, outcome: Outcome) -> None:
        fields = {"seconds": outcome.seconds, "notes": outcome.notes}
        if outcome.record is not None:
            storage.save(self.entry(stage, molecule), vars(outcome.record) | fields)
        elif not outcome.machine_fault:
            path = self.failure_folder(stage, molecule) / "failure.npz"
            storage.save(path, fields | {"failure": outcome.failure})

    def pack(self, molecules: list[Molecule], archive: Path) -> None:
        """Archive the costly stages of these molecules."""
        with atomic(archive) as partial, zipfile.ZipFile(partial, "w") as packed:
            for entry in sorted(self.entry(stage, one) for stage in CHEMISTRY for one in molecules):
                if entry.exists():
                    packed.write(entry, entry.relative_to(self.folder))

    def unpack(self, archive: Path) -> None:
        """Add an archive's entries. Their keys see to it that only matching settings use them."""
        with zipfile.ZipFile(archive) as packed:
            for name in packed.namelist():
                if not _intact(self.folder / name):
                    with atomic(self.folder / name) as partial:
                        partial.write_bytes(packed.read(name))


def _intact(path: Path) -> dict[str, Any] | None:
    try:
        return storage.load(path)
    except TadflowError:
        raise
    except Exception:  # damage shows as any of a dozen errors of zipfile, zlib, numpy or json
        return None
