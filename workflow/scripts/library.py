from pathlib import Path

from tadflow.inputs.tables import write_table
from tadflow.running import job
from tadflow.screening.enumeration import enumerate_library

with job.running(snakemake.config, snakemake.log[0]):
    write_table(enumerate_library(*map(Path, snakemake.input)), snakemake.output[0])
