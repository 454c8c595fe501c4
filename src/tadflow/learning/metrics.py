"""How good held-out predictions are, beside the trivial baseline."""

import numpy as np
import pandas as pd
from scipy import stats

from tadflow.features.graphs import Floats
from tadflow.learning.dataset import papers_of
from tadflow.targets import TARGETS

RESAMPLES = 999
LIKELY_ENOUGH = 0.4  # balances accuracy and recall on the development papers


def scores(rows: pd.DataFrame, target: str) -> dict[str, float]:
    """Of the rows of a held-out table; usually those of `validation.scored_once`.

    `mae_low` and `mae_high` bound the MAE with 95% confidence. `coverage` needs the interval's
    columns. `accuracy` and `recall` judge "above the threshold", said where its probability is over
    `LIKELY_ENOUGH`.
    """
    entry = TARGETS[target]
    rows = rows.dropna(subset=[target, f"measured_{target}"])
    if rows.empty:
        return {"count": 0}
    rows = rows.dropna(axis=1, how="all")  # such as the intervals of a split that has none
    predicted, measured = rows[target].to_numpy(float), rows[f"measured_{target}"].to_numpy(float)
    errors = np.abs(predicted - measured)
    found = {
        "mae": errors.mean(),
        **dict(zip(("mae_low", "mae_high"), mean_interval(errors, rows), strict=False)),
        "rmse": np.sqrt(np.mean(errors**2)),
        "median_mae": np.abs(rows[f"median_{target}"] - measured).mean(),
    }
    if np.ptp(predicted) and np.ptp(measured):
        found["spearman"] = stats.spearmanr(predicted, measured).statistic
    low, high = entry.interval_columns
    if low in rows:
        found["coverage"] = np.mean((rows[low] <= measured) & (measured <= rows[high]))
        found["interval_width"] = np.mean(rows[high] - rows[low])
    if entry.threshold is not None and (above := measured > entry.threshold).any():
        said = predicted > entry.threshold
        if entry.threshold_column in rows:
            said = rows[entry.threshold_column].to_numpy() > LIKELY_ENOUGH
        found |= {"accuracy": np.mean(said == above), "recall": np.mean(said[above])}
    return {"count": len(rows)} | {name: round(float(value), 4) for name, value in found.items()}


def mean_interval(values: Floats, rows: pd.DataFrame) -> tuple[float, ...]:
    """The 95% interval of a mean over held-out rows; empty if there is only one group.

    The emitters of a paper err together, so whole papers are resampled.
    """
    groups = pd.factorize(papers_of(rows))[0]
    if not groups.any():
        return ()
    result = stats.bootstrap(
        (np.bincount(groups, values), np.bincount(groups)),
        lambda sums, counts, axis: sums.sum(axis) / counts.sum(axis),
        paired=True,
        n_resamples=RESAMPLES,
        method="percentile",
        rng=0,
    )
    return tuple(result.confidence_interval)
