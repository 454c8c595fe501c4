"""One stage for one batch: the work of a Snakemake job.

The job's output is a receipt, with each molecule's failure or its numbers for the tables.
"""

import json
import multiprocessing
import os
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor, as_completed
from importlib import import_module
from pathlib import Path
from typing import Any

from tadflow.chemistry import scratch
from tadflow.chemistry.isolation import die_with_parent
from tadflow.config import Settings
from tadflow.errors import MachineError
from tadflow.paths import write_text
from tadflow.running.cache import Cache, Outcome
from tadflow.running.calculation import resolve
from tadflow.running.plan import Molecule, read_batch, retry_marker
from tadflow.running.stages import STAGES, model_file

Receipt = dict[str, dict[str, Any]]  # by `Molecule.key`
Outcomes = Iterator[tuple[Molecule, Outcome]]


def run(
    stage: str,
    batch: Path,
    upstream: list[str],
    settings: Settings,
    output: Path,
    threads: int,
    last_attempt: bool,
) -> None:
    """A fault of the machine fails the job, so that it is retried with more, until the last try."""
    scratch.sweep()
    receipt = {key: line for key, line in read_receipts(upstream).items() if line["failure"]}
    molecules = [molecule for molecule in read_batch(batch) if molecule.key not in receipt]
    faults = []
    for molecule, outcome, fresh in _outcomes(Cache(settings), stage, molecules, threads):
        values = outcome.record.summary() if outcome.record else {}
        receipt[molecule.key] = {
            "failure": outcome.failure,
            "notes": outcome.notes,
            "values": values | {f"{stage}_seconds": round(outcome.seconds, 2)},
        }
        source = "computed" if fresh else "cached"
        print(source, molecule.structure, outcome.failure or "ok", sep="\t", flush=True)
        faults += [outcome.failure] * outcome.machine_fault
    if faults and not last_attempt and not all("time limit" in fault for fault in faults):
        raise MachineError(faults[0])
    if faults:
        write_text(retry_marker(batch), "")
    write_text(output, json.dumps(receipt))


def read_receipts(paths: list[str]) -> Receipt:
    """The stages' lines merged by molecule; the first failure stands."""
    merged: Receipt = {}
    for path in paths:
        for key, line in json.loads(Path(path).read_text()).items():
            known = merged.setdefault(key, {"failure": "", "notes": [], "values": {}})
            known["failure"] = known["failure"] or line["failure"]
            known["notes"] = list(dict.fromkeys(known["notes"] + line["notes"]))
            known["values"] |= line["values"]
    return merged


def _outcomes(
    cache: Cache, stage: str, molecules: list[Molecule], threads: int
) -> Iterator[tuple[Molecule, Outcome, bool]]:
    missing = []
    for molecule in molecules:
        if cached := cache.load(stage, molecule):
            yield molecule, cached, False
        else:
            missing.append(molecule)
    if missing:
        compute = _predict if stage == "plqy" else _calculate
        for molecule, outcome in compute(cache, stage, missing, threads):
            yield molecule, outcome, True


def _calculate(cache: Cache, stage: str, molecules: list[Molecule], threads: int) -> Outcomes:
    """A molecule on each core, since these programs only get slower with threads."""
    from threadpoolctl import threadpool_limits

    os.environ.update(OMP_NUM_THREADS="1", MKL_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    import_module(f"tadflow.{STAGES[stage].module}")  # once, for all forks
    threadpool_limits(1)
    workers = min(threads, len(molecules))
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("fork"), die_with_parent)
    try:
        futures = {
            pool.submit(resolve, cache, stage, molecule, threads // workers): molecule
            for molecule in molecules
        }
        for future in as_completed(futures):
            yield futures[future], future.result()
    finally:
        pool.shutdown(cancel_futures=True)


def _predict(cache: Cache, stage: str, molecules: list[Molecule], threads: int) -> Outcomes:
    """The model takes a whole batch at once."""
    ready = {}
    for molecule in molecules:
        upstream = [resolve(cache, name, molecule) for name in STAGES[stage].upstream]
        if failed := next((outcome for outcome in upstream if outcome.failure), None):
            yield molecule, failed
        else:
            ready[molecule] = (molecule.structure, *(outcome.record for outcome in upstream))
    if not ready:
        return
    # Only now: a process that has loaded TensorFlow cannot fork safely.
    from tadflow.features.dataset import Features
    from tadflow.models.plqy import PlqyModel

    model = PlqyModel.load(model_file(cache.settings))
    predictions = model.predict(Features.of(list(ready.values())))
    for molecule, prediction in zip(ready, predictions, strict=True):
        outcome = Outcome(prediction)
        cache.store(stage, molecule, outcome)
        yield molecule, outcome
