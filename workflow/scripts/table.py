from pathlib import Path

from tadflow.running import job

with job.running(snakemake) as settings:
    from tadflow.inputs.tables import write_table
    from tadflow.running import tables
    from tadflow.running.results import Results

    results = Results.of(snakemake, settings)
    for path in map(Path, snakemake.output):
        write_table(getattr(tables, path.stem)(results, settings, snakemake.threads), path)
