"""The measurements that the configuration asks to train on, and where they are from."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from tadflow import storage
from tadflow.config import Settings
from tadflow.data import measurements
from tadflow.data.sources import firefly, source
from tadflow.errors import TadflowError
from tadflow.inputs.labels import read_labels
from tadflow.targets import TARGETS, of_kind

MEASURED_SOURCES = ("firefly", "deep4chem")
FEWEST_MOLECULES = 20  # for a target that is learnt from nothing
# The Gaussian process needs memory by the square of these: 6 GB at the limits.
MOST_MOLECULES, MOST_LABELS = 8000, 15_000


@dataclass(frozen=True)
class TrainingSet:
    measurements: pd.DataFrame
    facts: dict[str, Any]  # for the model card

    @classmethod
    def load(cls, path: str | Path) -> TrainingSet:
        contents = storage.load(Path(path))
        return cls(pd.DataFrame(contents["measurements"]), contents["facts"])

    def save(self, path: str | Path) -> None:
        storage.save(
            Path(path), {"measurements": self.measurements.to_dict("list"), "facts": self.facts}
        )


def assemble(settings: Settings, has_chemistry: Callable[[str], bool] | None = None) -> TrainingSet:
    """A lab's labels or the public ones. The lab's go on top of the shipped model.

    A set for ESIN has both: the lab's, and the public PLQY of each structure that `has_chemistry`.
    """
    training = settings.training
    if not (training.labels or training.public_data):
        raise TadflowError("nothing to train on: set training.labels or training.public_data")
    on_top = bool(training.labels and training.public_data and not has_chemistry)
    names = [x for x in MEASURED_SOURCES if x in training.sources]
    names = names if training.public_data and not on_top else []
    paths = {name: _locate(name, settings) for name in names}
    parts = [source(name).read(path) for name, path in paths.items()]
    if has_chemistry:
        parts = [_esin_rows(part, has_chemistry) for part in parts]
    if "firefly" not in names:  # only Firefly's rows are scored where it is there
        parts = [part.assign(scored=part["source"] == "deep4chem") for part in parts]
    if training.labels:
        parts.append(read_labels(training.labels))
    if not parts:
        raise TadflowError(f"training.sources must name {' or '.join(MEASURED_SOURCES)}")

    table, left_out = _learnable(measurements.joined(parts), 1 if on_top else FEWEST_MOLECULES)
    facts = {
        "own_file": training.labels and training.labels.name,
        "on_top_of_shipped": on_top,
        "sources": {
            name: f"{source(name).credit}. Licence: {source(name).licence}" for name in names
        },
        "firefly_edition": firefly.edition(paths["firefly"]) if "firefly" in paths else None,
        "left_out": left_out,
    }
    return TrainingSet(table, facts)


def _esin_rows(table: pd.DataFrame, has_chemistry: Callable[[str], bool]) -> pd.DataFrame:
    yields = table[(table["source"] != measurements.DYES) & (table["target"] == "plqy_percent")]
    return yields.loc[yields["structure"].map(has_chemistry).astype(bool)]


def _locate(name: str, settings: Settings) -> Path:
    shared = settings.public_tables if isinstance(settings.public_tables, Path) else None
    folder = getattr(settings.training, f"{name}_folder") or shared
    return source(name).locate(folder, settings.cache / "downloads")


def _learnable(table: pd.DataFrame, fewest: int) -> tuple[pd.DataFrame, list[str]]:
    """Without the targets that cannot be learnt, and a sentence on each of those."""
    emitters = table[(table["source"] != measurements.DYES) & (table["weight"] > 0)]
    molecules, labels = (
        emitters.groupby("target")["structure"].nunique(),
        emitters["target"].value_counts(),
    )
    if (distinct := emitters["structure"].nunique()) > MOST_MOLECULES or labels.max() > MOST_LABELS:
        raise TadflowError(
            f"{distinct:,} emitters with up to {labels.max():,} labels a target "
            f"are over the limits of {MOST_MOLECULES:,} and {MOST_LABELS:,}"
        )
    reasons = {}
    for name, count in molecules.items():
        if TARGETS[name].kind == "calculated":
            reasons[name] = (
                f"{TARGETS[name].label} is calculated: train it through properties.labels"
            )
        elif count < fewest:
            reasons[name] = (
                f"too few rows: {count} distinct emitters have {TARGETS[name].label}, where "
                f"training needs {fewest}; measure more, or add them to the public data"
            )
    if not any(one.name in molecules and one.name not in reasons for one in of_kind("measured")):
        predicted = ", ".join(one.label for one in of_kind("measured"))
        raise TadflowError("; ".join(reasons.values()) or f"there is no label of {predicted}")
    return table[~table["target"].isin(reasons)], list(reasons.values())
