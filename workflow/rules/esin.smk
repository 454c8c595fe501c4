# ESIN examined on the emitters whose chemistry is stored, and on any of `training.labels`.
from typing import get_args

EVALUATED = SETTINGS.evaluated_methods or [
    "fingerprint_trees",
    "ensemble",
    f"esin-{TRAINING.variant}",
    f"esin-{TRAINING.variant}-without_vibrations",
    *(f"paper-{variant}" for variant in get_args(configuration.Variant)),
    *(f"paper-fc_attention-without_{part}" for part in get_args(configuration.Ablation)),
]


checkpoint esin_set:
    """Fetch or read the measurements, and put the stored chemistry into the cache."""
    output:
        measurements=f"{layout.WORK}/esin/measurements.npz",
        molecules=f"{layout.WORK}/esin/molecules.csv",
    localrule: True  # compute nodes often have no network
    params:
        **TRAINING_PARAMS,
    script:
        "../scripts/esin_set.py"


rule evaluate_method:
    """All of a method's folds are one job, since starting Keras costs more than a fit."""
    input:
        unpack(planned("esin_set", "tensors")),
        measurements=rules.esin_set.output.measurements,
    output:
        f"{layout.WORK}/esin/held_out/{{method}}.json",
    resources:
        **fitting_resources(),
    params:
        seed=TRAINING.seed,
        sizes=SETTINGS.evaluated_sizes,
    script:
        "../scripts/evaluate_method.py"


rule evaluation:
    """The default method beside the baselines, the paper's variants and its ablations."""
    input:
        held_out=expand(rules.evaluate_method.output, method=dict.fromkeys(EVALUATED)),
    output:
        table="results/evaluation.csv",
        text=report(
            "results/evaluation.md",
            caption="../report/evaluation.rst",
            category="Model",
            labels={"result": "evaluation"},
        ),
    script:
        "../scripts/evaluation.py"


rule attention:
    input:
        unpack(planned("esin_set", "tensors")),
        measurements=rules.esin_set.output.measurements,
    output:
        table="results/attention.csv",
        findings="results/attention.json",
        plot=report(
            "results/attention.png",
            caption="../report/attention.rst",
            category="Model",
            labels={"result": "attention"},
        ),
    params:
        core=SETTINGS.series_core_smarts,
        models=[SHIPPED, SETTINGS.model],
    script:
        "../scripts/attention.py"


rule train_quantum:
    """What `predict` lays on top of the screen: opinions from the excited states and from ESIN."""
    input:
        unpack(planned("esin_set")),
        measurements=rules.training_set.output.measurements,
        folds=expand(rules.cross_validate.output, fold=range(5)),
    output:
        model="results/quantum_model/model.npz",
        card="results/quantum_model/card.json",
    threads: 1
    resources:
        **fitting_resources(memory_mb=8000),
    params:
        **TRAINING_PARAMS,
    script:
        "../scripts/train_quantum.py"
