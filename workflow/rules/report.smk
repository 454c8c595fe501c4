rule report:
    input:
        rules.plqy_predictions.output,
        rules.electronic_structure.output,
        rules.geometries.output,
        rows=CANDIDATES.rows,
        receipts=CANDIDATES.receipts(SETTINGS, *stages.PREDICTION),
    output:
        report(
            "results/report.html",
            caption="../report/report.rst",
            category="Candidates",
            labels={"result": "report"},
        ),
    log:
        "logs/report.log",
    conda:
        ENVIRONMENT
    resources:
        **general_resources(),
    params:
        details=SETTINGS.report_details,
    script:
        "../scripts/report.py"
