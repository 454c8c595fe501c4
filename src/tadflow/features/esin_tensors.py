"""The block of ESIN's tensors, and the form in which the network reads them."""

from dataclasses import fields

import numpy as np
from numpy.typing import NDArray

from tadflow.features.records import Tensors
from tadflow.features.samples import Molecules
from tadflow.features.sampling import SHELL_STARTS

STAGES = ("tensors",)


def compute(molecules: Molecules) -> dict[str, NDArray]:
    """The fields of `Tensors`, stacked; zeros for a molecule whose chemistry failed."""
    records = molecules.records["tensors"]
    example = next(record for record in records if record is not None)
    block = {}
    for name in (field.name for field in fields(Tensors)):
        blank = np.zeros_like(getattr(example, name))
        block[name] = np.stack([getattr(record, name, blank) for record in records])
    return block


def unpadded(tensors: dict[str, NDArray]) -> dict[str, NDArray]:
    """A row for each sampled atom, shell by shell, and a row for each orbital.

    Two thirds of the tensors' slots are padding, which would cost as much to train on as atoms do.
    """
    inputs = {}
    inner_rows: NDArray = np.empty(0, dtype=int)
    for depth in range(len(SHELL_STARTS) - 1):
        slots = np.s_[:, :, :, SHELL_STARTS[depth] : SHELL_STARTS[depth + 1]]
        present = tensors["elements"][slots] > 0
        molecule, orbital, centre, _ = np.nonzero(present)
        inputs[f"elements_{depth}"] = tensors["elements"][slots][present]
        inputs[f"atom_vectors_{depth}"] = tensors["atom_vectors"][slots][present]
        if depth == 0:
            inputs["centre_orbitals"] = 4 * molecule + orbital
            inputs["centre_shares"] = tensors["centre_shares"][molecule, orbital, centre, None]
        else:
            parents = inner_rows[molecule, orbital, centre, tensors["parents"][slots][present]]
            # An inner atom receives a message from each outer atom under it, then its own.
            own = np.arange(len(inputs[f"elements_{depth - 1}"]))
            receivers = np.concatenate([parents, own])
            inputs[f"receivers_{depth}"] = receivers
            inputs[f"message_shares_{depth}"] = 1 / np.bincount(receivers)[receivers, None]
            lengths_angstrom = tensors["parent_distances_angstrom"][slots][present]
            inputs[f"lengths_{depth}"] = np.concatenate([lengths_angstrom, 0 * own])[:, None]
        inner_rows = present.cumsum().reshape(present.shape) - 1

    orbitals = 4 * len(tensors["elements"])
    for name in ("fingerprints", "short_fingerprints", "modifications"):
        inputs[name] = tensors[name].reshape(orbitals, -1)
    inputs["which_orbital"] = np.eye(4)[np.arange(orbitals) % 4]
    return inputs
