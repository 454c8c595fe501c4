"""What is known of each candidate besides predictions: precedents, and the user's own DFT."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from tadflow.inputs.structures import check

if TYPE_CHECKING:
    from tadflow.learning.model import Model

IMPORTED_COLUMNS = {
    "s1_ev": "dft_s1_ev",
    "t1_ev": "dft_t1_ev",
    "delta_est_ev": "dft_delta_est_ev",
    "oscillator_strength": "dft_oscillator_strength",
    "da_angle_deg": "dft_da_angle_deg",
    "method": "dft_method",
    "id": "dft_file",
}


def columns(
    structures: Sequence[str],
    model: Model,
    public_tables: str | Path | None = None,
    qc_outputs: Path | None = None,
) -> pd.DataFrame:
    """A row for each SMILES, which is empty if rejected. Without any evidence, no columns."""
    table = pd.DataFrame(index=range(len(structures)))
    has_precedents = public_tables is not None or len(model.measurements) > 0
    if has_precedents or qc_outputs:
        structures = [smiles and check(smiles).smiles for smiles in structures]
    if has_precedents:
        table = table.join(_precedents(structures, model, public_tables))
    if qc_outputs:
        table = table.join(_imported(structures, Path(qc_outputs)))
    return table


def _precedents(
    structures: Sequence[str], model: Model, public_tables: str | Path | None
) -> pd.DataFrame:
    from tadflow.design import precedents

    found = precedents.find(structures, model, public_tables)
    found["words"] = [
        f"{one.name or one.smiles} ({one.similarity:.2f} alike; {one.measured}; {one.medium}; "
        + ("yours" if one.source == precedents.OWN_SOURCE else one.doi or one.source)
        + ")"
        for one in found.itertuples()
    ]
    by_row = found.groupby("row")
    return by_row.agg(precedent_similarity=("similarity", "max"), precedents=("words", " | ".join))


def _imported(structures: Sequence[str], folder: Path) -> pd.DataFrame:
    """Of several outputs for one molecule, the last by name that has a gap."""
    from tadflow.data.measurements import molecule_key
    from tadflow.data.sources.dft_outputs import read_folder

    outputs = read_folder(folder)
    outputs = outputs[outputs["status"] == "ok"]
    outputs = outputs.sort_values("delta_est_ev", key=pd.notna, kind="stable")
    # By connectivity, since coordinates fix stereochemistry that a SMILES may leave open.
    by_molecule = outputs.set_axis(outputs["smiles"].map(molecule_key))
    by_molecule = by_molecule[~by_molecule.index.duplicated(keep="last")]
    found = by_molecule.reindex([smiles and molecule_key(smiles) for smiles in structures])
    return found.filter(IMPORTED_COLUMNS).rename(columns=IMPORTED_COLUMNS).reset_index(drop=True)
