"""The table of predictions, the same from the screen and from the workflow."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from math import ceil
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from tadflow.design import brief, evidence, verdict
from tadflow.features.graphs import Integers
from tadflow.features.samples import Samples
from tadflow.inputs.molecules import parse_row
from tadflow.inputs.tables import with_user_columns
from tadflow.learning.model import Model
from tadflow.running.parallel import parallel_map
from tadflow.targets import TARGETS, of_kind

Records = Mapping[str, Sequence[Any]]  # by stage, for each row; None where there is none

CHUNK_CHARACTERS = 100_000  # of SMILES: about 1,000 emitters, and fewer of larger molecules
PROBABILITY_DECIMALS, OTHER_DECIMALS = 3, 5


def table(
    rows: pd.DataFrame,
    checked: pd.DataFrame,
    model: Model,
    want: brief.Brief,
    records: Records | None = None,
    cores: int = 1,
    public_tables: str | Path | None = None,
    qc_outputs: Path | None = None,
    progress: Callable[[int], object] | None = None,
) -> pd.DataFrame:
    """A row for each of a `MoleculeTable`'s, in order, with the user's own columns last.

    The SMILES may still be unparsed. A column `failure` of `checked` names a failed calculation:
    that row keeps the numbers that do without it. `progress` hears of each number of rows done.
    """
    given = checked.assign(
        smiles=checked.get("structure", rows["smiles"]), failure=checked.get("failure", "")
    )
    chunks, parts = _chunks(given["smiles"], cores), []
    for part in parallel_map(partial(_chunk, given, records or {}, model, want), chunks, cores):
        parts.append(part)
        if progress:
            progress(len(part))
    found = pd.concat(parts)
    parts.clear()
    found = found.reindex(
        given.index, columns=pd.Index(_columns()).union(found.columns, sort=False)
    )

    predicted = found[found["verdict"].notna()]
    found["rank"] = brief.order(predicted, predicted["p_meets_brief"], want).astype("Int64")
    structures = given["smiles"].where(found["status"] != "rejected", "").tolist()
    beside = evidence.columns(structures, model, public_tables, qc_outputs)
    return with_user_columns(rows[["id", "smiles"]].join([rounded(found), beside]), rows)


def predict_samples(model: Model, samples: Samples) -> pd.DataFrame:
    """The model's columns, unrounded, with each sample's class and verdict."""
    predicted = model.predict(samples)
    return predicted.join(verdict.judge(samples, predicted))


def rounded(predicted: pd.DataFrame) -> pd.DataFrame:
    """Each number to its decimals, so that every place shows the same one."""
    decimals = dict.fromkeys(predicted.select_dtypes("floating"), OTHER_DECIMALS)
    for target in TARGETS.values():
        decimals |= dict.fromkeys([target.name, *target.interval_columns], target.decimals)
    decimals |= {name: PROBABILITY_DECIMALS for name in decimals if name.startswith("p_")}
    flags = dict.fromkeys(predicted.filter(["in_domain", "in_training"]), "boolean")
    return predicted.round(decimals).astype(flags)


def _columns() -> list[str]:
    """In the table's order. Whatever else a model gives, such as attention weights, follows."""
    return [
        *("status", "message", "verdict", "reason", "rank", "p_meets_brief", "emitter_class"),
        *(name for target in of_kind("measured") for name in target.columns),
        *("in_domain", "in_training"),
        *(target.name for target in of_kind("calculated")),
        *("da_bond", "novelty"),
    ]


def _chunks(smiles: pd.Series, cores: int) -> list[Integers]:
    """The rows' places, in parts of about equal work; if several, then as many for each core.

    Molecules of one size are solved together, so they go by length. The slowest start first.
    """
    lengths = smiles.str.len().to_numpy() + 1
    order = np.argsort(-lengths, kind="stable")
    count = ceil(lengths.sum() / CHUNK_CHARACTERS)
    if count > 1 and cores > 1:
        count = cores * ceil(count / cores)
    cuts = lengths[order].cumsum().searchsorted(lengths.sum() * np.arange(1, count) / count)
    return [part for part in np.split(order, cuts) if len(part)]


def _chunk(
    given: pd.DataFrame, records: Records, model: Model, want: brief.Brief, chunk: Integers
) -> pd.DataFrame:
    given = given.iloc[chunk]
    parsed = map(parse_row, given["smiles"], given["rejection"], given["note"], strict=True)
    mols, rejections, notes = zip(*parsed, strict=True)
    accepted = [place for place, rejection in enumerate(rejections) if not rejection]

    predicted = pd.DataFrame({"model_note": ""}, given.index[accepted])
    if accepted:
        known = {stage: [found[row] for row in chunk[accepted]] for stage, found in records.items()}
        samples = Samples.of([mols[at] for at in accepted], given.iloc[accepted], known)
        predicted = predict_samples(model, samples).set_axis(predicted.index)
        predicted["da_bond"] = samples["donor_acceptor_bond"]["da_bond"].to_numpy()
        predicted["p_meets_brief"] = model.probability(predicted, brief.demands(want))
    predicted = _for_users(predicted).reindex(given.index)

    remarks = zip(given["failure"], notes, predicted.pop("model_note").fillna(""), strict=True)
    messages = [
        rejection or "; ".join(filter(None, parts))
        for rejection, parts in zip(rejections, remarks, strict=True)
    ]
    problems = [np.array(rejections) != "", given["failure"] != ""]
    return predicted.assign(
        status=np.select(problems, ["rejected", "failed"], "ok"), message=messages
    )


def _for_users(predicted: pd.DataFrame) -> pd.DataFrame:
    """Without what a model gives for its own use."""
    hidden = [name for name in predicted if name.startswith("_")]
    hidden += [target.name for target in of_kind("auxiliary")]
    hidden += [name for target in of_kind("calculated") for name in target.interval_columns]
    return predicted.drop(columns=hidden, errors="ignore")
