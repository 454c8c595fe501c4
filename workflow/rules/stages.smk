# One rule for each per-molecule stage, named after it: conformer, vibrations, orbitals, excited,
# tensors and plqy. `tadflow.running.stages` says what each needs and costs.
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
        threads: stage_threads(stage)
        resources:
            **stage_resources(stage),
        retries: RETRIES
        conda:
            ENVIRONMENT
        script:
            "../scripts/stage.py"
