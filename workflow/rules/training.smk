TRAINING = SETTINGS.training
TRAINS_ESIN = TRAINING.preset != "default"
TRAINING_PARAMS = {"training": TRAINING, "public_tables": SETTINGS.public_tables}


wildcard_constraints:
    fold="[0-9]+",


checkpoint training_set:
    """Fetch or read the measurements. For ESIN, put the stored chemistry into the cache."""
    output:
        measurements=f"{layout.WORK}/training/measurements.npz",
        molecules=f"{layout.WORK}/training/molecules.csv",
    localrule: True  # compute nodes often have no network
    params:
        **TRAINING_PARAMS,
    script:
        "../scripts/training_set.py"


rule training_labels:
    """The measurements, as they were read."""
    input:
        measurements=rules.training_set.output.measurements,
    output:
        "results/training/labels.csv",
    localrule: True
    script:
        "../scripts/training_labels.py"


rule cross_validate:
    input:
        unpack(training_input),
    output:
        f"{layout.WORK}/training/fold_{{fold}}.json",
    threads: 1  # the same seed gives the same model only with the same threads
    resources:
        **fitting_resources(memory_mb=8000),
    params:
        **TRAINING_PARAMS,
    script:
        "../scripts/cross_validate.py"


rule fit:
    input:
        unpack(training_input),
    output:
        f"{layout.WORK}/training/steps.npz",
    threads: 1
    resources:
        **fitting_resources(memory_mb=8000),
    params:
        **TRAINING_PARAMS,
    script:
        "../scripts/fit.py"


rule train:
    """The model of the measured targets, calibrated on its held-out errors."""
    input:
        unpack(training_input),
        steps=rules.fit.output[0],
        folds=expand(rules.cross_validate.output, fold=range(5 * TRAINING.repeats)),
        labels=rules.training_labels.output[0],
    output:
        "results/model/model.npz",
        "results/model/card.json",
        card=report(
            "results/model/model_card.md",
            caption="../report/model_card.rst",
            category="Model",
            labels={"result": "model card"},
        ),
        held_out="results/training/held_out.csv",
        left_out="results/training/left_out.csv",
    resources:
        **general_resources(memory_mb=4000),
    params:
        **TRAINING_PARAMS,
    script:
        "../scripts/train.py"
