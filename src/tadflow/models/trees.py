"""Extremely randomised trees, fitted by scikit-learn and kept as plain arrays."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Trees:
    """The nodes of all trees, end to end. A leaf is its own child."""

    roots: NDArray
    children: NDArray  # node, (left, right)
    columns: NDArray
    thresholds: NDArray
    values: NDArray

    @classmethod
    def fit(cls, x: NDArray, y: NDArray, seed: int, count: int = 200) -> "Trees":
        from sklearn.ensemble import ExtraTreesRegressor  # slow to import; only training needs it

        forest = ExtraTreesRegressor(count, min_samples_leaf=2, max_features=0.2, random_state=seed)
        trees = [estimator.tree_ for estimator in forest.fit(x, y).estimators_]
        sizes = [tree.node_count for tree in trees]
        roots = np.cumsum([0, *sizes[:-1]])
        local = np.vstack([np.column_stack([t.children_left, t.children_right]) for t in trees])
        own = np.arange(sum(sizes))[:, None]
        return cls(
            roots,
            np.where(local < 0, own, local + np.repeat(roots, sizes)[:, None]).astype(np.int32),
            np.concatenate([tree.feature.clip(0) for tree in trees]).astype(np.int16),
            np.concatenate([tree.threshold for tree in trees]).astype(np.float32),
            np.concatenate([tree.value[:, 0, 0] for tree in trees]).astype(np.float32),
        )

    def predict(self, x: NDArray) -> NDArray:
        rows, nodes = np.arange(len(x))[:, None], np.tile(self.roots, (len(x), 1))
        while True:
            goes_right = x[rows, self.columns[nodes]] > self.thresholds[nodes]
            below = self.children[nodes, goes_right.astype(int)]
            if (below == nodes).all():
                return self.values[nodes].mean(axis=1, dtype=float)
            nodes = below
