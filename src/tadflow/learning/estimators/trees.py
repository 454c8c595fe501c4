"""Decision trees as plain arrays, so that running them needs no training library."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from tadflow.features.graphs import Floats, Integers
from tadflow.learning.stored import stored

NODES_AT_ONCE = 30_000  # rows times trees: stays in the CPU's cache


@stored("trees")
@dataclass(frozen=True)
class Trees:
    """The nodes of all trees, end to end. A leaf is its own child."""

    roots: Integers
    children: Integers  # node, (left, right)
    columns: Integers
    thresholds: Floats  # a greater value goes right
    values: Floats

    @classmethod
    def boosted(cls, x: Floats, y: Floats, weights: Floats, settings: dict[str, Any]) -> Trees:
        """Gradient boosting by LightGBM, with these of its parameters."""
        booster = _booster(x, y, weights, settings)
        nodes = [tree["tree_structure"] for tree in booster.dump_model()["tree_info"]]
        count, children = len(nodes), []
        for place, node in enumerate(nodes):  # the list grows as branches are met
            if "leaf_value" in node:
                children.append((place, place))
            else:
                children.append((len(nodes), len(nodes) + 1))
                nodes += [node["left_child"], node["right_child"]]

        def gathered(key: str, dtype: type) -> np.ndarray:
            return np.array([node.get(key, 0) for node in nodes], dtype=dtype)

        return cls(
            np.arange(count),
            np.array(children, dtype=np.int32),
            gathered("split_feature", np.int32),
            gathered("threshold", np.float32),
            count * gathered("leaf_value", np.float32),  # boosted trees add up
        )

    def predict(self, x: Floats) -> Floats:
        """The mean of the leaves that each row reaches."""
        parts = np.array_split(x, len(x) * len(self.roots) // NODES_AT_ONCE + 1)
        return np.concatenate(
            [self.values[self._leaves(part)].mean(axis=1, dtype=float) for part in parts]
        )

    def _leaves(self, x: Floats) -> Integers:
        starts, cells = x.shape[1] * np.arange(len(x))[:, None], x.ravel()
        nodes = np.tile(self.roots, (len(x), 1))
        while True:
            right = cells.take(starts + self.columns.take(nodes)) > self.thresholds.take(nodes)
            below = self.children.take(2 * nodes + right)
            if np.array_equal(below, nodes):
                return nodes
            nodes = below


def relevance(x: Floats, y: Floats, weights: Floats, seed: int) -> Floats:
    """Each column's share in explaining `y`, by the gains of a few trees. None is quite zero."""
    settings = {"num_iterations": 150, "feature_fraction": 0.2, "seed": seed}
    gains = _booster(x, y, weights, settings).feature_importance("gain") ** 0.7
    gains += 0.01 * gains.mean() + 1e-9
    return gains / gains.sum()


def _booster(x: Floats, y: Floats, weights: Floats, settings: dict[str, Any]) -> Any:
    """`y` is standardised. Huber's loss keeps wrong labels from pulling hard."""
    import lightgbm

    common = {
        "objective": "huber",
        "alpha": 0.4,
        "learning_rate": 0.06,
        "num_leaves": 24,
        "min_data_in_leaf": min(8, 1 + len(y) // 10),
        "min_data_in_bin": 1,
        "max_bin": 31,
        "num_threads": 1,
        "deterministic": True,
        "force_col_wise": True,
        "verbose": -1,
    }
    return lightgbm.train(common | settings, lightgbm.Dataset(x, y, weight=weights))
