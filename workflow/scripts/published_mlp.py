import json
from pathlib import Path

from tadflow.paths import write_text
from tadflow.report import plots
from tadflow.running import job
from tadflow.screening.labels import read_labels

with job.running(snakemake.config, snakemake.log[0]):
    from tadflow.models import published_mlp  # here, so that TensorFlow's noise goes to the log

    target = snakemake.wildcards.target
    labels = read_labels(Path(snakemake.input[0])).dropna(subset=target)
    predicted, metrics = published_mlp.cross_validate(labels, target, **snakemake.params)
    published_mlp.PublishedMlp.fit(labels, target, snakemake.params.steps).save(
        Path(snakemake.output.model)
    )
    write_text(Path(snakemake.output.metrics), json.dumps(metrics, indent=1))
    plots.parity(labels[target], predicted, target).savefig(snakemake.output.plot, dpi=150)
