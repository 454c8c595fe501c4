"""The one stored format: arrays and a JSON header in a zip file, never a pickle."""

import json
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any, get_args

import numpy as np

from tadflow.errors import TadflowError
from tadflow.paths import atomic

FORMAT_VERSION = 1


def save(path: Path, values: dict[str, Any]) -> None:
    """Arrays are stored as they are, and every other value as JSON."""
    arrays: dict[str, Any] = {k: v for k, v in values.items() if isinstance(v, np.ndarray)}
    header = {name: value for name, value in values.items() if name not in arrays}
    text = json.dumps(header | {"format_version": FORMAT_VERSION})
    with atomic(path) as partial:
        np.savez_compressed(partial, header=np.bytes_(text), **arrays)


def load(path: Path) -> dict[str, Any]:
    """Zip checksums make a damaged file raise instead of giving wrong numbers."""
    with path.open("rb") as file, np.load(file) as stored:
        arrays = dict(stored)
    header = json.loads(arrays.pop("header").item())
    if (version := header.pop("format_version")) > FORMAT_VERSION:
        raise TadflowError(f"{path} has format {version}, from a later tadflow: upgrade to open it")
    return header | arrays


def flattened(item: Any, prefix: str = "") -> dict[str, Any]:
    """The fields of nested dataclasses, under dotted names."""
    flat: dict[str, Any] = {}
    for name, value in vars(item).items():
        flat |= (
            flattened(value, f"{prefix}{name}.") if is_dataclass(value) else {prefix + name: value}
        )
    return flat


def rebuilt[Stored](kind: type[Stored], flat: dict[str, Any], prefix: str = "") -> Stored:
    """The inverse of `flattened`. Classes come from the field types, never from the file.

    A field that was added after the file was written takes its default.
    """
    values = {}
    for field in fields(kind):  # type: ignore[arg-type]
        name = prefix + field.name
        inner: Any = (get_args(field.type) or [field.type])[0]
        if name in flat:
            values[field.name] = flat[name]
        elif any(key.startswith(f"{name}.") for key in flat):
            values[field.name] = rebuilt(inner, flat, f"{name}.")
    return kind(**values)
