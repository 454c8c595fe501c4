"""Training and running ESINs. TensorFlow places the work on a GPU if it finds one."""

from dataclasses import dataclass
from functools import cache

import keras
import numpy as np
import tensorflow as tf
from numpy.typing import NDArray

from tadflow.chemistry.records import MODE_COUNT
from tadflow.config import Ablation
from tadflow.features.dataset import Dataset, Features
from tadflow.models.designs import Design
from tadflow.models.esin import network
from tadflow.models.weights import flat_weights, set_flat_weights

Shapes = tuple[tuple[str, tuple[int, ...]], ...]
PREDICTION_BATCH = 256


@dataclass(frozen=True)
class Ensemble:
    design: Design
    weights: NDArray  # member, parameter
    without: Ablation | None = None

    @classmethod
    def fit(
        cls, design: Design, data: Dataset, members: int, seed: int, without: Ablation | None = None
    ) -> "Ensemble":
        tensors = _inputs(data.features, without)
        targets = data.plqy_percent / 100
        if not design.knows_medium:
            targets = np.where(np.eye(targets.shape[1])[data.primary_medium], targets, np.nan)
        trainer = _trainer(design, _shapes(tensors))
        seeds = np.random.default_rng(seed).integers(2**31, size=members).tolist()
        return cls(design, np.array([trainer.fit(tensors, targets, one) for one in seeds]), without)

    def by_member(self, features: Features) -> tuple[NDArray, NDArray]:
        """PLQY in percent (member, molecule, medium) and attention (member, molecule, 4, 4)."""
        tensors = _inputs(features, self.without)
        model = _network(self.design, _shapes(tensors))
        batches = [
            {name: array[start : start + PREDICTION_BATCH] for name, array in tensors.items()}
            for start in range(0, len(features), PREDICTION_BATCH)
        ]
        outputs = []
        for flat in self.weights:
            set_flat_weights(model, flat)
            outputs.append([np.concatenate(x) for x in zip(*map(model, batches), strict=True)])
        plqy, attention = map(np.array, zip(*outputs, strict=True))
        return 100 * plqy.astype(float).clip(0, 1), attention.astype(float)


def _inputs(features: Features, without: Ablation | None) -> dict[str, NDArray]:
    tensors = {name: array.astype(np.float32) for name, array in features.tensors.items()}
    if without == "vibrations":
        tensors["atom_vectors"][..., : 4 * MODE_COUNT] = 0
    elif without == "sampling":
        tensors["elements"][..., 1:] = 0  # all but the centres become padding
    elif without == "fingerprints":
        tensors["fingerprints"][:] = tensors["short_fingerprints"][:] = 0
    return tensors


def _shapes(tensors: dict[str, NDArray]) -> Shapes:
    return tuple((name, array.shape[1:]) for name, array in tensors.items())


@cache
def _network(design: Design, shapes: Shapes) -> keras.Model:
    return network(design, dict(shapes))


class _Trainer:
    """One traced training step, reused by every fold and member: tracing costs more than a fit."""

    def __init__(self, design: Design, shapes: Shapes) -> None:
        tf.config.experimental.enable_op_determinism()
        self._design, self._shapes = design, dict(shapes)
        self._model = network(design, self._shapes)
        self._optimiser = keras.optimizers.Adam(design.learning_rate)
        self._optimiser.build(self._model.trainable_variables)
        self._fresh_optimiser = [variable.numpy() for variable in self._optimiser.variables]
        batch = {name: tf.TensorSpec((None, *shape)) for name, shape in shapes}
        self._step = tf.function(
            self._descend, input_signature=[batch, tf.TensorSpec((None, None))], autograph=False
        )

    def fit(self, tensors: dict[str, NDArray], targets: NDArray, seed: int) -> NDArray:
        keras.utils.set_random_seed(seed)
        fresh = network(self._design, self._shapes).variables + self._fresh_optimiser
        for variable, value in zip(
            self._model.variables + self._optimiser.variables, fresh, strict=True
        ):
            variable.assign(value)
        rng = np.random.default_rng(seed)
        batch_count = -(-len(targets) // self._design.batch_size)
        for _ in range(self._design.epochs):
            for rows in np.array_split(rng.permutation(len(targets)), batch_count):
                batch = {name: array[rows] for name, array in tensors.items()}
                self._step(batch, targets[rows].astype(np.float32))
        return flat_weights(self._model)

    def _descend(self, batch: dict[str, tf.Tensor], targets: tf.Tensor) -> None:
        measured = tf.math.is_finite(targets)
        with tf.GradientTape() as tape:
            plqy, _ = self._model(batch, training=True)
            errors = tf.where(measured, plqy - tf.where(measured, targets, 0), 0)
            count = tf.reduce_sum(tf.cast(measured, tf.float32))
            loss = tf.reduce_sum(errors**2) / count + tf.add_n(self._model.losses)
        variables = self._model.trainable_variables
        self._optimiser.apply(tape.gradient(loss, variables), variables)


_trainer = cache(_Trainer)
