"""Bu and Peng's model as PaddleScience publishes it: Morgan bits, PCA, and an MLP of 587 and 256.

Unlike there, the PCA is fitted on the training rows only.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import keras
import numpy as np
import pandas as pd
from numpy.typing import NDArray
from rdkit import Chem
from sklearn.decomposition import PCA

from tadflow import storage
from tadflow.features.descriptors import morgan_counts
from tadflow.models.weights import flat_weights, set_flat_weights
from tadflow.screening import splits


@dataclass(frozen=True)
class PublishedMlp:
    mean_bits: NDArray
    components: NDArray
    weights: NDArray
    scale: float

    @classmethod
    def fit(cls, labels: pd.DataFrame, target: str, steps: int) -> "PublishedMlp":
        scale, rate = (90.0, 1e-2) if target == "da_angle_deg" else (1.0, 1e-4)
        pca = PCA(0.99, svd_solver="full")
        x, y = pca.fit_transform(_bits(labels["smiles"])), labels[target].to_numpy() / scale
        keras.utils.set_random_seed(0)
        # Paddle's weight decay of 1e-5 adds that multiple of each weight to its gradient.
        model = _network(x.shape[1], keras.regularizers.L2(1e-5 / 2))
        model.compile(keras.optimizers.Adam(rate, beta_1=0.9, beta_2=0.99), "mse")
        for _ in range(steps):
            model.train_on_batch(x, y)
        return cls(pca.mean_, pca.components_, flat_weights(model), scale)

    @classmethod
    def load(cls, path: Path) -> "PublishedMlp":
        return cls(**storage.load(path))

    def save(self, path: Path) -> None:
        storage.save(path, vars(self))

    def predict(self, smiles: Iterable[str]) -> NDArray:
        model = _network(len(self.components))
        set_flat_weights(model, self.weights)
        return self.scale * np.ravel(model((_bits(smiles) - self.mean_bits) @ self.components.T))


def held_out(labels: pd.DataFrame, target: str, fold: int, folds: int, steps: int) -> pd.DataFrame:
    """One shuffled fold: each tested molecule's label, prediction and training median."""
    known, tested = list(splits.shuffled(labels["smiles"].tolist(), folds, 0))[fold]
    known, tested = labels.iloc[known], labels.iloc[tested]
    predicted = PublishedMlp.fit(known, target, steps).predict(tested["smiles"])
    return pd.DataFrame(
        {"truth": tested[target], "predicted": predicted, "median": known[target].median()}
    )


def _bits(smiles: Iterable[str]) -> NDArray:
    return np.sign([morgan_counts(Chem.MolFromSmiles(one)) for one in smiles])


def _network(inputs: int, penalty: keras.Regularizer | None = None) -> keras.Model:
    return keras.Sequential(
        [
            keras.Input((inputs,)),
            keras.layers.Dense(587, "relu", kernel_regularizer=penalty),
            keras.layers.Dropout(0.5),
            keras.layers.Dense(256, "relu", kernel_regularizer=penalty),
            keras.layers.Dense(1, kernel_regularizer=penalty),
        ]
    )
