import pandas as pd

from tadflow.inputs.tables import write_table
from tadflow.report import plots, tables
from tadflow.report.ranking import best_first
from tadflow.running import job
from tadflow.running.results import Results

with job.running(snakemake.config, snakemake.log[0]) as settings:
    table = tables.plqy_predictions(
        Results(snakemake.input.rows, snakemake.input.receipts), settings
    )
    ranked = best_first(table)
    write_table(pd.concat([ranked, table.drop(ranked.index)]), snakemake.output.table)
    plots.funnel(pd.read_csv(snakemake.input.screened), ranked).savefig(
        snakemake.output.plot, dpi=150
    )
