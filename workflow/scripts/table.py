from tadflow.inputs.tables import write_table
from tadflow.report import tables
from tadflow.running import job
from tadflow.running.results import Results

with job.running(snakemake.config, snakemake.log[0]) as settings:
    results = Results(snakemake.input.rows, snakemake.input.receipts)
    write_table(getattr(tables, snakemake.rule)(results, settings), snakemake.output[0])
