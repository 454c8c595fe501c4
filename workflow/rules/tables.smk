rule plqy_predictions:
    input:
        rows=CANDIDATES.rows,
        receipts=CANDIDATES.receipts(SETTINGS, *stages.PREDICTION),
        correction=PROPERTY_MODEL / "model.npz",
    output:
        report(
            "results/plqy_predictions.csv",
            caption="../report/plqy_predictions.rst",
            category="Candidates",
            labels={"result": "PLQY predictions"},
        ),
    log:
        "logs/plqy_predictions.log",
    conda:
        ENVIRONMENT
    resources:
        **general_resources(),
    params:
        model=contents(PROPERTY_MODEL),
    script:
        "../scripts/table.py"


rule property_predictions:
    input:
        rows=CANDIDATES.rows,
        receipts=CANDIDATES.receipts(SETTINGS, "conformer", "excited"),
        correction=PROPERTY_MODEL / "model.npz",
    output:
        report(
            "results/property_predictions.csv",
            caption="../report/property_predictions.rst",
            category="Candidates",
            labels={"result": "property predictions"},
        ),
    log:
        "logs/property_predictions.log",
    conda:
        ENVIRONMENT
    resources:
        **general_resources(),
    params:
        model=contents(PROPERTY_MODEL),
    script:
        "../scripts/table.py"


rule electronic_structure:
    input:
        rows=CANDIDATES.rows,
        receipts=CANDIDATES.receipts(SETTINGS, *stages.CHEMISTRY, "tensors"),
    output:
        report(
            "results/electronic_structure.csv",
            caption="../report/electronic_structure.rst",
            category="Candidates",
            labels={"result": "electronic structure"},
        ),
    log:
        "logs/electronic_structure.log",
    conda:
        ENVIRONMENT
    resources:
        **general_resources(),
    script:
        "../scripts/table.py"


rule geometries:
    input:
        rows=CANDIDATES.rows,
        receipts=CANDIDATES.receipts(SETTINGS, "conformer"),
    output:
        report(
            "results/geometries.sdf",
            caption="../report/geometries.rst",
            category="Candidates",
            labels={"result": "geometries"},
        ),
    log:
        "logs/geometries.log",
    conda:
        ENVIRONMENT
    resources:
        **general_resources(),
    script:
        "../scripts/geometries.py"
