"""Join measurements to the features of their molecules."""

import logging

import pandas as pd

from tadflow.config import Settings
from tadflow.features.dataset import Dataset, Features
from tadflow.inputs.training_set import check_size
from tadflow.running.cache import Cache
from tadflow.running.calculation import resolve
from tadflow.running.results import Results
from tadflow.screening import TARGETS

logger = logging.getLogger(__name__)


def property_table(results: Results) -> pd.DataFrame:
    """The labels of the good rows, beside their excited-state descriptors."""
    labels = results.rows[list(TARGETS)].replace("", "nan").astype(float)
    descriptors = results.values.rename(columns={"da_angle_deg": "computed_angle_deg"})
    return pd.concat([results.rows["smiles"], labels, descriptors], axis=1)[results.ok]


def build(results: Results, settings: Settings) -> tuple[Dataset, pd.DataFrame]:
    """The data set, and the rows left out of it with their reasons."""
    cache = Cache(settings)
    molecules = sorted(set(results.good_molecules().values()), key=lambda one: one.structure)
    check_size(len(molecules), len(molecules))
    features = Features.of(
        [
            (
                one.structure,
                *(resolve(cache, stage, one).record for stage in ("tensors", "excited")),
            )
            for one in molecules
        ]
    )
    labels = results.rows.assign(structure=results.checked["structure"])
    data = Dataset.of(features, labels.astype({"plqy_percent": float}))
    check_size(len(data), len(set(data.groups)))
    left_out = results.outcome.query("status != 'ok'").drop_duplicates("smiles")
    logger.info("%d emitters featurised, %d left out", len(data), len(left_out))
    return data, left_out[["smiles", "message"]]
