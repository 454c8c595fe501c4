from pathlib import Path

from tadflow.report.geometries import write_sdf
from tadflow.running import job
from tadflow.running.results import Results

with job.running(snakemake.config, snakemake.log[0]) as settings:
    results = Results(snakemake.input.rows, snakemake.input.receipts)
    write_sdf(results, settings, Path(snakemake.output[0]))
