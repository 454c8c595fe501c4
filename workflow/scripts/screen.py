from pathlib import Path

from tadflow.running import job
from tadflow.screening.screen import screen_file

with job.running(snakemake.config, snakemake.log[0]) as settings:
    source, target = Path(snakemake.input[0]), Path(snakemake.output[0])
    screen_file(source, target, settings.funnel.screen_model, snakemake.threads)
