from pathlib import Path

from tadflow.learning import quantum_training
from tadflow.running import job, training
from tadflow.running.stages import chemistry_settings

with job.running(snakemake) as settings:
    bundle = quantum_training.train(
        training.of_job(snakemake, settings, keep_all=True),
        training.read_folds(snakemake.input.folds),
        {"chemistry": chemistry_settings(settings)},
    )
    bundle.save(Path(snakemake.output.model).parent)
