"""What ESIN's attention weights say, and whether other seeds say the same."""

from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from rdkit import Chem
from scipy import stats

from tadflow.chemistry.records import ORBITAL_NAMES
from tadflow.errors import TadflowError
from tadflow.features.graphs import Floats
from tadflow.learning.bundle import Bundle
from tadflow.learning.dataset import Dataset
from tadflow.learning.estimators.esin import ATTENTION, Esin, once_for_each_molecule
from tadflow.learning.estimators.opinion import Opinion
from tadflow.learning.model import SHIPPED_QUANTUM

PLQY = "plqy_percent"
FEWEST_IN_SERIES = 3


def examine(
    model: Path | None, data: Dataset, core_smarts: str
) -> tuple[pd.DataFrame, dict[str, Any]]:
    """Each emitter's weights beside its measured PLQY, and the paper's two findings tested on them.

    The weights are those of the model's ESIN or, if it has none, of the shipped one.
    """
    esin = esin_of(model)
    if PLQY not in data.targets:
        raise TadflowError("attention is compared with PLQY, and no training label is one")
    data = once_for_each_molecule(data.labelled([PLQY]))
    measured, in_series = data.values[PLQY], _in_series(data, core_smarts)
    by_seed = esin.by_member(data.samples)["attention"]  # seed, emitter, orbital
    table = pd.DataFrame(by_seed.mean(axis=0), columns=list(ATTENTION))
    table.insert(0, "smiles", data.origins["structure"])
    table = table.assign(
        attention_variance=by_seed.mean(axis=0).var(axis=1),
        measured_plqy_percent=measured,
        in_series=in_series,
    )

    def findings(weights: Floats) -> dict[str, Any]:
        variances = weights.var(axis=1)
        return {
            "mean_weights": dict(zip(ORBITAL_NAMES, weights.mean(axis=0).tolist(), strict=True)),
            "homo_minus_1_least_share": np.mean(weights.argmin(axis=1) == 0),
            "variance_plqy_spearman": stats.spearmanr(variances, measured).statistic,
            "series_pearson": stats.pearsonr(variances[in_series], measured[in_series]).statistic,
        }

    # Centred for each orbital: do seeds agree on which molecules need it?
    departures = (by_seed - by_seed.mean(axis=1, keepdims=True)).reshape(len(by_seed), -1)
    agreement = [np.corrcoef(one, other)[0, 1] for one, other in combinations(departures, 2)]
    return table, {
        "ensemble": findings(by_seed.mean(axis=0)),
        "seeds": [findings(weights) for weights in by_seed],
        "seed_correlation": np.mean(agreement) if agreement else None,
    }


def esin_of(model: Path | None = None) -> Esin:
    bundles = map(Bundle.load, filter(None, [SHIPPED_QUANTUM, model]))
    steps = (step for one in bundles for step in one.steps)
    estimators = (step.estimator if isinstance(step, Opinion) else step for step in steps)
    return [one for one in estimators if isinstance(one, Esin)][-1]


def _in_series(data: Dataset, core_smarts: str) -> np.ndarray:
    if (core := Chem.MolFromSmarts(core_smarts)) is None:
        raise TadflowError(f"series_core_smarts {core_smarts!r} is not a valid SMARTS pattern")
    mols = data.samples.molecules.mols
    members = np.array([mols[place].HasSubstructMatch(core) for place in data.samples.index])
    if members.sum() < FEWEST_IN_SERIES:
        raise TadflowError(
            f"{members.sum()} training emitters contain {core_smarts}: "
            f"a line needs {FEWEST_IN_SERIES}, so change series_core_smarts"
        )
    return members
