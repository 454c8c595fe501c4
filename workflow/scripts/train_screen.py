from pathlib import Path

from tadflow.running import job
from tadflow.screening.labels import read_labels
from tadflow.screening.training import train

with job.running(snakemake.config, snakemake.log[0]):
    train(read_labels(Path(snakemake.input[0])), Path(snakemake.output[0]), snakemake.params.folds)
