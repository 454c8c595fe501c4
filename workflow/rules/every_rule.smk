# What all rules share: a log, the environment, default resources, and outputs that are never stale.
import shutil

from tadflow.chemistry import scratch
from tadflow.running import gpu, job
from tadflow.running.freshness import Freshness

# `--sdm conda` copies the environment's script, which finds the package through this variable.
os.environ.setdefault("TADFLOW_SOURCE", workflow.basedir)
FRESHNESS = Freshness(workflow, together=CANDIDATE_RULES)


for one_rule in workflow.rules:
    if one_rule.script:
        complete(one_rule)


onstart:
    with one_line_errors():
        scratch.sweep()
        shutil.rmtree(layout.CAUSES, ignore_errors=True)
        fits = any("gpu" in one.rule.resources for one in workflow.dag.needrun_jobs())
        if SETTINGS.gpu and fits and not workflow.deployment_settings.deployment_method:
            gpu.install_libraries()
        FRESHNESS.sources |= REQUESTS.sources
        housekeeping.clear(FRESHNESS.outdated(), FRESHNESS.sources)


onerror:
    if cause := job.first_cause():
        logger.error(f"tadflow: {cause}")
