"""ESIN, the electronic-structure-infused network (doi 10.1038/s41377-024-01713-w), in Keras."""

from dataclasses import dataclass
from typing import Any

from tadflow.config import Variant
from tadflow.learning.networks.backend import keras
from tadflow.learning.networks.training import Shapes

Tensor = Any
layers, ops = keras.layers, keras.ops

ELEMENT_COUNT, ELEMENT_WIDTH = 54, 32  # up to iodine; the width is the paper's
GROUP_WIDTH, SCORER_WIDTH, HEADS = 32, 48, 4  # ours: the paper gives only the total size
OUTERMOST_SHELL = 3
OUTPUT_SCALE = 0.2  # about the spread of the targets that it is given
INDICES = ("elements", "receivers", "centre_orbitals")


@dataclass(frozen=True)
class EsinArchitecture:
    variant: Variant
    atom_width: int
    fingerprint_width: int
    orbital_width: int
    readout_width: int
    dropout: float = 0.0
    l2: float = 1e-4
    reads_environment: bool = False  # beside the orbitals, and not only as an offset

    def build(self, shapes: Shapes) -> keras.Model:
        """From `esin_tensors.unpadded`, and an `environment` (molecule, column) if there is one.

        It gives `values` (molecule, 1) and the orbitals' `attention` (molecule, 4). The
        transformer's is the mean over the queries of its `attention_matrix` (molecule, 4, 4).
        """
        inputs: dict[str, Tensor] = {}

        def read(name: str) -> Tensor:
            dtype = "int32" if name.startswith(INDICES) else "float32"
            inputs[name] = keras.Input(shapes[name], dtype=dtype, name=name)
            return inputs[name]

        transformer = self.variant == "transformer"
        bits = self._dropped(read("short_fingerprints" if transformer else "fingerprints"))
        parts = [self._dense("fingerprint", self.fingerprint_width)(bits)]
        if self.variant != "fingerprint":
            parts.append(self._aggregated(read))
            parts.append(self._dense("groups", GROUP_WIDTH)(ops.log1p(read("modifications"))))
        joined = self._dropped(ops.concatenate(parts, -1))
        orbitals = self._dense("orbital", self.orbital_width)(joined)

        if transformer:
            pooled, outputs = self._self_attention(orbitals, read("which_orbital"))
        else:
            pooled, outputs = self._fc_attention(orbitals)
        pooled = self._dropped(pooled)
        environment = read("environment") if "environment" in shapes else None
        if environment is not None and self.reads_environment:
            pooled = ops.concatenate([pooled, environment], -1)
        hidden = self._dense("readout", self.readout_width)(pooled)
        # Linear, and clipped only in use: at the paper's rate a sigmoid saturates for good.
        score = self._dense("score", 1, None)(hidden)
        if environment is not None:
            offset = layers.Dense(1, kernel_initializer="zeros", name="environment_offset")
            score = score + offset(environment)
        return keras.Model(inputs, {"values": OUTPUT_SCALE * score} | outputs)

    def _aggregated(self, read: Any) -> Tensor:
        """Eq. 1 from the outer shell inwards; then the centres, by their Hirshfeld shares."""
        embed = layers.Embedding(ELEMENT_COUNT, ELEMENT_WIDTH, name="element")
        project = self._dense("atom", self.atom_width, None)
        message, update = (self._dense(name, self.atom_width) for name in ("message", "update"))

        def shell(depth: int) -> Tensor:
            parts = [embed(read(f"elements_{depth}")), read(f"atom_vectors_{depth}")]
            return project(ops.concatenate(parts, -1))

        state = shell(OUTERMOST_SHELL)
        for depth in range(OUTERMOST_SHELL, 0, -1):
            senders = ops.concatenate([state, shell(depth - 1)], 0)
            messages = message(ops.concatenate([senders, read(f"lengths_{depth}")], -1))
            shared = read(f"message_shares_{depth}") * messages
            state = update(ops.segment_sum(shared, read(f"receivers_{depth}")))
        return ops.segment_sum(read("centre_shares") * state, read("centre_orbitals"))

    def _fc_attention(self, orbitals: Tensor) -> tuple[Tensor, dict[str, Tensor]]:
        side_by_side = ops.reshape(orbitals, (-1, 4 * self.orbital_width))
        hidden = self._dense("scorer", SCORER_WIDTH)(side_by_side)
        weights = self._dense("orbital_weights", 4, "softmax")(hidden)
        stacked = ops.reshape(orbitals, (-1, 4, self.orbital_width))
        return ops.sum(ops.expand_dims(weights, -1) * stacked, axis=1), {"attention": weights}

    def _self_attention(self, orbitals: Tensor, which: Tensor) -> tuple[Tensor, dict[str, Tensor]]:
        # Self-attention alone cannot tell which orbital is which.
        placed = orbitals + self._dense("position", self.orbital_width, None)(which)
        stacked = ops.reshape(placed, (-1, 4, self.orbital_width))
        attend = layers.MultiHeadAttention(HEADS, self.orbital_width // HEADS, name="heads")
        # Layers this wide collapse to a constant at the paper's learning rate, unless damped.
        damping = self.orbital_width**-0.5
        mixed, by_head = attend(stacked, damping * stacked, return_attention_scores=True)
        matrix = ops.mean(by_head, axis=1)
        outputs = {"attention": ops.mean(matrix, axis=1), "attention_matrix": matrix}
        return damping * ops.sum(stacked + mixed, axis=1), outputs

    def _dense(self, name: str, width: int, activation: str | None = "leaky_relu") -> Any:
        penalty = keras.regularizers.L2(self.l2)
        return layers.Dense(width, activation, kernel_regularizer=penalty, name=name)

    def _dropped(self, tensor: Tensor) -> Tensor:
        return layers.Dropout(self.dropout)(tensor)
