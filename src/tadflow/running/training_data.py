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


def property_table(results: Results, screen_held_out: pd.DataFrame) -> pd.DataFrame:
    """Labels and excited-state descriptors, beside each held-out prediction of the screen."""
    labels = results.rows[list(TARGETS)].replace("", "nan").astype(float)
    descriptors = results.values.rename(columns={"da_angle_deg": "calculated_da_angle_deg"})
    parts = [results.rows["smiles"], results.checked["atom_count"], labels, descriptors]
    screened = screen_held_out.drop_duplicates(["smiles", "split", "fold"]).add_prefix("screen_")
    good = pd.concat(parts, axis=1)[results.ok]
    return good.merge(screened, left_on="smiles", right_on="screen_smiles")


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
