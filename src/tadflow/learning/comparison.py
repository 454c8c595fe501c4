"""Methods side by side on ESIN's emitters: by paper, and in the paper's one random split."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from tadflow.learning import methods, splits
from tadflow.learning.dataset import Dataset
from tadflow.learning.metrics import scores
from tadflow.learning.training import tested_targets, with_intervals
from tadflow.learning.validation import cross_validate, scored_once
from tadflow.targets import TARGETS

TITLES = {
    "by_paper": "five folds, whole papers or groups held out",
    "random_8_2": "one random 8:2 split",
}
HEADERS = {
    "method": "Method",
    "mae": "MAE",
    "mae_low": "95% from",
    "mae_high": "to",
    "rmse": "RMSE",
    "spearman": "Spearman",
    "accuracy": "Accuracy above the threshold",
    "recall": "Recall",
    "coverage": "80% coverage",
}


def held_out(name: str, data: Dataset, seed: int, sizes: Iterable[int] = ()) -> pd.DataFrame:
    """The named method's held-out table for both splits, on so many emitters and on all."""
    tables, total = [], data.origins["molecule"].nunique()
    for size in sorted({min(size, total) for size in (*sizes, total)}):
        part = first_emitters(data, size, seed)
        by_paper = splits.by_paper(part.origins, seed=seed)
        at_random = splits.at_random(part.origins, seed=seed)
        # One fold alone gets no intervals, so its threshold is the plain one, as in the paper.
        for split, folds in {"by_paper": by_paper, "random_8_2": at_random[:1]}.items():
            if folds:  # there are none by paper if there is only one paper
                table = with_intervals(cross_validate(methods.method(name), part, folds, seed))
                tables.append(table.assign(method=name, split=split, emitters=size))
    return pd.concat(tables, ignore_index=True)


def first_emitters(data: Dataset, count: int, seed: int) -> Dataset:
    """Paper by paper, in a random order, as a smaller collection would have been made."""
    turns = np.random.default_rng(seed).permutation(data.papers.max() + 1)[data.papers]
    molecules = data.origins["molecule"]
    chosen = molecules.iloc[np.argsort(turns, kind="stable")].unique()[:count]
    return data.take(np.flatnonzero(molecules.isin(chosen)))


def compared(tables: list[pd.DataFrame]) -> pd.DataFrame:
    """A row for each target, size, split and method. The training median is the first method."""
    targets, first = tested_targets(tables[0]), tables[0]
    medians = first.drop(columns=[x for t in targets for x in TARGETS[t].columns], errors="ignore")
    medians = medians.assign(method="median", **{name: first[f"median_{name}"] for name in targets})
    rows, keys = [], ["emitters", "split", "method"]
    for table in (medians, *tables):
        for values, part in table.groupby(keys):
            rows += [
                {"target": name, **dict(zip(keys, values, strict=True))}
                | scores(scored_once(part, name), name)
                for name in targets
            ]
    return pd.DataFrame(rows).sort_values(["target", "emitters", "split"], kind="stable")


def as_markdown(comparison: pd.DataFrame) -> str:
    lines = []
    for (target, size, split), rows in comparison.groupby(["target", "emitters", "split"]):
        table = rows.filter(HEADERS).set_index("method").map("{:.3g}".format).replace("nan", "")
        headers = [HEADERS[name] for name in ("method", *table)]
        cells = [headers, ["---"] * len(headers), *table.reset_index().to_numpy()]
        lines += [f"### {TARGETS[target].label} of {size:,} emitters: {TITLES[split]}", ""]
        lines += [*(f"| {' | '.join(row)} |" for row in cells), ""]
    return "\n".join(lines)
