"""What the main Snakemake process does before any job runs."""

import shutil
from collections.abc import Iterable
from pathlib import Path

from tadflow.chemistry import scratch
from tadflow.config import Settings
from tadflow.running.plan import CANDIDATE_RESULTS, batch_file, retry_marker


def reopen_batches(settings: Settings) -> None:
    """Make batches look new, so that their jobs run again and compute what the cache lacks.

    Batches that met a fault of the machine always are; all are if failures are to be retried.
    """
    if settings.retry_failed:
        shutil.rmtree(settings.cache / "failures", ignore_errors=True)
    for batch in Path().glob(str(batch_file("*"))):
        if settings.retry_failed or retry_marker(batch).exists():
            with batch.open("a") as file:
                file.write("\n")  # a new date is not enough: Snakemake also compares checksums
            retry_marker(batch).unlink(missing_ok=True)


def start_run(outputs: Iterable[str]) -> None:
    """Remove the tables to be remade now: if the run fails, an old one must not pass for new."""
    scratch.sweep()
    for path in map(Path, outputs):
        if path.name in (*CANDIDATE_RESULTS, "ranked.csv", "b3lyp_labels.csv"):
            path.unlink(missing_ok=True)
