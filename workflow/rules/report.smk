rule report:
    input:
        rules.geometries.output,
        unpack(candidates()),
        table=rules.plqy_predictions.output.table,
        electronic_structure=rules.plqy_predictions.output.electronic_structure,
    output:
        of_candidates("results/report.html", "report"),
    params:
        **PREDICTION_PARAMS,
        details=SETTINGS.report_details,
        input_name=(SETTINGS.molecules or EXAMPLE_MOLECULES).name,
    script:
        "../scripts/report.py"
