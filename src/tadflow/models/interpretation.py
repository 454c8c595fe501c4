"""What ESIN's attention weights say, and whether they say it twice."""

from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from rdkit import Chem
from scipy import stats

from tadflow.chemistry.records import ORBITAL_NAMES
from tadflow.errors import TadflowError
from tadflow.features.dataset import Dataset
from tadflow.models.ensemble import Ensemble
from tadflow.models.records import ATTENTION


def attention_table(esin: Ensemble, data: Dataset) -> pd.DataFrame:
    """Each emitter's four weights and their variance, beside its measured PLQY."""
    weights = _weights(esin, data).mean(axis=0)
    table = pd.DataFrame(np.column_stack([weights, weights.var(axis=1)]), columns=list(ATTENTION))
    table.insert(0, "smiles", data.features.descriptors.index)
    return table.assign(measured_plqy_percent=data.primary(data.plqy_percent))


def series(table: pd.DataFrame, core_smarts: str) -> pd.Series:
    """Which emitters contain the core."""
    if (core := Chem.MolFromSmarts(core_smarts)) is None:
        raise TadflowError(f"series_core_smarts {core_smarts!r} is not a valid SMARTS pattern")
    members = table["smiles"].map(lambda s: Chem.MolFromSmiles(s).HasSubstructMatch(core))
    if members.sum() < 3:
        raise TadflowError(
            f"{members.sum()} training emitters contain {core_smarts}: a line needs 3"
        )
    return members


def findings(esin: Ensemble, data: Dataset) -> dict[str, Any]:
    """The paper's two findings, for the whole ensemble and for each seed in it."""
    by_seed, measured = _weights(esin, data), data.primary(data.plqy_percent)

    def summary(weights: NDArray) -> dict[str, Any]:
        return {
            "mean_weights": dict(zip(ORBITAL_NAMES, weights.mean(axis=0).tolist(), strict=True)),
            "homo_minus_1_least_share": np.mean(weights.argmin(axis=1) == 0),
            "variance_plqy_spearman": stats.spearmanr(weights.var(axis=1), measured).statistic,
        }

    # Centred for each orbital: do seeds agree on which molecules need it?
    departures = (by_seed - by_seed.mean(axis=1, keepdims=True)).reshape(len(by_seed), -1)
    agreement = [np.corrcoef(a, b)[0, 1] for a, b in combinations(departures, 2)]
    return {
        "ensemble": summary(by_seed.mean(axis=0)),
        "seeds": [summary(weights) for weights in by_seed],
        "seed_correlation": np.mean(agreement) if agreement else None,
    }


def _weights(esin: Ensemble, data: Dataset) -> NDArray:
    return esin.by_member(data.features)[1].mean(axis=2)
