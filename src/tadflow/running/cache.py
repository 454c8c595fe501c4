"""The per-molecule cache. Entries appear atomically, so any number of runs can share it."""

import zipfile
from dataclasses import dataclass, field
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, Literal

from tadflow import storage
from tadflow.config import Settings
from tadflow.errors import TadflowError
from tadflow.paths import SHIPPED, atomic
from tadflow.running.layout import Molecule, cache_entry
from tadflow.running.stage import installed_version
from tadflow.running.stages import CHEMISTRY, STAGES, method_digest, with_upstream

EMITTER_CHEMISTRY = SHIPPED / "quantum" / "chemistry.zip"
PROPERTY_CHEMISTRY = SHIPPED / "properties" / "chemistry.zip"


@dataclass(frozen=True)
class Outcome:
    """What became of one stage for one molecule: a record, or why there is none."""

    record: Any = None
    failure: str = ""
    seconds: float = 0.0
    notes: list[str] = field(default_factory=list)
    # Only the molecule's own failures are cached. The machine's are retried at once, with more
    # memory; the others (a crash, the time limit, a fault in our code) by the next run.
    cause: Literal["molecule", "machine", "other"] = "molecule"


class Cache:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.folder = settings.cache.absolute()
        self._methods = {stage: method_digest(stage, settings) for stage in STAGES}

    def entry(self, stage: str, molecule: Molecule) -> Path:
        return cache_entry(self.folder, stage, self._methods[stage], molecule)

    def failure_folder(self, stage: str, molecule: Molecule) -> Path:
        """Holds the record of a failure and the program's own files."""
        return self.folder / "failures" / f"{stage}-{self.entry(stage, molecule).stem}"

    def load(self, stage: str, molecule: Molecule) -> Outcome | None:
        """None if there is no entry, or only a damaged or unphysical one."""
        if fields := _intact(self.entry(stage, molecule)):
            record: Any = storage.rebuilt(resolve_name(f"tadflow.{STAGES[stage].record}"), fields)
            if not (hasattr(record, "fault") and record.fault()):
                return Outcome(record, seconds=fields["seconds"], notes=fields["notes"])
            self._forget(stage, molecule)
        fields = _intact(self.failure_folder(stage, molecule) / "failure.npz")
        # Another release may well succeed.
        if fields and fields.pop("release", None) == installed_version("tadflow"):
            return Outcome(**fields)
        return None

    def store(self, stage: str, molecule: Molecule, outcome: Outcome) -> None:
        fields = {"seconds": outcome.seconds, "notes": outcome.notes}
        if outcome.record is not None:
            storage.save(self.entry(stage, molecule), vars(outcome.record) | fields)
        elif outcome.cause == "molecule":
            fields |= {"failure": outcome.failure, "release": installed_version("tadflow")}
            storage.save(self.failure_folder(stage, molecule) / "failure.npz", fields)

    def pack(self, molecules: list[Molecule], archive: Path) -> None:
        """Archive the costly stages of these molecules."""
        with atomic(archive) as partial, zipfile.ZipFile(partial, "w") as packed:
            for entry in sorted(self.entry(stage, one) for stage in CHEMISTRY for one in molecules):
                if entry.exists():
                    packed.write(entry, entry.relative_to(self.folder))

    def unpack(self, archive: Path) -> set[Path]:
        """Add an archive's entries, and name them. Only matching settings will use them."""
        with zipfile.ZipFile(archive) as packed:
            for name in packed.namelist():
                if not _intact(self.folder / name):
                    with atomic(self.folder / name) as partial:
                        partial.write_bytes(packed.read(name))
            return {self.folder / name for name in packed.namelist()}

    def _forget(self, stage: str, molecule: Molecule) -> None:
        """An entry, and those that were computed from it."""
        for name in reversed(STAGES):
            if stage in with_upstream([name]):
                self.entry(name, molecule).unlink(missing_ok=True)


def _intact(path: Path) -> dict[str, Any] | None:
    try:
        return storage.load(path)
    except TadflowError, MemoryError:
        raise
    except Exception:  # damage shows as any of a dozen errors of zipfile, zlib, numpy or json
        return None
