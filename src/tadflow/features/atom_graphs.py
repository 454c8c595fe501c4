"""Each molecule's atoms and bonds, as a graph network reads them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from tadflow.features.graphs import Floats, Graph, Integers
from tadflow.features.inter_ring_bonds import spans
from tadflow.features.samples import Molecules

ELEMENTS = (5, 6, 7, 8, 9, 14, 15, 16, 17, 34, 35, 53)
POOLS = 4  # by S1's hole, by its electron, by T1, and by all atoms alike
USUAL_ATOMS = 50


@dataclass(frozen=True)
class AtomGraphs:
    """The heavy atoms of all molecules, end to end."""

    sizes: Integers  # of each molecule
    atoms: Floats  # atom, feature
    shares: Floats  # atom, pool
    bonded: sparse.csr_array  # atom, atom

    def __getitem__(self, molecules: Integers) -> AtomGraphs:
        rows = spans(self.sizes, molecules)
        bonded = self.bonded[rows]
        # Neighbours move with their molecule.
        moves = np.repeat(np.arange(len(rows)) - rows, np.diff(bonded.indptr))
        parts = bonded.data, bonded.indices + moves, bonded.indptr
        square = sparse.csr_array(parts, (len(rows), len(rows)))
        return AtomGraphs(self.sizes[molecules], self.atoms[rows], self.shares[rows], square)

    def pooling(self) -> sparse.csr_array:
        """(molecule × pool, atom): sums atoms by their shares."""
        owners = np.repeat(np.arange(len(self.sizes)), self.sizes)
        rows = (POOLS * owners[:, None] + np.arange(POOLS)).ravel()
        columns = np.repeat(np.arange(len(owners)), POOLS)
        return sparse.csr_array((self.shares.ravel(), (rows, columns)))


def compute(molecules: Molecules) -> AtomGraphs:
    graphs, solution = molecules["graphs"], molecules["pi_solution"]
    sizes = np.array([len(graph.atoms) for graph in graphs])
    element, connections, charge, ring_size = np.vstack([graph.atoms for graph in graphs]).T
    hole, electron = (np.hstack(list(solution[name])) for name in ("hole", "electron"))
    atom, neighbour, orders = bond_list(graphs)

    def bonds(order: float) -> Floats:
        return np.bincount(atom, orders == order, len(element)).astype(np.float32)

    features = [
        element[:, None] == ELEMENTS,
        connections[:, None] == (1, 2, 3, 4),
        np.bincount(atom, minlength=len(element))[:, None] == (1, 2, 3, 4),
        ring_size[:, None] == (0, 5, 6),
        *(charge, ring_size > 6, bonds(1.5) > 0, bonds(1) / 2, bonds(2)),
        *(3 * np.sqrt(shares.T.clip(0)) for shares in (hole, electron)),
    ]
    pools = [
        hole[0],
        electron[0],
        (hole[1] + electron[1]) / 2,
        np.full(len(element), 1 / USUAL_ATOMS),
    ]
    return AtomGraphs(
        sizes,
        np.column_stack(features).astype(np.float32),
        np.column_stack(pools).astype(np.float32),
        sparse.csr_array((np.ones(len(atom), np.float32), (atom, neighbour)), (len(element),) * 2),
    )


def bond_list(graphs: Sequence[Graph]) -> tuple[Integers, Integers, Floats]:
    """Each bond in both directions: its two atoms, counted through all graphs, and its order."""
    sizes = np.array([len(graph.atoms) for graph in graphs])
    cells = [np.flatnonzero(graph.distances_bonds == 1) for graph in graphs]
    orders = [graph.bond_orders.take(at) for graph, at in zip(graphs, cells, strict=True)]
    owners = np.repeat(np.arange(len(graphs)), [len(at) for at in cells])
    firsts = (sizes.cumsum() - sizes)[owners]
    atom, neighbour = np.divmod(np.concatenate(cells), sizes[owners])
    return firsts + atom, firsts + neighbour, np.concatenate(orders, dtype=float)
