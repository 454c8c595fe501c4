"""The result tables. Each has a row for each input row, and is named as its file."""

from typing import TYPE_CHECKING

import pandas as pd

from tadflow.chemistry.records import MODE_COUNT, ORBITAL_NAMES
from tadflow.config import Settings
from tadflow.inputs.tables import with_user_columns
from tadflow.running.results import Results
from tadflow.running.stages import CHEMISTRY, chemistry_settings

if TYPE_CHECKING:
    from tadflow.learning.model import Model

LABELS = ["s1_ev", "t1_ev", "delta_est_ev", "oscillator_strength", "da_angle_deg"]
ORBITAL_MEASURES = [
    "ci_s1_ev",
    "ci_t1_ev",
    "exchange_integral_ev",
    "homo_lumo_overlap",
    "homo_lumo_separation_angstrom",
]


def plqy_predictions(results: Results, settings: Settings, cores: int = 1) -> pd.DataFrame:
    from tadflow import prediction
    from tadflow.design import brief
    from tadflow.learning.model import Model

    model = Model.load([settings.properties.model, settings.model], chemistry=True)
    checked = results.checked
    if departure := _departure(model, settings):
        checked = checked.assign(note=(checked["note"] + "; " + departure).str.removeprefix("; "))
    return prediction.table(
        results.rows,
        checked,
        model,
        brief.parse(settings.want),
        results.records,
        cores,
        settings.public_tables,
        settings.properties.qc_outputs,
    )


def property_predictions(results: Results, settings: Settings, cores: int = 1) -> pd.DataFrame:
    """The estimates of B3LYP values, which need no Hessian, beside what they were made from."""
    from tadflow import prediction
    from tadflow.design import brief
    from tadflow.learning.model import Model
    from tadflow.targets import of_kind

    model = Model.load([settings.properties.model])
    table = prediction.table(
        results.rows[["id", "smiles"]],
        results.checked,
        model,
        brief.parse(),
        results.records,
        cores,
    )
    estimates = table[[target.name for target in of_kind("calculated")]]
    measures = results.values.reindex(columns=ORBITAL_MEASURES).round(4)
    return with_user_columns(results.outcome.join([estimates, measures]), results.rows)


def electronic_structure(results: Results, settings: Settings, cores: int = 1) -> pd.DataFrame:
    orbitals = [f"{name}_ev" for name in ORBITAL_NAMES]
    ranks = range(1, MODE_COUNT + 1)
    decimals = {
        "gfn1_energy_hartree": 6,
        **dict.fromkeys(orbitals, 3),
        **{f"frequency_{rank}_cm1": 1 for rank in ranks},
        **{f"intensity_{rank}_km_mol": 0 for rank in ranks},
        **{f"{stage}_seconds": 2 for stage in (*CHEMISTRY, "tensors")},
    }
    numbers = results.values.reindex(columns=list(decimals)).round(decimals)
    # A PM7 HOMO lies 2 to 3 eV below the levels by which hosts are chosen.
    return results.outcome.join(numbers.rename(columns={name: f"pm7_{name}" for name in orbitals}))


def b3lyp_labels(results: Results, settings: Settings, cores: int = 1) -> pd.DataFrame:
    labels = results.values.reindex(columns=[f"b3lyp_{name}" for name in LABELS])
    return results.outcome.join(labels.set_axis(LABELS, axis=1).astype(float).round(4))


def _departure(model: Model, settings: Settings) -> str:
    used = chemistry_settings(settings)
    changes = dict.fromkeys(
        f"{stage}.{key} = {value}"
        for bundle in model.bundles
        for stage, trained in bundle.card.get("chemistry", {}).items()
        for key, value in trained.items()
        if used.get(stage, {}).get(key) != value
    )
    if not changes:
        return ""
    return f"settings differ from the model's, which was trained with {', '.join(changes)}"
