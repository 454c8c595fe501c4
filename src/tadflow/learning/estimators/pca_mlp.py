"""Bu and Peng's model as PaddleScience publishes it: Morgan bits, PCA, and an MLP.

Unlike there, the PCA is fitted on the training rows only.
"""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pandas as pd

from tadflow.features.graphs import Floats
from tadflow.features.samples import Samples
from tadflow.learning.dataset import Dataset
from tadflow.learning.networks.runner import Network
from tadflow.learning.stored import stored

# All of these are PaddleScience's.
WIDTHS, DROPOUTS = (587, 256), (0, 0.5)
KEPT_VARIANCE = 0.99
L2 = 1e-5 / 2  # Paddle's weight decay of 1e-5 adds that multiple of each weight to its gradient


@stored("pca_mlp")
@dataclass(frozen=True)
class PcaMlp:
    target: str
    mean_bits: Floats
    components: Floats  # component, bit
    network: Network
    scale: float

    blocks: ClassVar = ("morgan_counts",)

    @classmethod
    def fit(cls, data: Dataset, seed: int, target: str, steps: int) -> PcaMlp:
        from sklearn.decomposition import PCA

        from tadflow.learning.networks import training
        from tadflow.learning.networks.mlp import Mlp

        data = data.labelled([target])
        scale, rate = (90.0, 1e-2) if target == "da_angle_deg" else (1.0, 1e-4)
        pca = PCA(KEPT_VARIANCE, svd_solver="full")
        network = training.fit(
            Mlp(WIDTHS, outputs=1, dropouts=DROPOUTS, l2=L2),
            training.Optimiser(rate, batch_size=len(data), beta_2=0.99),
            {"features": pca.fit_transform(np.sign(data.samples["morgan_counts"]))},
            data.values[[target]].to_numpy() / scale,
            steps=steps,
            seed=seed,
        )
        return cls(target, pca.mean_, pca.components_, network, scale)

    def predict(self, samples: Samples) -> pd.DataFrame:
        features = (np.sign(samples["morgan_counts"]) - self.mean_bits) @ self.components.T
        values = self.scale * self.network({"features": features})["values"]
        return pd.DataFrame(values, columns=[self.target])
