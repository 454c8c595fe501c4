"""A trained network as a graph of Keras operations, and the NumPy that executes any such graph."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse, special

from tadflow.errors import TadflowError
from tadflow.learning.stored import stored

ACTIVATIONS: dict[str, Callable[[NDArray], NDArray]] = {
    "linear": lambda x: x,
    "relu": lambda x: np.maximum(x, 0),
    "leaky_relu": lambda x: np.maximum(x, 0.2 * x),  # Keras's default slope
    "silu": lambda x: x * special.expit(x),
    "softmax": lambda x: special.softmax(x, axis=-1),
}


def _dense(x: Any, kernel: NDArray, bias: NDArray | None = None, *, activation: str) -> NDArray:
    product = x.reshape(-1, x.shape[-1]) @ kernel if x.ndim > 2 else x @ kernel
    if bias is not None:
        product += bias
    return ACTIVATIONS[activation](product.reshape(*x.shape[:-1], kernel.shape[1]))


def _attention(queries: NDArray, values: NDArray, *weights: NDArray) -> tuple[NDArray, NDArray]:
    """The output (row, query, width) and the scores (row, head, query, key)."""
    query, key, value = (
        np.tensordot(x, weights[place], 1) + weights[place + 1]
        for x, place in ((queries, 0), (values, 2), (values, 4))
    )
    scores = np.einsum("rqhd,rkhd->rhqk", query, key) / query.shape[-1] ** 0.5
    scores = special.softmax(scores, axis=-1)
    mixed = np.einsum("rhqk,rkhd->rqhd", scores, value)
    return np.tensordot(mixed, weights[6], 2) + weights[7], scores


def _segment_sum(x: NDArray, segments: NDArray) -> NDArray:
    shape = (segments.max(initial=-1) + 1, len(x))
    return sparse.csr_array((np.ones(len(x), x.dtype), (segments, np.arange(len(x)))), shape) @ x


# By Keras's class names. Each takes its arguments, then its weights; those of its parameters that
# are keyword-only come from the operation's Keras configuration.
OPERATIONS: dict[str, Callable[..., Any]] = {
    "Add": lambda x, y: x + y,
    "Clip": lambda x, *, x_min, x_max: x.clip(x_min, x_max),
    "Concatenate": lambda parts, *, axis: np.concatenate(parts, axis),
    "Dense": _dense,
    "Dropout": lambda x: x,
    "Embedding": lambda x, table: table[x],
    "Exp": lambda x: np.exp(x),
    "ExpandDims": lambda x, *, axis: np.expand_dims(x, axis),
    "Log1p": lambda x: np.log1p(x),
    "Matmul": lambda x, y: x @ y,
    "Mean": lambda x, *, axis, keepdims: x.mean(axis, keepdims=keepdims),
    "MultiHeadAttention": _attention,
    "Multiply": lambda x, y: x * y,
    "Relu": ACTIVATIONS["relu"],
    "Reshape": lambda x, *, newshape: x.reshape(newshape),
    "SegmentSum": _segment_sum,
    "Split": lambda x, *, indices_or_sections, axis: np.split(x, indices_or_sections, axis),
    "Sum": lambda x, *, axis, keepdims: x.sum(axis, keepdims=keepdims),
    "Take": lambda x, indices, *, axis: x.take(indices, axis),
    "TrueDivide": lambda x, y: x / y,
}


@stored("network_node")
@dataclass(frozen=True)
class Node:
    """One call of an operation. A tensor's name is that of an input, or NODE:OUTPUT by place."""

    operation: str
    arguments: list[Any]  # tensors' names, constants, and lists of these
    options: dict[str, Any]
    layer: str = ""  # whose weights it uses; a shared layer has several nodes


@stored("network")
@dataclass(frozen=True)
class Network:
    inputs: dict[str, str]  # each one's dtype
    nodes: list[Node]  # in the order in which they run
    outputs: dict[str, str]  # each one's tensor
    weights: dict[str, list[NDArray]]  # by layer

    def __call__(self, inputs: Mapping[str, Any]) -> dict[str, NDArray]:
        """From arrays, dense or sparse, to the outputs by name."""
        tensors = {name: inputs[name].astype(dtype) for name, dtype in self.inputs.items()}
        for place, node in enumerate(self.nodes):
            if node.operation not in OPERATIONS:
                raise TadflowError(
                    f"the model has a {node.operation} from a later tadflow: upgrade"
                )
            weights = [w.astype(np.float32, copy=False) for w in self.weights.get(node.layer, [])]
            arguments = _looked_up(node.arguments, tensors)
            result = OPERATIONS[node.operation](*arguments, *weights, **node.options)
            results = result if isinstance(result, list | tuple) else [result]
            tensors |= {f"{place}:{output}": tensor for output, tensor in enumerate(results)}
        return {name: tensors[tensor] for name, tensor in self.outputs.items()}

    def halved(self) -> Network:
        """With its weights rounded to 16 bits, which halves the file."""
        rounded = {name: [w.astype(np.float16) for w in ws] for name, ws in self.weights.items()}
        return replace(self, weights=rounded)


def _looked_up(argument: Any, tensors: dict[str, Any]) -> Any:
    # As a recursive closure, this would be a reference cycle that keeps every call's tensors.
    if isinstance(argument, list):
        return [_looked_up(part, tensors) for part in argument]
    return tensors[argument] if isinstance(argument, str) else argument
