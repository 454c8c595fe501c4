# One rule for each per-molecule stage, named after it: conformer, vibrations, orbitals, excited,
# tensors, plqy and the opt-in b3lyp.
# `tadflow.running.stages` says what each needs and costs.
for stage in stages.STAGES:

    rule:
        name:
            stage
        input:
            batch=str(plan.batch_file("{batch}")),
            upstream=[RECEIPT[name] for name in stages.STAGES[stage].upstream],
        output:
            RECEIPT[stage],
        log:
            f"logs/{stage}/{{batch}}.log",
        benchmark:
            f"logs/{stage}/{{batch}}.benchmark.tsv"
        retries: RETRIES
        conda:
            ENVIRONMENT
        threads: stage_threads(stage)
        resources:
            **stage_resources(stage),
        script:
            "../scripts/stage.py"
