"""Training a screening model, with the held-out errors that say how far to trust it."""

import logging
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from rdkit import Chem
from sklearn.metrics import r2_score

from tadflow.errors import TadflowError
from tadflow.inputs.structures import parse
from tadflow.screening import TARGETS, splits
from tadflow.screening.features import Features, featurise
from tadflow.screening.graphs import Floats, to_graph
from tadflow.screening.model import Model

LEAST_MOLECULES = 20

logger = logging.getLogger(__name__)


def train(
    labels: pd.DataFrame,
    folder: Path,
    folds: int = 10,
    block_folds: int = 5,
    seed: int = 0,
    steps: int | None = None,
) -> dict[str, Any]:
    """Fit to all of `read_labels`' table, write the model, and return its card of metrics.

    Every fold costs one more fit; 0 skips that kind of validation. `steps` overrides the number
    of optimiser steps, which otherwise follows the number of labels.
    """
    mols = [parse(smiles) for smiles in labels["smiles"]]
    structures = [Chem.MolToSmiles(mol) for mol in mols]
    if (distinct := len(set(structures))) < (needed := max(LEAST_MOLECULES, folds)):
        raise TadflowError(f"{distinct} labelled molecules are too few: training needs {needed}")
    features = featurise([to_graph(mol) for mol in mols])
    values = labels.reindex(columns=TARGETS).to_numpy(dtype=float, copy=True)
    values[features.link_count == 0, 2] = np.nan

    card: dict[str, Any] = {"molecules": len(labels), "seed": seed}
    if folds:
        plan = splits.shuffled(structures, folds, seed)
        card["shuffled"] = _validate(features, values, plan, seed, steps)
    if block_folds:
        plan = splits.by_block(mols, block_folds, seed)
        card["blocks_held_out"] = _validate(features, values, plan, seed, steps)
    Model.fit(features, values, seed, steps).save(folder, card)
    return card


def errors(truth: Floats, predicted: Floats, median: Floats) -> dict[str, float] | None:
    """The errors beside those of always answering the training median; None without labels."""
    known = ~np.isnan(truth + predicted)
    if known.sum() < 2:
        return None
    error = (predicted - truth)[known]
    scores = {
        "mae": np.abs(error).mean(),
        "mae_standard_error": np.abs(error).std() / np.sqrt(known.sum()),
        "rmse": np.sqrt(np.mean(error**2)),
        "r2": r2_score(truth[known], predicted[known]),
        "median_mae": np.abs(median - truth)[known].mean(),
    }
    return {"count": int(known.sum())} | {name: round(float(v), 4) for name, v in scores.items()}


def _validate(
    features: Features, values: Floats, plan: Iterable[splits.Split], seed: int, steps: int | None
) -> dict[str, Any] | None:
    truths, predictions, medians = [], [], []
    for fold, (known, tested) in enumerate(plan, start=1):
        logger.info("fold %d: training on %d, testing on %d", fold, len(known), len(tested))
        model = Model.fit(features.take(known), values[known], seed, steps)
        truths.append(values[tested])
        predictions.append(model.predict(features.take(tested)))
        medians.append(np.tile(pd.DataFrame(values[known]).median(), (len(tested), 1)))
    if not truths:
        return None
    truth, predicted, median = np.vstack(truths), pd.concat(predictions), np.vstack(medians)
    inside = predicted["in_domain"].to_numpy()
    report = {"folds": len(truths), "share_in_domain": round(float(inside.mean()), 4)}
    subsets = {"all": slice(None), "in_domain": inside, "out_of_domain": ~inside}
    return report | {
        name: {
            target: errors(truth[rows, at], predicted[target].to_numpy()[rows], median[rows, at])
            for at, target in enumerate(TARGETS)
        }
        for name, rows in subsets.items()
    }
