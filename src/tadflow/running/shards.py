"""Cache entries in a form small enough to commit: rounded, and compressed together.

A shard is `STAGE/NNNN.json.xz`, and is never rewritten, so git stores each entry once. Entries keep
their cache keys: only the same method of the same stage uses them, whatever becomes of the others.
"""

import json
import lzma
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from tadflow import storage
from tadflow.errors import TadflowError
from tadflow.paths import WORKFLOW, atomic
from tadflow.running.cache import Cache
from tadflow.running.layout import Molecule

TRAINING_CHEMISTRY = WORKFLOW / "training_chemistry"  # in a checkout; a wheel has none
FORMAT_VERSION = 1
DECIMALS = 4  # of every array: Å, eV, cm⁻¹, and components of unit vectors and of weights


def append(cache: Cache, stage: str, molecules: Iterable[Molecule], folder: Path) -> int:
    """Put the cached entries that no shard has yet into a new one, and count them."""
    shards = sorted((folder / stage).glob("[0-9]*.json.xz"))
    known = {name for shard in shards for name in _read(shard)}
    entries = {}
    for molecule in molecules:
        path = cache.entry(stage, molecule)
        name = path.relative_to(cache.folder).as_posix()
        if name not in known and (outcome := cache.load(stage, molecule)) and not outcome.failure:
            entries[name] = _rounded(storage.load(path))
    if entries:
        number = int(shards[-1].name.partition(".")[0]) + 1 if shards else 1
        text = json.dumps(
            {"format_version": FORMAT_VERSION, "entries": entries}, separators=(",", ":")
        )
        with atomic(folder / stage / f"{number:04}.json.xz") as partial:
            partial.write_bytes(lzma.compress(text.encode()))
    return len(entries)


def unpack(cache: Cache, folder: Path = TRAINING_CHEMISTRY) -> set[Path]:
    """Add the shards' entries to the cache, which keeps those that it has, and name them."""
    paths = set()
    for shard in sorted(folder.glob("*/[0-9]*.json.xz")):
        for name, entry in _read(shard).items():
            paths.add(path := cache.folder / name)
            if not path.exists():
                storage.save(path, _restored(entry))
    return paths


def _read(shard: Path) -> dict[str, Any]:
    try:
        contents = json.loads(lzma.decompress(shard.read_bytes()))
    except lzma.LZMAError:
        raise TadflowError(f"{shard} is damaged: restore it from git, or delete it") from None
    if contents["format_version"] > FORMAT_VERSION:
        raise TadflowError(f"{shard} is from a later tadflow: upgrade to open it")
    return contents["entries"]


def _rounded(fields: dict[str, Any]) -> dict[str, Any]:
    arrays = {
        name: [value.dtype.name, np.rint(value.astype(float) * 10**DECIMALS).astype(int).tolist()]
        for name, value in fields.items()
        if isinstance(value, np.ndarray)
    }
    return {"arrays": arrays, "others": {k: v for k, v in fields.items() if k not in arrays}}


def _restored(entry: dict[str, Any]) -> dict[str, Any]:
    return entry["others"] | {
        name: (np.array(whole) / 10**DECIMALS).astype(dtype)
        for name, (dtype, whole) in entry["arrays"].items()
    }
