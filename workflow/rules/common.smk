import os
import sys
from pathlib import Path

from tadflow import config as configuration
from tadflow.errors import TadflowError
from tadflow.paths import EXAMPLE_MOLECULES, WORKFLOW
from tadflow.running import housekeeping, plan, sizing, stages

# `--sdm conda` copies the environment file, so the file finds the package through this variable.
os.environ.setdefault("TADFLOW_SOURCE", workflow.basedir)
ENVIRONMENT = f"{workflow.basedir}/envs/tadflow.yaml"
RETRIES = 2
PLAN_SIZES = {}  # for each batch, how many its plan has


def planned_batches(molecules, **options):
    batches = plan.plan_for(molecules, SETTINGS, **options)
    PLAN_SIZES.update(dict.fromkeys(batches.batches, len(batches.batches)))
    return batches


try:
    SETTINGS = configuration.validated(config)
    RECEIPT = {stage: plan.receipt(stage, SETTINGS) for stage in stages.STAGES}
    CANDIDATES = planned_batches(SETTINGS.molecules or EXAMPLE_MOLECULES)
except TadflowError as error:
    sys.exit(f"tadflow: {error}")

PROPERTY_MODEL = stages.property_model_folder(SETTINGS)

if workflow.is_main_process and not workflow.output_settings.dryrun:
    housekeeping.reopen_batches(SETTINGS)


onstart:
    housekeeping.start_run(path for job in workflow.dag.needrun_jobs() for path in job.output)


wildcard_constraints:
    batch="[0-9a-f]+",


def stage_threads(stage):
    cores = workflow.resource_settings.cores or 1
    return lambda wildcards: sizing.threads(
        stage, SETTINGS, wildcards.batch, cores / PLAN_SIZES.get(wildcards.batch, 1)
    )


def stage_resources(stage):
    """Each retry asks for more memory and time."""
    return {
        "mem_mb": lambda wildcards, threads, attempt: attempt
        * sizing.memory_mb(stage, wildcards.batch, threads),
        "runtime": lambda wildcards, threads, attempt: attempt
        * sizing.minutes(stage, SETTINGS, wildcards.batch, threads),
        "tries_left": lambda wildcards, attempt: RETRIES + 1 - attempt,
    }


def general_resources(memory_mb=2000, minutes=60):
    return {
        "mem_mb": lambda wildcards, input, attempt: attempt * int(memory_mb + 15 * input.size_mb),
        "runtime": lambda wildcards, attempt: attempt * minutes,
    }


def planned(checkpoint, *names):
    """The input of a rule that needs these stages of the molecules that a checkpoint lists."""

    def inputs(wildcards):
        molecules = Path(getattr(checkpoints, checkpoint).get().output.molecules)
        planned = planned_batches(molecules)
        return {"rows": str(planned.rows), "receipts": planned.receipts(SETTINGS, *names)}

    return inputs


def held_out(methods):
    pattern = f"{plan.WORK}/training/{{method}}.{{split}}.npz"
    return expand(pattern, method=dict.fromkeys(methods), split=["by_paper", "random"])


def contents(*sources):
    """A parameter that changes with these files or folders. Dates would miss a restored file."""

    def digests(wildcards):
        found = [path for one in sources if one for path in (one, *sorted(one.rglob("*")))]
        return stages.digest([(str(p), stages.file_digest(p)) for p in found if p.is_file()])

    return digests


def b3lyp_inputs(wildcards):
    """Planned apart, since a molecule takes hours here."""
    batches = planned_batches(SETTINGS.molecules or EXAMPLE_MOLECULES, stages=("b3lyp",))
    return {"rows": str(batches.rows), "receipts": batches.receipts(SETTINGS, "conformer", "b3lyp")}
