"""ESIN, the electronic-structure-infused network (doi 10.1038/s41377-024-01713-w), in Keras."""

from collections.abc import Callable
from typing import Any

import keras
from keras import layers, ops

from tadflow.config import MEDIA
from tadflow.features.sampling import SHELL_SLOTS, SHELL_STARTS
from tadflow.models.designs import Design

Tensor = Any

ELEMENT_COUNT, ELEMENT_WIDTH = 54, 32
GROUP_WIDTH, SCORER_WIDTH, HEADS = 32, 48, 4


class _FlatDense(layers.Dense):
    """One matrix product for all leading axes, which is faster than a batch of them."""

    def call(self, inputs: Tensor) -> Tensor:
        rows = super().call(ops.reshape(inputs, (-1, inputs.shape[-1])))
        return ops.reshape(rows, (-1, *inputs.shape[1:-1], self.units))


def network(design: Design, shapes: dict[str, tuple[int, ...]]) -> keras.Model:
    """From feature tensors to PLQY (0-1) in each medium, and 4 x 4 attention weights."""
    inputs = {name: keras.Input(shape, name=name) for name, shape in shapes.items()}

    def dense(width: int, activation: str | None = "leaky_relu") -> layers.Layer:
        return _FlatDense(width, activation, kernel_regularizer=keras.regularizers.L2(design.l2))

    transformer = design.variant == "transformer"
    bits = inputs["short_fingerprints" if transformer else "fingerprints"]
    parts = [dense(design.fingerprint_width)(layers.Dropout(design.dropout)(bits))]
    if design.variant != "fingerprint":
        parts.append(_aggregate(inputs, dense, design.atom_width))
        groups = ops.reshape(
            ops.log1p(inputs["modifications"]), (-1, 4, 2 * shapes["modifications"][1])
        )
        parts.append(dense(GROUP_WIDTH)(groups))
    orbitals = dense(design.orbital_width)(
        layers.Dropout(design.dropout)(ops.concatenate(parts, -1))
    )

    if transformer:
        # Self-attention alone cannot tell which orbital is which.
        orbitals = orbitals + dense(design.orbital_width, None)(orbitals[..., :1] * 0 + ops.eye(4))
        attend = layers.MultiHeadAttention(HEADS, design.orbital_width // HEADS)
        # Layers this wide collapse to a constant at the paper's learning rate, unless damped.
        damping = design.orbital_width**-0.5
        mixed, by_head = attend(orbitals, damping * orbitals, return_attention_scores=True)
        pooled = damping * ops.sum(orbitals + mixed, axis=1)
        attention = ops.mean(by_head, axis=1)
    else:
        weights = dense(4, "softmax")(dense(SCORER_WIDTH)(layers.Flatten()(orbitals)))
        pooled = ops.sum(weights[..., None] * orbitals, axis=1)
        attention = ops.repeat(weights[:, None], 4, axis=1)

    score = dense(1, None)(dense(design.readout_width)(layers.Dropout(design.dropout)(pooled)))
    scores = ops.repeat(score, len(MEDIA), axis=1)
    if design.knows_medium:
        scores = scores + dense(len(MEDIA), None)(ops.ones_like(score))
    # Linear, and clipped only in use: at the paper's learning rate a sigmoid saturates for good.
    return keras.Model(inputs, [0.6 + 0.2 * scores, attention])


def _aggregate(inputs: dict[str, Tensor], dense: Callable[..., layers.Layer], width: int) -> Tensor:
    """Eq. 1, from the outer shell inwards; then the centres, weighted by their Hirshfeld shares."""
    elements = layers.Embedding(ELEMENT_COUNT, ELEMENT_WIDTH)(inputs["elements"])
    atoms = dense(width, None)(ops.concatenate([elements, inputs["atom_vectors"]], -1))
    present = ops.cast(inputs["elements"] > 0, "float32")[..., None]
    lengths = inputs["parent_distances_angstrom"][..., None]
    sigma, sigma_out = dense(width), dense(width)

    def shell(tensor: Tensor, depth: int) -> Tensor:
        return tensor[:, :, :, SHELL_STARTS[depth] : SHELL_STARTS[depth + 1]]

    state = shell(atoms, 3)
    for depth in (2, 1, 0):
        parents = ops.cast(shell(inputs["parents"], depth + 1), "int32")
        links = ops.swapaxes(
            ops.one_hot(parents, SHELL_SLOTS[depth]) * shell(present, depth + 1), -1, -2
        )
        outer = sigma(ops.concatenate([state, shell(lengths, depth + 1)], -1))
        own = sigma(ops.concatenate([shell(atoms, depth), shell(lengths, depth) * 0], -1))
        state = sigma_out(
            (ops.matmul(links, outer) + own) / (ops.sum(links, -1, keepdims=True) + 1)
        )
    return ops.sum(inputs["centre_shares"][..., None] * state[:, :, :, 0], axis=2)
