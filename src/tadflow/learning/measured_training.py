"""Training a model of the measured targets: each fold beside its baselines, then the bundle."""

from dataclasses import dataclass, replace
from importlib.metadata import version
from typing import Any

import pandas as pd

from tadflow.config import TrainingSettings
from tadflow.data.training_set import TrainingSet
from tadflow.learning import methods, splits
from tadflow.learning.bundle import Bundle
from tadflow.learning.dataset import Dataset
from tadflow.learning.estimator import Estimator, run
from tadflow.learning.metrics import scores
from tadflow.learning.model import SHIPPED_MEASURED, shipped_bundle
from tadflow.learning.training import bundled, with_intervals
from tadflow.learning.validation import held_out, scored_once
from tadflow.targets import TARGETS

PROGRAMS = ("tadflow", "rdkit", "lightgbm", "keras", "tensorflow")
FEWEST_GROUPS = 20  # for a model on top of the shipped one to get intervals of its own
BY_GROUP, BY_MOLECULE = "whole papers or groups held out", "single molecules held out"


@dataclass(frozen=True)
class Training:
    source: TrainingSet
    data: Dataset
    settings: TrainingSettings

    @property
    def method(self) -> str:
        if self.settings.preset != "default":
            return self.settings.method
        return "refinement" if self.source.facts["on_top_of_shipped"] else "ensemble"

    @property
    def baseline(self) -> str:
        """Beside the median. A lab's model must beat the one that the lab has already."""
        return "shipped" if self.source.facts["own_file"] else "fingerprint_trees"

    def held_out(self, number: int) -> pd.DataFrame:
        """One fold's table, with `baseline_TARGET`; empty if there are too few groups for it."""
        repeat, place = divmod(number, splits.FOLDS)
        seed = self.settings.seed + repeat
        for fold in self.folds(seed)[1]:
            if fold.number == place:
                table = held_out(methods.method(self.method), self.data, fold, seed)
                other = methods.method(self.baseline)(self.data.take(fold.training), seed)
                baseline = run(other, self.data.samples.take(fold.tested)).filter(TARGETS)
                return table.assign(fold=number, repeat=repeat).join(
                    baseline.add_prefix("baseline_")
                )
        return pd.DataFrame()

    def steps(self) -> list[Estimator]:
        return methods.method(self.method)(self.data, self.settings.seed)

    def bundle(self, steps: list[Estimator], tested: pd.DataFrame, more: dict[str, Any]) -> Bundle:
        """`tested` holds all the folds' tables, and `more` is for the card."""
        bundle = bundled(steps, tested, self._card() | more)
        card = bundle.card | {"subsets": self._subsets(tested, list(bundle.card["accuracy"]))}
        if self.source.facts["own_file"]:  # as precedents
            own = self.source.measurements.query("source == 'own' and weight > 0")
            card["measurements"] = own.astype(object).where(own.notna(), None).to_dict("records")
        card["calibrated_as_shipped"] = names = self._few_groups()
        borrowed = {name: shipped_bundle(SHIPPED_MEASURED).calibrations[name] for name in names}
        return replace(bundle, card=card, calibrations=bundle.calibrations | borrowed)

    def _few_groups(self) -> list[str]:
        """The targets with errors from a few series alone, which say nothing of other chemistry."""
        if self.method != "refinement":
            return []
        groups = self.data.origins["group"].replace("", None)
        return [
            name
            for name in shipped_bundle(SHIPPED_MEASURED).calibrations
            if name in self.data.targets
            and groups[self.data.scored[name].notna()].nunique() < FEWEST_GROUPS
        ]

    def folds(self, seed: int) -> tuple[str, list[splits.Fold]]:
        origins = self.data.origins
        by_paper = splits.by_paper(origins, seed=seed)
        if len(by_paper) > 1 and origins["group"].ne("").any():
            return BY_GROUP, by_paper
        return BY_MOLECULE, splits.at_random(origins, seed=seed)

    def _card(self) -> dict[str, Any]:
        emitters = self.data.emitters()
        labelled = emitters.weights.gt(0).groupby(emitters.origins["molecule"]).any().sum()
        counts = {
            "emitters": emitters.origins["molecule"].nunique(),
            "dyes": self.data.origins["molecule"][self.data.is_dye].nunique(),
            "groups": emitters.origins["group"].replace("", None).nunique(),
            "emitters_by_target": {
                name: int(labelled[name]) for name in TARGETS if labelled.get(name)
            },
        }
        return {
            "method": self.method,
            "baseline": self.baseline,
            "split": self.folds(self.settings.seed)[0],
            "seed": self.settings.seed,
            "repeats": self.settings.repeats,
            "data": self.source.facts | counts,
            "versions": {program: version(program) for program in PROGRAMS},
        }

    def _subsets(self, tested: pd.DataFrame, targets: list[str]) -> dict[str, dict[str, Any]]:
        """Each target's scores for the baseline, in each class, and in and out of the domain."""
        found: dict[str, dict[str, Any]] = {}
        table = with_intervals(tested)
        for target in targets:
            rows = scored_once(table, target)
            inside = rows["in_domain"].astype(bool)
            subsets = dict(list(rows.groupby("emitter_class")))
            subsets |= {"inside the domain": rows[inside], "outside the domain": rows[~inside]}
            found[target] = {
                name: scores(part, target) for name, part in subsets.items() if len(part)
            }
            if f"baseline_{target}" in rows:
                found[target]["baseline"] = scores(as_baseline(rows, target), target)
        return found


def as_baseline(rows: pd.DataFrame, target: str) -> pd.DataFrame:
    """The rows of a held-out table, as if the baseline had predicted them."""
    without = rows.drop(columns=TARGETS[target].columns, errors="ignore")
    return without.rename(columns={f"baseline_{target}": target})
