"""The stages of one molecule, each in a process and a scratch folder of its own."""

import json
import logging
import os
import resource
import shutil
import warnings
from collections.abc import Iterable
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from tadflow.chemistry.isolation import keep_freed_memory, run_isolated
from tadflow.chemistry.scratch import scratch_folder
from tadflow.errors import (
    CalculationError,
    CrashError,
    FallbackWarning,
    MachineError,
    TimeLimitError,
)
from tadflow.running.cache import Cache, Outcome
from tadflow.running.layout import Molecule
from tadflow.running.stages import STAGES, with_upstream

FULL_DISK_BYTES = 20e6  # less than the largest of the programs' files

logger = logging.getLogger(__name__)


def resolve(cache: Cache, stage: str, molecule: Molecule, threads: int = 1) -> Outcome:
    """From the cache, or computed now, with whatever upstream is missing or damaged."""
    return cache.load(stage, molecule) or resolve_all(cache, [stage], molecule, threads)[stage]


def resolve_all(
    cache: Cache,
    stages: Iterable[str],
    molecule: Molecule,
    threads: int = 1,
    failures: dict[str, Outcome] | None = None,
) -> dict[str, Outcome]:
    """By stage, upstream ones too. A failure passes only to the stages that need the failed one.

    Known `failures` are not tried again.
    """
    outcomes = dict(failures or {})
    for stage in with_upstream(stages):
        if known := outcomes.get(stage) or cache.load(stage, molecule):
            outcomes[stage] = known
            continue
        upstream = [outcomes[name] for name in STAGES[stage].upstream]
        if failed := next((outcome for outcome in upstream if outcome.failure), None):
            outcomes[stage] = failed
            continue
        outcome = _attempt(cache, stage, molecule, [one.record for one in upstream], threads)
        # Another run may have been quicker, and CREST does not give the same conformer twice.
        quicker = cache.load(stage, molecule)
        outcomes[stage] = quicker or outcome
        if not quicker:
            cache.store(stage, molecule, outcome)
    return outcomes


def _attempt(
    cache: Cache, name: str, molecule: Molecule, upstream: list[Any], threads: int
) -> Outcome:
    stage = STAGES[name]
    given = np.array(json.loads(molecule.geometry)) if molecule.geometry else None
    arguments = upstream + stage.arguments(cache.settings, given, threads)
    limit_s = stage.time_limit_s(cache.settings, molecule.atom_count)
    with scratch_folder() as folder:
        try:
            return run_isolated(lambda: _compute(name, molecule, arguments, folder), limit_s)
        except TimeLimitError as error:
            return Outcome(failure=f"{name}: {error}", cause="other")
        except (MachineError, MemoryError, OSError) as error:
            return Outcome(failure=f"{name}: {str(error) or 'out of memory'}", cause="machine")
        except Exception as error:
            return _failure(name, error, folder, cache.failure_folder(name, molecule))


def _failure(stage: str, error: Exception, folder: Path, kept: Path) -> Outcome:
    """Whose failure this is. To Fortran, a full disk or memory is just another reason to stop."""
    reason = " ".join(str(error).split())
    if shutil.disk_usage(folder).free < FULL_DISK_BYTES:
        return Outcome(failure=f"{stage}: the scratch disk is full", cause="machine")
    if not isinstance(error, CalculationError):
        reason = f"unexpected {type(error).__name__}: {reason}"
        logger.error("%s: %s", stage, "\n".join(getattr(error, "__notes__", [reason])))
        (folder / "traceback.txt").write_text("\n".join(getattr(error, "__notes__", [])))
    shutil.copytree(folder, kept, dirs_exist_ok=True)
    failure = f"{stage}: {reason} (files in the cache's {kept.parent.name}/{kept.name})"
    certain = isinstance(error, CalculationError) and not isinstance(error, CrashError)
    if limit_bytes := _memory_limit_bytes():
        failure += f"; memory is limited to {limit_bytes / 1e6:.0f} MB by ulimit"
        return Outcome(failure=failure, cause="other" if certain else "machine")
    return Outcome(failure=failure, cause="molecule" if certain else "other")


def _memory_limit_bytes() -> int | None:
    limits = [resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA)]
    return min((limit for limit in limits if limit != resource.RLIM_INFINITY), default=None)


def _compute(stage: str, molecule: Molecule, arguments: list[Any], folder: Path) -> Outcome:
    """Runs in the fork, which it is free to move and redirect."""
    from tadflow.chemistry.structure import with_hydrogens

    os.chdir(folder)
    keep_freed_memory()
    with Path("output.log").open("w") as log:
        for stream in (1, 2):
            os.dup2(log.fileno(), stream)
    compute = import_module(f"tadflow.{STAGES[stage].module}").compute
    with warnings.catch_warnings(record=True, action="always") as caught:
        record = compute(with_hydrogens(molecule.structure), *arguments)
    notes = {
        str(warning.message) for warning in caught or [] if warning.category is FallbackWarning
    }
    return Outcome(record, seconds=sum(os.times()[:4]), notes=sorted(notes))
