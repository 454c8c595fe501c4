from pathlib import Path

from tadflow.learning import comparison
from tadflow.running import job, training

with job.running(snakemake) as settings:
    data = training.of_job(snakemake, settings).data
    seed, sizes = snakemake.params.seed, snakemake.params.sizes
    table = comparison.held_out(snakemake.wildcards.method, data, seed, sizes)
    training.write_fold(table, Path(snakemake.output[0]))
