"""The ways to learn measured targets, by name. Each makes a model's steps from a data set."""

import numpy as np

from tadflow.learning.dataset import Dataset
from tadflow.learning.estimator import Estimator, Method
from tadflow.learning.estimators import esin
from tadflow.learning.estimators.boosting import Boosting
from tadflow.learning.estimators.domain import Domain
from tadflow.learning.estimators.ensemble import Ensemble
from tadflow.learning.estimators.fingerprint_trees import FingerprintTrees
from tadflow.learning.estimators.gaussian_process import GaussianProcess
from tadflow.learning.estimators.graph_network import GraphNetwork
from tadflow.learning.estimators.likeness import GAP, GapFromPhysics, Likeness
from tadflow.learning.estimators.refinement import Refinement
from tadflow.learning.model import SHIPPED_MEASURED, shipped_bundle
from tadflow.learning.transforms import to_scale
from tadflow.targets import of_kind

FEWEST_FOR_NETWORKS = 500  # molecules
PROCESS_WEIGHT = 2.0  # the best member on the development papers counts double


def method(name: str) -> Method:
    """One of `METHODS`, or an ESIN, whose names are those of `esin.method`."""
    if name in METHODS:
        return METHODS[name]
    return lambda data, seed: [*esin.method(name)(data, seed), Domain.fit(data)]


def ensemble(data: Dataset, seed: int) -> list[Estimator]:
    """A Gaussian process and boosted trees; with enough molecules, a graph network too."""
    emitters, targets = data.emitters(), learnable(data)
    members: list[tuple[Estimator, float, bool]] = [
        (GaussianProcess.fit(emitters, seed, targets), PROCESS_WEIGHT, False),
        (Boosting.fit(emitters, seed, targets), 1.0, False),
    ]
    if len(emitters.distinct()) >= FEWEST_FOR_NETWORKS:
        members.append((GraphNetwork.fit(data, seed), 1.0, True))
    spreads = {name: float(np.nanstd(to_scale(name, emitters.values[name]))) for name in targets}
    steps: list[Estimator] = [Ensemble(spreads, *map(list, zip(*members, strict=True)))]
    if data.is_dye.any() and GAP in targets:
        steps = [Likeness.fit(data), *steps, GapFromPhysics()]
    return [*steps, Domain.fit(emitters)]


def refinement(data: Dataset, seed: int) -> list[Estimator]:
    """On top of the shipped model."""
    return [Refinement.fit(data, seed, learnable(data), shipped(data, seed))]


def shipped(data: Dataset, seed: int) -> list[Estimator]:
    """The shipped model as it is, as a baseline."""
    return list(shipped_bundle(SHIPPED_MEASURED).steps)


def fingerprint_trees(data: Dataset, seed: int) -> list[Estimator]:
    return [FingerprintTrees.fit(data.emitters(), seed, learnable(data))]


def learnable(data: Dataset) -> list[str]:
    labelled = data.emitters().targets
    return [one.name for one in of_kind("measured") if one.name in labelled]


METHODS: dict[str, Method] = {
    one.__name__: one for one in (ensemble, refinement, shipped, fingerprint_trees)
}
