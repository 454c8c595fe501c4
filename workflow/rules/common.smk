import os
from pathlib import Path

from tadflow import config as configuration
from tadflow.api import all_cores
from tadflow.errors import one_line_errors
from tadflow.paths import EXAMPLE_MOLECULES, SHIPPED, WORKFLOW
from tadflow.running import housekeeping, layout, stages, tasks
from tadflow.running.requests import Requests

# `snakemake report` as typed. A cluster's profile sets `jobs`, and is left alone.
if workflow.resource_settings.cores is None and workflow.resource_settings.nodes is None:
    workflow.resource_settings.cores = all_cores()
    workflow.global_resources["_cores"] = all_cores()

with one_line_errors():
    SETTINGS = configuration.validated(config)
    REQUESTS = Requests(SETTINGS, workflow.is_main_process)
    if workflow.is_main_process and not workflow.output_settings.dryrun:
        housekeeping.reopen_batches(SETTINGS)

LONGEST_MINUTES = round(60 * SETTINGS.jobs.longest_hours)
MODELS = [SHIPPED, SETTINGS.properties.model, SETTINGS.model]
PREDICTION_PARAMS = {
    "models": MODELS,
    "want": SETTINGS.want,
    "public_tables": SETTINGS.public_tables,
    "qc_outputs": SETTINGS.properties.qc_outputs,
}
# The rules that describe the candidates. A run removes what they made from other settings.
CANDIDATE_RULES = {"plqy_predictions", "property_predictions"}
CANDIDATE_RULES |= {"excited_states", "geometries", "report"}
PREDICTING_TARGETS = {"all", "report", "plqy_predictions", "electronic_structure"}


def candidates(*names):
    """The input of a rule that needs these stages of the candidates; by default, a prediction's."""

    @one_line_errors()
    def inputs(wildcards):
        targets = {Path(target).stem for target in workflow.dag_settings.targets} or {"all"}
        predicting = workflow.is_main_process and bool(targets & PREDICTING_TARGETS)
        return REQUESTS.candidates(names, whole=predicting)

    return inputs


def planned(checkpoint, *names):
    """The same, for the molecules that a checkpoint lists."""

    @one_line_errors()
    def inputs(wildcards):
        molecules = getattr(checkpoints, checkpoint).get().output.molecules
        return REQUESTS.inputs(Path(molecules), names)

    return inputs


def general_resources(memory_mb=2000, minutes=60):
    """Each retry asks for more. Tables take about 15 times their files' size in memory."""
    return {
        "mem_mb": lambda wildcards, input, attempt: attempt * int(memory_mb + 15 * input.size_mb),
        "runtime": lambda wildcards, attempt: min(attempt * minutes, LONGEST_MINUTES),
    }


def fitting_resources(memory_mb=4000, minutes=120):
    """For a rule that fits a network."""
    return general_resources(memory_mb, minutes) | ({"gpu": 1} if SETTINGS.gpu else {})


def table_threads(wildcards, input):
    """A core for about each thousand molecules, which is 16 batches."""
    return min(8, 1 + len(input) // 16)


def of_candidates(path, result):
    """An output, with its place in Snakemake's own report."""
    caption = f"../report/{Path(path).stem}.rst"
    return report(path, caption=caption, category="Candidates", labels={"result": result})


def task_threads(task):
    cores = workflow.resource_settings.cores or 1
    return lambda wildcards: task.threads(
        wildcards.batch, cores / REQUESTS.plan_sizes.get(wildcards.batch, 1)
    )


def task_resources(task):
    return {
        "mem_mb": lambda wildcards, threads, attempt: min(attempt, RETRIES)
        * task.memory_mb(wildcards.batch, threads),
        "runtime": lambda wildcards, threads, attempt: min(
            attempt * task.minutes(wildcards.batch, threads), LONGEST_MINUTES
        ),
        "tries_left": lambda wildcards, attempt: RETRIES + 1 - attempt,
    }


def training_input(wildcards):
    chemistry = planned("training_set", "tensors")(wildcards) if TRAINS_ESIN else {}
    return chemistry | {"measurements": rules.training_set.output.measurements}


def published_target(wildcards):
    return PUBLISHED_TARGETS[wildcards.quantity]


def complete(each):
    """Give a rule what every_rule.smk says that all have."""
    wildcards = ".".join(f"{{{name}}}" for name in sorted(each.wildcard_names))
    if not each.log:
        each.log_modifier = each.output_modifier
        each.set_log(f"logs/{each.name}/{wildcards}.log" if wildcards else f"logs/{each.name}.log")
    environment = "gpu" if SETTINGS.gpu and "gpu" in each.resources else "tadflow"
    each.conda_env = f"{workflow.basedir}/envs/{environment}.yaml"
    if not each.ruleinfo.resources:
        each.resources.update(general_resources())
        each.resources.update(workflow.resource_settings.overwrite_resources.get(each.name, {}))
    if each.name not in tasks.TASKS:  # all that a batch depends on is in its output's path
        each.input_modifier = each.output_modifier
        FRESHNESS.add_stamp(each)
