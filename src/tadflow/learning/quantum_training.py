"""Training what `predict` lays on top of the screen, and comparing the two on the same emitters."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from tadflow.learning.bundle import Bundle
from tadflow.learning.dataset import Dataset
from tadflow.learning.estimator import Estimator, run
from tadflow.learning.estimators import esin
from tadflow.learning.estimators.gaussian_process import GaussianProcess
from tadflow.learning.estimators.likeness import GapFromStates
from tadflow.learning.estimators.opinion import Blend, Opinion, column_of
from tadflow.learning.measured_training import Training
from tadflow.learning.methods import learnable
from tadflow.learning.metrics import mean_interval
from tadflow.learning.splits import Fold
from tadflow.learning.training import tested_targets
from tadflow.learning.validation import scored_once
from tadflow.targets import TARGETS

PLQY, STATES = "plqy_percent", "calculated_states"
OPINIONS = ("states", "esin")  # in the order in which they are heard
NOVEL_SHARE = 0.2
ATTENTION_SEEDS = 3

Fit = Callable[[Dataset], Sequence[Estimator]]


def train(training: Training, screen: pd.DataFrame, card: dict[str, Any]) -> Bundle:
    """`training` has chemistry for some molecules, and `screen` is its held-out table."""
    seed = training.settings.seed
    data, folds, screen = _with_chemistry(training, screen)
    data = data.after(screen)
    heard = data.after(_held_out(data, folds, lambda part: opinions(part, seed, _possible(part))))
    blended = _held_out(heard, folds, blends)
    compared = {target: _compared(screen, blended, target) for target in tested_targets(screen)}

    # A target that gained nothing on held-out papers keeps the screen's value.
    helped = [target for target, found in compared.items() if found["all"]["saved"] > 0]
    kept = [blend for blend in blends(heard) if blend.target in helped]
    used = [(blend.opinion, blend.target) for blend in kept]
    facts = {
        "emitters": data.origins["molecule"].nunique(),
        "opinions_used": used,
        "against_screen": compared,
    }
    return Bundle([*opinions(data, seed, used), *kept, *attention(data, seed)], card=card | facts)


def opinions(data: Dataset, seed: int, wanted: list[tuple[str, str]]) -> list[Estimator]:
    """`wanted` has pairs of an opinion and a target."""
    steps: list[Estimator] = [GapFromStates()]
    if targets := [target for opinion, target in wanted if opinion == "states"]:
        steps.append(Opinion("states", GaussianProcess.fit(data, seed, targets, block=STATES)))
    if ("esin", PLQY) in wanted:
        settings = esin.preset("esin", "fc_attention")
        steps.append(Opinion("esin", esin.Esin.fit(data, seed, PLQY, settings)))
    return steps


def attention(data: Dataset, seed: int) -> list[Estimator]:
    """From the paper's network, since the tuned one gives every molecule the same weights."""
    if PLQY not in data.targets:
        return []
    settings = replace(esin.preset("paper", "fc_attention"), members=ATTENTION_SEEDS)
    return [Opinion("paper", esin.Esin.fit(data, seed, PLQY, settings))]


def blends(data: Dataset) -> list[Blend]:
    """Each learns from what those before it have left."""
    steps = []
    for opinion in OPINIONS:
        for target in learnable(data):
            given = column_of(opinion, target) in data.samples.earlier
            if given and (blend := Blend.fit(data, target, opinion)):
                steps.append(blend)
                data = data.after(run([blend], data.samples))
    return steps


def _possible(data: Dataset) -> list[tuple[str, str]]:
    return list(product(OPINIONS, learnable(data)))


def _with_chemistry(
    training: Training, screen: pd.DataFrame
) -> tuple[Dataset, list[Fold], pd.DataFrame]:
    """The emitters' samples that have all stages, with the screen's folds and rows for those."""
    data, molecules = training.data, training.data.samples.molecules
    whole = (molecules.have(STATES) & molecules.have("esin_tensors"))[data.samples.index]
    screen = screen.drop_duplicates("sample").set_index("sample", drop=False)
    rows = screen.index.intersection(np.flatnonzero(whole & ~data.is_dye)).to_numpy()
    tested_in = screen["fold"][rows].to_numpy()
    folds = [
        Fold(fold.number, np.flatnonzero(np.isin(rows, fold.training)), tested)
        for fold in training.folds(training.settings.seed)[1]
        if len(tested := np.flatnonzero(tested_in == fold.number))
    ]
    return data.take(rows).compacted(), folds, screen.loc[rows].reset_index(drop=True)


def _held_out(data: Dataset, folds: list[Fold], fit: Fit) -> pd.DataFrame:
    """The samples' `earlier` columns, after steps that were fitted to the other folds."""
    tables = [
        run(fit(data.take(fold.training)), data.samples.take(fold.tested)).set_axis(fold.tested)
        for fold in folds
    ]
    return pd.concat(tables).sort_index()


def _compared(screen: pd.DataFrame, blended: pd.DataFrame, target: str) -> dict[str, Any]:
    """Mean absolute errors, and the share of the screen's that is saved, with its 95% interval."""
    rows = scored_once(screen, target)
    subsets = {
        "all": rows,
        "least like the training set": rows.nlargest(round(NOVEL_SHARE * len(rows)), "novelty"),
        "first fold": rows[rows["fold"] == 0],
    }
    found = {}
    for name, part in subsets.items():
        columns = {"screen": screen[target], "predict": blended[target]}
        columns |= {one: blended.get(column_of(one, target)) for one in OPINIONS}
        errors = pd.DataFrame(columns, dtype=float).loc[part.index].dropna(axis=1)
        errors = errors.sub(part[f"measured_{target}"], axis=0).abs()
        saved = (errors["screen"] - errors["predict"]) / errors["screen"].mean()
        found[name] = {
            "count": len(part),
            "mae": errors.mean().round(TARGETS[target].decimals + 2).to_dict(),
            "saved": round(saved.mean(), 4),
            "saved_interval": np.round(mean_interval(saved.to_numpy(), part), 4).tolist(),
        }
    return found
