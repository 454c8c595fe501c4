"""Cross-validation at random and by paper, and its figures with bootstrap intervals."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.stats import rankdata
from sklearn.model_selection import GroupKFold

from tadflow import storage
from tadflow.features.dataset import Dataset
from tadflow.models import methods
from tadflow.models.calibration import BRIGHT_PERCENT, Calibration

FOLDS = 5
RESAMPLES = 500
FLAG_PERCENT = 74.0  # predictions shrink to the middle, so from here on they stand for "bright"


@dataclass(frozen=True)
class HeldOut:
    """What one method predicted for molecules that it had not seen."""

    method: str
    split: str  # random or by_paper
    folds: NDArray  # repeat, molecule
    plqy_percent: NDArray  # repeat, molecule, medium

    @classmethod
    def load(cls, path: Path) -> "HeldOut":
        return cls(**storage.load(path))

    def save(self, path: Path) -> None:
        storage.save(path, vars(self))


def folds_of(data: Dataset, split: str, seed: int) -> NDArray:
    """Each molecule's fold. All its measurements go with it."""
    groups = data.groups if split == "by_paper" else np.arange(len(data))
    folds = np.empty(len(data), dtype=int)
    splitter = GroupKFold(FOLDS, shuffle=True, random_state=seed)
    for fold, (_, test) in enumerate(splitter.split(groups, groups=groups)):
        folds[test] = fold
    return folds


def cross_validate(method: str, data: Dataset, split: str, repeats: int, seed: int) -> HeldOut:
    folds = np.array([folds_of(data, split, seed + repeat) for repeat in range(repeats)])
    plqy = np.empty((repeats, *data.plqy_percent.shape))
    for repeat, fold in np.ndindex(repeats, FOLDS):
        test = folds[repeat] == fold
        predictor = methods.fit(method, data[~test], seed + repeat * FOLDS + fold)
        plqy[repeat, test] = predictor.predict(data.features[test])
    return HeldOut(method, split, folds, plqy)


def calibrated(plqy_percent: NDArray, measured_percent: NDArray) -> Calibration:
    """From held-out predictions of every measurement, over any number of repeats."""
    measured = np.broadcast_to(measured_percent, plqy_percent.shape)
    return Calibration.fit(plqy_percent[np.isfinite(measured)], measured[np.isfinite(measured)])


def scores(held_out: list[HeldOut], data: Dataset) -> pd.DataFrame:
    """A row for each method, split and metric, with its 95% bootstrap interval."""
    return pd.concat([_score(one, data) for one in held_out], ignore_index=True)


def _score(held_out: HeldOut, data: Dataset) -> pd.DataFrame:
    """The first fold of a random split is also the paper's 8:2 split."""
    measured = data.primary(data.plqy_percent)
    outputs = np.array(
        [
            _outputs(*repeat, data)
            for repeat in zip(held_out.plqy_percent, held_out.folds, strict=True)
        ]
    )
    subsets = {held_out.split: (outputs, np.arange(len(data)))}
    if held_out.split == "random":
        subsets["random_8_2"] = (outputs[:1], np.flatnonzero(held_out.folds[0] == 0))
    rng = np.random.default_rng(0)
    tables = []
    for split, (repeats, rows) in subsets.items():
        # Emitters of one paper err together, so papers are what is resampled.
        papers = [rows[data.groups[rows] == group] for group in np.unique(data.groups[rows])]
        draws = rng.integers(len(papers), size=(RESAMPLES, len(papers)))
        samples = [rows, *(np.concatenate([papers[i] for i in draw]) for draw in draws)]
        figures = pd.DataFrame(
            _metrics(repeats[..., sample], measured[sample]) for sample in samples
        )
        low, high = figures[1:].quantile([0.025, 0.975]).to_numpy()
        columns = {"metric": figures.columns, "value": figures.iloc[0], "low": low, "high": high}
        tables.append(pd.DataFrame({"method": held_out.method, "split": split} | columns))
    return pd.concat(tables, ignore_index=True)


def _outputs(plqy: NDArray, folds: NDArray, data: Dataset) -> NDArray:
    """Prediction and interval. A fold is calibrated on the other folds' errors."""
    predicted = data.primary(plqy)
    outputs = np.tile(predicted, (3, 1))
    for test in folds == np.arange(FOLDS)[:, None]:
        calibration = calibrated(plqy[~test], data.plqy_percent[~test])
        outputs[1:, test] = calibration.interval_percent(predicted[test])
    return outputs


def _metrics(outputs: NDArray, measured: NDArray) -> dict[str, float]:
    """Means over the repeats."""
    predicted, low, high = outputs.swapaxes(0, 1)
    bright = measured > BRIGHT_PERCENT
    ranks = [rankdata(x, axis=-1) - (len(measured) + 1) / 2 for x in (predicted, measured)]
    norms = np.linalg.norm(ranks[0], axis=-1) * np.linalg.norm(ranks[1])
    metrics = {
        "mae": np.abs(predicted - measured).mean(),
        "rmse": np.sqrt(((predicted - measured) ** 2).mean(axis=-1)).mean(),
        "spearman": (ranks[0] @ ranks[1] / np.maximum(norms, 1e-9)).mean(),
        "coverage_80": ((low <= measured) & (measured <= high)).mean(),
    }
    for name, yes in (("", predicted > BRIGHT_PERCENT), ("flag_", predicted > FLAG_PERCENT)):
        metrics[f"{name}accuracy_85"] = (yes == bright).mean()
        metrics[f"{name}recall_85"] = yes[:, bright].mean() if bright.any() else np.nan
    return metrics
