"""The model in use: the shipped bundles, with any of the user's own laid over them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from rdkit import Chem

from tadflow.errors import TadflowError
from tadflow.features.environment import stand_in_notes
from tadflow.features.graphs import Floats
from tadflow.features.samples import Samples
from tadflow.learning.bundle import Bundle
from tadflow.learning.calibration import Calibration
from tadflow.learning.joint import probability_within
from tadflow.paths import SHIPPED
from tadflow.targets import TARGETS, of_kind

SHIPPED_PROPERTIES, SHIPPED_MEASURED, SHIPPED_QUANTUM = (
    SHIPPED / name for name in ("properties", "measured", "quantum")
)
DOMAIN_COLUMNS = ("in_domain", "novelty")
Ranges = Mapping[str, tuple[float, float]]  # by target; an open side is infinite


@dataclass(frozen=True)
class Model:
    shipped: list[Bundle]
    own: list[Bundle]

    @classmethod
    def load(cls, own_folders: Iterable[Path | None] = (), chemistry: bool = False) -> Model:
        """Later folders lie on top. With `chemistry`, its steps follow those of the screen."""
        measured = shipped_bundle(SHIPPED_MEASURED)
        if chemistry:
            quantum = shipped_bundle(SHIPPED_QUANTUM)
            card = measured.card | {"chemistry": quantum.card["chemistry"]}
            measured = replace(measured, steps=[*measured.steps, *quantum.steps], card=card)
        own = [_own_bundle(folder) for folder in own_folders if folder]
        own = own if chemistry else [_without_chemistry(bundle) for bundle in own]
        return cls([shipped_bundle(SHIPPED_PROPERTIES), measured], own)

    @property
    def bundles(self) -> list[Bundle]:
        return self.shipped + self.own

    @property
    def calibrations(self) -> dict[str, Calibration]:
        return {name: one for bundle in self.bundles for name, one in bundle.calibrations.items()}

    @property
    def accuracy(self) -> dict[str, dict[str, Any]]:
        """By target, the `metrics.scores` of the bundle that gives it."""
        cards = (bundle.card.get("accuracy", {}) for bundle in self.bundles)
        return {target: scores for card in cards for target, scores in card.items()}

    @property
    def measurements(self) -> pd.DataFrame:
        """Those that the user's own bundles learnt from. The shipped ones hold none."""
        return pd.DataFrame([row for one in self.own for row in one.card.get("measurements", [])])

    def predict(self, samples: Samples) -> pd.DataFrame:
        """Each column is from the topmost bundle that gives it. `model_note` says what to know."""
        columns: dict[str, pd.Series] = {}
        for bundle in self.shipped:
            columns |= dict(bundle.predict(samples).items())
        own_targets = []
        for bundle in self.own:
            found = bundle.predict(samples)
            own_targets += [name for name in TARGETS if name in found]
            if not any(name in found for name in TARGETS):
                continue
            if not any(target.name in found for target in of_kind("measured")):
                # Verdicts rest on the measured targets, and so on their model's domain.
                found = found.rename(columns={name: f"b3lyp_{name}" for name in DOMAIN_COLUMNS})
            if "in_training" in found:
                found["in_training"] |= columns["in_training"]
            columns |= dict(found.items())

        table = pd.DataFrame(columns, range(len(samples)))
        expected = [name for one in of_kind("measured", "calculated") for name in one.columns]
        table = table.reindex(columns=pd.Index(expected).union(table.columns, sort=False))
        notes = table.get("model_note", pd.Series("", table.index)).fillna("")
        notes = (notes + "; " + stand_in_notes(samples.environments).to_numpy()).str.strip("; ")
        if self.own:
            notes = (notes + "; " + _provenance(own_targets)).str.strip("; ")
        return table.assign(model_note=notes)

    def probability(self, predicted: pd.DataFrame, ranges: Ranges) -> Floats:
        """That measurements will lie in all the ranges, for each row of `predict`'s table.

        A target without a calibration is taken at its predicted value.
        """
        calibrations = self.calibrations
        uncertain = [target for target in ranges if target in calibrations]
        chances: Floats = np.ones(len(predicted))
        if uncertain:
            lower, upper = np.transpose(
                [
                    [calibrations[name].probability_below(predicted, x) for x in ranges[name]]
                    for name in uncertain
                ],
                (1, 2, 0),
            )
            chances = probability_within(lower, upper, self._correlation(uncertain))
        for target in ranges.keys() - uncertain:
            chances *= predicted[target].between(*ranges[target]).to_numpy()
        return chances

    def _correlation(self, targets: list[str]) -> Floats:
        known = pd.DataFrame(np.eye(len(targets)), targets, targets)
        for bundle in self.bundles:
            known.update(pd.DataFrame(bundle.correlation, dtype=float))
        return known.to_numpy()


@cache
def shipped_bundle(folder: Path) -> Bundle:
    return Bundle.load(folder)


def _own_bundle(folder: Path) -> Bundle:
    bundle = Bundle.load(folder)
    if "against_screen" in bundle.card:
        raise TadflowError(
            f"{folder} holds only what `predict` lays on top of the shipped screen: "
            "name a model that `train` wrote"
        )
    return bundle


def _without_chemistry(bundle: Bundle) -> Bundle:
    """Its calibrations and errors must not be taken for those of targets that it cannot give."""
    given = bundle.predict(Samples.of([Chem.MolFromSmiles("c1ccccc1")])).columns

    def kept(by_target: dict[str, Any]) -> dict[str, Any]:
        return {target: value for target, value in by_target.items() if target in given}

    card = bundle.card | {"accuracy": kept(bundle.card.get("accuracy", {}))}
    return Bundle(bundle.steps, kept(bundle.calibrations), card, kept(bundle.correlation))


def _provenance(own_targets: list[str]) -> str:
    labels = [TARGETS[name].label for name in dict.fromkeys(own_targets)]
    if not labels:
        return "your model needs quantum chemistry, so all values are the shipped model's"
    return f"{', '.join(labels)} by your model, the rest by the shipped one"
