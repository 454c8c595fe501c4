from snakemake.utils import min_version

min_version("9.27")


configfile: f"{workflow.basedir}/config/config.yaml"


report: "workflow/report/workflow.rst"


include: "workflow/rules/common.smk"
include: "workflow/rules/stages.smk"
include: "workflow/rules/tables.smk"
include: "workflow/rules/excited_states.smk"
include: "workflow/rules/training.smk"
include: "workflow/rules/esin.smk"
include: "workflow/rules/properties.smk"
include: "workflow/rules/published_mlp.smk"
include: "workflow/rules/funnel.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/every_rule.smk"


rule all:
    default_target: True
    input:
        rules.plqy_predictions.output,
        rules.excited_states.output,
        rules.geometries.output,
