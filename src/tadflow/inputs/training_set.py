"""The measurements to train on: the public ones, a lab's own, or both."""

from pathlib import Path

import pandas as pd

from tadflow.config import TrainingSettings
from tadflow.errors import TadflowError
from tadflow.inputs import deep4chem
from tadflow.inputs.labels import read_plqy_labels

FEWEST_EMITTERS, MOST_EMITTERS = 20, 3000
FEWEST_GROUPS = 5  # one for each fold


def assemble(settings: TrainingSettings, downloads: Path) -> pd.DataFrame:
    """A row for each measurement: structure, plqy_percent, medium and group."""
    parts = []
    if settings.labels:
        parts.append(read_plqy_labels(settings.labels))
    if settings.public_data:
        parts.append(deep4chem.read_labels(deep4chem.fetch(settings.deep4chem_folder, downloads)))
    if not parts:
        raise TadflowError("nothing to train on: set training.labels or training.public_data")
    labels = pd.concat(parts, ignore_index=True)
    check_size(labels["structure"].nunique(), FEWEST_GROUPS)
    return labels


def check_size(emitters: int, groups: int) -> None:
    if emitters < FEWEST_EMITTERS:
        raise TadflowError(
            f"too few rows: {emitters} distinct emitters, where training needs {FEWEST_EMITTERS}; "
            "measure more, or add them to the public data"
        )
    if emitters > MOST_EMITTERS:
        raise TadflowError(f"{emitters} distinct emitters are over the limit of {MOST_EMITTERS}")
    if groups < FEWEST_GROUPS:
        raise TadflowError(
            f"too few groups: {groups} that share no emitter, where cross-validation needs "
            f"{FEWEST_GROUPS}; use finer groups, or remove the grouping column"
        )
