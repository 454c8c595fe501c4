"""Molecules as arrays. Those of one size are stacked, so that NumPy treats many in one call."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from rdkit import Chem

if TYPE_CHECKING:
    from tadflow.features.samples import Molecules

Floats = NDArray[np.floating]
Integers = NDArray[np.integer]
Flags = NDArray[np.bool_]

RADIUS = 3
STACK_PAIRS = 100_000  # atom pairs in a stack: bounds the memory, and stays in the CPU's cache


@dataclass(frozen=True)
class Graph:
    """The heavy atoms of one molecule."""

    atoms: Integers  # element, neighbours with hydrogens, charge, smallest ring
    bond_orders: Floats
    distances_bonds: Integers
    inter_ring_bonds: Integers  # the atom pairs of the single bonds that join two ring systems


INTER_RING_BOND = Chem.MolFromSmarts("[R]-!@[R]")
_ATOM_GETTERS = Chem.Atom.GetAtomicNum, Chem.Atom.GetTotalDegree, Chem.Atom.GetFormalCharge


def to_graph(mol: Chem.Mol) -> Graph:
    if mol.GetNumAtoms() != mol.GetNumHeavyAtoms():
        mol = Chem.RemoveAllHs(mol)
    indices = range(mol.GetNumAtoms())
    atoms = list(map(mol.GetAtomWithIdx, indices))
    columns = [list(map(getter, atoms)) for getter in _ATOM_GETTERS]
    ring_sizes = list(map(mol.GetRingInfo().MinAtomRingSize, indices))
    return Graph(
        np.array([*columns, ring_sizes], dtype=np.int16).T,
        Chem.GetAdjacencyMatrix(mol, useBO=True).astype(np.float16),
        Chem.GetDistanceMatrix(mol).astype(np.int16),
        np.array(mol.GetSubstructMatches(INTER_RING_BOND), dtype=np.int16).reshape(-1, 2),
    )


class Stack:
    """Graphs of equal size. The first axis of every array is the molecule."""

    def __init__(self, graphs: Sequence[Graph]) -> None:
        atoms = np.stack([graph.atoms for graph in graphs]).astype(np.int64)
        self.element, self.connections, self.charge, self.ring_size = atoms.transpose(2, 0, 1)
        self.bond_orders = np.stack([graph.bond_orders for graph in graphs]).astype(np.float32)
        self.distances_bonds = np.stack([g.distances_bonds for g in graphs]).astype(np.float32)
        self.bonded = (self.bond_orders > 0).astype(np.float32)
        self.degree = self.bonded.sum(axis=2)
        self.hydrogens = self.connections - self.degree
        # Each inter-ring bond has two sides, which follow each other in these arrays.
        pairs = np.concatenate([graph.inter_ring_bonds for graph in graphs]).astype(np.int64)
        self.inter_ring_count = np.array([len(graph.inter_ring_bonds) for graph in graphs])
        self.side_owner = np.repeat(np.arange(len(graphs)), 2 * self.inter_ring_count)
        self.side_atom, self.side_partner = pairs.ravel(), pairs[:, ::-1].ravel()

    def around(self, values: Floats | Flags | Integers) -> Floats:
        """For each atom, the sum over its neighbours."""
        return np.matvec(self.bonded, values.astype(np.float32))

    @cached_property
    def environments(self) -> NDArray[np.uint64]:
        """Morgan's identifiers by radius, molecule and atom, for the whole stack at once."""
        code = np.zeros(self.element.shape, dtype=np.uint64)
        for part in (self.element, self.connections, self.degree, self.charge, self.ring_size):
            code = scramble(code + part.astype(np.int64).astype(np.uint64))
        owner, atom, neighbour = np.nonzero(self.bonded)
        order = (2 * self.bond_orders[owner, atom, neighbour]).astype(np.uint64)
        shells = [code]
        for _ in range(RADIUS):
            total = shells[-1].copy()
            np.add.at(total, (owner, atom), scramble(shells[-1][owner, neighbour] + order))
            shells.append(scramble(total))
        return np.stack(shells)


def scramble(code: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """The SplitMix64 hash: the same on every machine, which a saved model relies on."""
    code = code + np.uint64(0x9E3779B97F4A7C15)
    code = (code ^ (code >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    code = (code ^ (code >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return code ^ (code >> np.uint64(31))


def stacks(graphs: Sequence[Graph]) -> Iterator[tuple[list[int], Stack]]:
    """Each stack, with the places of its molecules in `graphs`."""
    by_size = defaultdict(list)
    for place, graph in enumerate(graphs):
        by_size[len(graph.atoms)].append(place)
    for size, places in by_size.items():
        step = max(1, STACK_PAIRS // size**2)
        for start in range(0, len(places), step):
            chosen = places[start : start + step]
            yield chosen, Stack([graphs[place] for place in chosen])


def compute(molecules: Molecules) -> NDArray[np.object_]:
    """The block of each molecule's `Graph`."""
    return np.array([to_graph(mol) for mol in molecules.mols], dtype=object)
