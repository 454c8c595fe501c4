"""One stage for one molecule, in a process and a scratch folder of its own."""

import json
import os
import shutil
import warnings
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from tadflow.chemistry.isolation import run_isolated
from tadflow.chemistry.scratch import scratch_folder
from tadflow.errors import CalculationError, FallbackWarning, MachineError
from tadflow.running.cache import Cache, Outcome
from tadflow.running.plan import Molecule
from tadflow.running.stages import STAGES, time_limit_s

FULL_DISK_BYTES = 20e6


def resolve(cache: Cache, stage: str, molecule: Molecule, threads: int = 1) -> Outcome:
    """From the cache, or computed now, with whatever upstream is missing or damaged."""
    if cached := cache.load(stage, molecule):
        return cached
    upstream = [resolve(cache, name, molecule) for name in STAGES[stage].upstream]
    if failed := next((outcome for outcome in upstream if outcome.failure), None):
        return failed
    arguments = [outcome.record for outcome in upstream]
    if stage == "conformer":
        given = np.array(json.loads(molecule.geometry)) if molecule.geometry else None
        arguments += [cache.settings.conformer, given, threads]
    elif stage == "vibrations":
        arguments += [cache.settings.vibrations]
    elif stage == "excited":
        arguments += [bool(molecule.geometry)]
    outcome = _attempt(cache, stage, molecule, arguments)
    cache.store(stage, molecule, outcome)
    return outcome


def _attempt(cache: Cache, stage: str, molecule: Molecule, arguments: list[Any]) -> Outcome:
    limit_s = time_limit_s(stage, cache.settings, molecule.atom_count)
    with scratch_folder() as folder:
        try:
            return run_isolated(lambda: _compute(stage, molecule, arguments, folder), limit_s)
        except (MachineError, MemoryError, OSError) as error:
            return Outcome(failure=f"{stage}: {error or 'out of memory'}", machine_fault=True)
        except (CalculationError, ArithmeticError, LookupError, RuntimeError, ValueError) as error:
            # To Fortran a full disk is one more reason to stop.
            if shutil.disk_usage(folder).free < FULL_DISK_BYTES:
                return Outcome(failure=f"{stage}: the scratch disk is full", machine_fault=True)
            kept = cache.failure_folder(stage, molecule)
            shutil.copytree(folder, kept, dirs_exist_ok=True)
            reason = " ".join(str(error).split())
            where = kept.relative_to(cache.folder)
            return Outcome(failure=f"{stage}: {reason} (files in the cache's {where})")


def _compute(stage: str, molecule: Molecule, arguments: list[Any], folder: Path) -> Outcome:
    """Runs in the fork, which it is free to move and redirect."""
    from tadflow.chemistry.structure import with_hydrogens

    os.chdir(folder)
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
