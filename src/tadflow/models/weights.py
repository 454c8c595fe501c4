"""A network's weights as one array. Stored so, a model needs none of Keras's own file formats."""

import keras
import numpy as np
from numpy.typing import NDArray


def flat_weights(model: keras.Model) -> NDArray:
    return np.concatenate([weight.ravel() for weight in model.get_weights()])


def set_flat_weights(model: keras.Model, flat: NDArray) -> None:
    ends = np.cumsum([np.prod(variable.shape) for variable in model.weights])
    for variable, part in zip(model.weights, np.split(flat, ends[:-1]), strict=True):
        variable.assign(part.reshape(variable.shape))
