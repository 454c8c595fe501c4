"""Models as JSON and arrays, never pickles. A file can name only the classes registered here."""

from collections.abc import Callable
from dataclasses import fields
from importlib import import_module
from pkgutil import iter_modules
from typing import Any

import numpy as np
from scipy import sparse

from tadflow.errors import TadflowError
from tadflow.learning import estimators

_CLASSES: dict[str, type] = {}


def stored[Class: type](name: str) -> Callable[[Class], Class]:
    """Let a dataclass be stored under a name that never changes. A new field needs a default."""

    def register(kind: Class) -> Class:
        _CLASSES[name] = kind
        return kind

    return register


def packed(item: Any) -> dict[str, Any]:
    """The item as a JSON `tree`, beside the arrays to which that refers."""
    names = {kind: name for name, kind in _CLASSES.items()}
    arrays: dict[str, Any] = {}

    def pack(value: Any) -> Any:
        if type(value) in names:
            parts = {field.name: getattr(value, field.name) for field in fields(value)}
            return {"class": names[type(value)], "fields": pack(parts)}
        if isinstance(value, np.ndarray):
            arrays[name := f"array_{len(arrays)}"] = value
            return {"array": name}
        if isinstance(value, sparse.csr_array):
            return {"sparse": pack([value.data, value.indices, value.indptr]), "shape": value.shape}
        if isinstance(value, dict):
            return {"dict": {key: pack(part) for key, part in value.items()}}
        if isinstance(value, list | tuple):
            return [pack(part) for part in value]
        return value.item() if isinstance(value, np.generic) else value

    return {"tree": pack(item)} | arrays


def unpacked(contents: dict[str, Any]) -> Any:
    """The inverse of `packed`, but that tuples come back as lists."""
    for module in iter_modules(estimators.__path__):
        import_module(f"{estimators.__name__}.{module.name}")

    def unpack(node: Any) -> Any:
        match node:
            case {"class": name} if name not in _CLASSES:
                raise TadflowError(f"the model has a {name!r} from a later tadflow: upgrade")
            case {"class": name, "fields": parts}:
                return _CLASSES[name](**unpack(parts))
            case {"array": name}:
                return contents[name]
            case {"sparse": parts, "shape": shape}:
                return sparse.csr_array(tuple(unpack(parts)), shape=tuple(shape))
            case {"dict": parts}:
                return {key: unpack(part) for key, part in parts.items()}
            case list():
                return [unpack(part) for part in node]
        return node

    return unpack(contents["tree"])
