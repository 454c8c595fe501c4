"""The model card and the accuracy tables, in Markdown."""

from pathlib import Path
from typing import Any

import pandas as pd

from tadflow.paths import write_text
from tadflow.report.templating import render

SPLITS = {
    "by_paper": "Five folds, whole papers or groups held out",
    "random": "Five folds at random",
    "random_8_2": "One random 8:2 split",
}
METRICS = {
    "mae": ("MAE", "{:.1f}"),
    "rmse": ("RMSE", "{:.1f}"),
    "spearman": ("Spearman", "{:.2f}"),
    "accuracy_85": ("Accuracy at 85", "{:.0%}"),
    "recall_85": ("Recall at 85", "{:.0%}"),
    "flag_accuracy_85": ("Flag accuracy", "{:.0%}"),
    "flag_recall_85": ("Flag recall", "{:.0%}"),
    "coverage_80": ("80% coverage", "{:.0%}"),
}


def write_card(card: dict[str, Any], path: Path) -> None:
    write_text(
        path,
        render("model_card.md", card=card, tables=metric_tables(pd.DataFrame(card["metrics"]))),
    )


def metric_tables(metrics: pd.DataFrame) -> str:
    """A table for each split. Each cell is a value and its 95% interval."""
    lines = []
    for split, title in SPLITS.items():
        headers = ["Method", *(header for header, _ in METRICS.values())]
        lines += [f"### {title}", "", _row(headers), _row(["---"] * len(headers))]
        for method, rows in metrics[metrics["split"] == split].groupby("method", sort=False):
            figures = rows.set_index("metric")[["value", "low", "high"]]
            cells = [
                "{} ({} to {})".format(*map(style.format, figures.loc[metric]))
                for metric, (_, style) in METRICS.items()
            ]
            lines.append(_row([str(method), *cells]))
        lines.append("")
    return "\n".join(lines)


def _row(cells: list[str]) -> str:
    return f"| {' | '.join(cells)} |"
