"""What the substructure stage stores for a molecule."""

from dataclasses import dataclass

from numpy.typing import NDArray


@dataclass(frozen=True)
class Tensors:
    """The first axis is the orbital, then come the centre and the node. Zeros are padding."""

    elements: NDArray  # atomic numbers
    atom_vectors: NDArray
    parents: NDArray  # a node's parent, as a place in the shell before
    parent_distances_angstrom: NDArray
    centre_shares: NDArray  # orbital, centre: Hirshfeld weights scaled to sum to 1
    fingerprints: NDArray  # orbital, bit
    short_fingerprints: NDArray  # for the transformer
    modifications: NDArray  # orbital, kind of group, (count, mean distance in Å)

    def summary(self) -> dict[str, float]:
        return {}
