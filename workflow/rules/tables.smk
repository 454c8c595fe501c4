rule plqy_predictions:
    """Both tables read every stage of every molecule, so they share a job."""
    input:
        unpack(candidates()),
    output:
        table=of_candidates("results/plqy_predictions.csv", "predictions"),
        electronic_structure=of_candidates(
            "results/electronic_structure.csv", "electronic structure"
        ),
    priority: 1  # the longest of the tables
    threads: table_threads
    params:
        **PREDICTION_PARAMS,
    script:
        "../scripts/table.py"


rule property_predictions:
    input:
        unpack(candidates("conformer", "excited")),
    output:
        of_candidates("results/property_predictions.csv", "estimates of B3LYP values"),
    threads: table_threads
    params:
        models=[SHIPPED, SETTINGS.properties.model],
    script:
        "../scripts/table.py"


rule geometries:
    input:
        unpack(candidates("conformer")),
    output:
        of_candidates("results/geometries.sdf", "geometries"),
    script:
        "../scripts/geometries.py"
