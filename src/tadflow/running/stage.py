"""What a per-molecule stage tells the workflow about itself.

Every cluster job loads this through the Snakefile, so it imports nothing heavy.
"""

from dataclasses import dataclass
from functools import cache
from importlib import metadata
from typing import Any

from tadflow.config import Settings
from tadflow.errors import TadflowError

installed_version = cache(metadata.version)


@dataclass(frozen=True)
class Stage:
    """A stage with settings, or with costs that follow other laws, overrides these methods."""

    module: str  # its `compute` takes the molecule, the upstream records, then `arguments`
    record: str  # the dataclass that `compute` returns
    upstream: tuple[str, ...]
    programs: tuple[str, ...]  # the distributions whose versions change the result
    seconds_at_100_atoms: float
    revision: int = 1  # raise it whenever a change of the code makes cached results wrong
    in_prediction: bool = True

    def own_settings(self, settings: Settings) -> dict[str, Any] | None:
        """Those that change the result. They are part of the cache's key."""
        return None

    def arguments(self, settings: Settings, given_angstrom: Any, threads: int) -> list[Any]:
        """`given_angstrom` is the user's own geometry, (atoms, 3), or None."""
        return []

    def versions(self, settings: Settings) -> dict[str, str]:
        try:
            return {program: installed_version(program) for program in self.programs}
        except metadata.PackageNotFoundError as error:
            raise TadflowError(
                f"{error.name} is missing: install it with `pip install {error.name}`"
            ) from None

    def seconds(self, settings: Settings, atom_count: int) -> float:
        """Allowed on one core: about thrice docs/speed.md's, for slower nodes and second tries."""
        return self.seconds_at_100_atoms * (0.05 + (atom_count / 100) ** 2.5)

    def memory_mb(self, atom_count: int) -> float:
        """To ask for: twice the peaks of docs/speed.md."""
        return 200 + 150 * (atom_count / 100) ** 2

    def threads(self, settings: Settings) -> int:
        """How many cores one molecule can use. Most of the programs only get slower with more."""
        return 1

    def time_limit_s(self, settings: Settings, atom_count: int) -> float:
        limit_s = settings.jobs.time_limit_factor * self.seconds(settings, atom_count)
        return max(settings.jobs.time_limit_minimum_s, limit_s)
