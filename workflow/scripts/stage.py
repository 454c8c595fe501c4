from pathlib import Path

from tadflow.running import batch, job

with job.running(snakemake.config, snakemake.log[0]) as settings:
    batch.run(
        stage=snakemake.rule,
        batch=Path(snakemake.input.batch),
        upstream=snakemake.input.upstream,
        settings=settings,
        output=Path(snakemake.output[0]),
        threads=snakemake.threads,
        last_attempt=snakemake.resources.tries_left <= 0,
    )
