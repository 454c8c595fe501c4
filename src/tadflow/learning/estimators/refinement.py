"""A lab's measurements on top of another model: a Gaussian process learns that model's errors."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from tadflow.features.samples import Samples
from tadflow.learning.dataset import Dataset
from tadflow.learning.estimator import Estimator, run
from tadflow.learning.estimators.domain import Domain
from tadflow.learning.estimators.gaussian_process import GaussianProcess
from tadflow.learning.stored import stored


@stored("refinement")
@dataclass(frozen=True)
class Refinement:
    """It keeps a copy of the other model, so that a later release's cannot change its answers."""

    base: list[Estimator]
    process: GaussianProcess
    domain: Domain

    @classmethod
    def fit(cls, data: Dataset, seed: int, targets: list[str], base: list[Estimator]) -> Refinement:
        process = GaussianProcess.fit(data, seed, targets, prior=run(base, data.samples))
        return cls(base, process, Domain.fit(data))

    @property
    def blocks(self) -> list[str]:
        return [name for one in (*self.base, self.process, self.domain) for name in one.blocks]

    def predict(self, samples: Samples) -> pd.DataFrame:
        """The lab's targets. The domain is wherever either model has one."""
        prior, own = run(self.base, samples), self.domain.predict(samples)
        either = own.where(own["in_domain"], prior[own.columns], axis=0)
        either = either.assign(
            in_training=own["in_training"] | prior["in_training"],
            novelty=np.minimum(own["novelty"], prior["novelty"]),
        )
        spreads = prior.filter([f"_{target}_spread" for target in self.process.regressions])
        return self.process.predict(samples, prior).join([either, spreads])
