"""Cores, memory and time to ask for, from the molecules of a batch."""

import math
from functools import cache

from tadflow.config import Settings
from tadflow.running.plan import batch_file, read_batch
from tadflow.running.stages import expected_seconds, time_limit_s

CREST_THREADS = 8
ROUNDS = 4  # of jobs on each core, so that the last ones end together
START_MINUTES = 5
SLOW_NODE_FACTOR = 3


def threads(stage: str, settings: Settings, batch: str, cores_per_batch: float) -> int:
    """Few batches share all cores in turn. Many get one each, as a job's end leaves cores idle."""
    if stage == "plqy":
        return 1
    crest = stage == "conformer" and settings.conformer.method == "crest"
    usable = len(_atom_counts(batch)) * (CREST_THREADS if crest else 1)
    return min(usable, math.ceil(ROUNDS * cores_per_batch))


def memory_mb(stage: str, batch: str, threads: int) -> int:
    counts = _atom_counts(batch)
    if stage == "plqy":
        return 2000 + len(counts)
    if stage == "b3lyp":
        return threads * 6000
    return 500 + threads * math.ceil(200 + 150 * (max(counts) / 100) ** 2)


def minutes(stage: str, settings: Settings, batch: str, threads: int) -> int:
    """Leaves room for one molecule to hang until its time limit."""
    counts = _atom_counts(batch)
    work_s = sum(expected_seconds(stage, settings, count) for count in counts)
    seconds = SLOW_NODE_FACTOR * work_s / threads + time_limit_s(stage, settings, max(counts))
    return START_MINUTES + math.ceil(seconds / 60)


@cache
def _atom_counts(batch: str) -> list[int]:
    return [molecule.atom_count for molecule in read_batch(batch_file(batch))]
