"""The two models of the default blend that read descriptors and fingerprints.

Both learn PLQY squared. That evens out the long tail of dim emitters, so that their means land
near the median, where the absolute error is least.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tadflow.config import MEDIA
from tadflow.features.dataset import Dataset, Features
from tadflow.models import gaussian_process
from tadflow.models.trees import Trees


def measurements(data: Dataset) -> tuple[NDArray, NDArray, NDArray]:
    """Molecule, medium and squared PLQY of each measurement."""
    molecules, media = np.nonzero(np.isfinite(data.plqy_percent))
    return molecules, media, data.plqy_percent[molecules, media] ** 2


def with_medium(columns: NDArray, media: NDArray | int) -> NDArray:
    return np.column_stack([columns, np.eye(len(MEDIA))[np.broadcast_to(media, len(columns))]])


@dataclass(frozen=True)
class DescriptorTrees:
    bits: NDArray  # of the fingerprint: those that enough training molecules have
    trees: Trees

    @classmethod
    def fit(cls, data: Dataset, seed: int) -> "DescriptorTrees":
        molecules, media, squares = measurements(data)
        bits = np.flatnonzero(np.count_nonzero(data.features.morgan_counts, axis=0) >= 3)
        x = with_medium(_columns(data.features, bits)[molecules], media)
        return cls(bits, Trees.fit(x, squares, seed))

    def predict(self, features: Features) -> NDArray:
        x = _columns(features, self.bits)
        return _percent([self.trees.predict(with_medium(x, m)) for m in range(len(MEDIA))])


@dataclass(frozen=True)
class PlqyProcess:
    """A Gaussian process in which each paper and each emitter has an offset of its own.

    The offsets soak up what a laboratory, host or family adds to all its values, so that the rest
    learns what carries over. They are left out of predictions.
    """

    centre: NDArray
    spread: NDArray
    descriptors: NDArray  # of the training molecules, standardised
    morgan_counts: NDArray
    molecules: NDArray  # of the training measurements
    media: NDArray
    variances: NDArray
    dual: NDArray
    mean_square: float

    @classmethod
    def fit(cls, data: Dataset) -> "PlqyProcess":
        molecules, media, squares = measurements(data)
        raw, counts = data.features.descriptors.to_numpy(), data.features.morgan_counts
        centre, spread = raw.mean(axis=0), np.where(raw.std(axis=0) > 1e-6, raw.std(axis=0), 1)
        x = _standardised(raw, centre, spread)
        pairs = np.ix_(molecules, molecules)
        likeness = _likeness(data.features, x, x, counts)
        kernels = _kernels([kernel[pairs] for kernel in likeness], media[:, None] == media)
        same_paper = (data.groups[:, None] == data.groups)[pairs]
        offsets = [
            same_paper,
            same_paper & (media[:, None] == media),
            molecules[:, None] == molecules,
        ]
        variances, dual = gaussian_process.fit(kernels + offsets, squares - squares.mean())
        kept = variances[: len(kernels)]
        return cls(centre, spread, x, counts, molecules, media, kept, dual, squares.mean())

    def predict(self, features: Features) -> NDArray:
        x = _standardised(features.descriptors.to_numpy(), self.centre, self.spread)
        likeness = _likeness(features, x, self.descriptors, self.morgan_counts)
        likeness = [kernel[:, self.molecules] for kernel in likeness]
        by_medium = [
            np.tensordot(self.variances, _kernels(likeness, self.media == medium), 1) @ self.dual
            for medium in range(len(MEDIA))
        ]
        return _percent([self.mean_square + squares for squares in by_medium])


def _columns(features: Features, bits: NDArray) -> NDArray:
    return np.hstack([features.descriptors.to_numpy(), features.morgan_counts[:, bits]])


def _percent(squares_by_medium: list[NDArray]) -> NDArray:
    return np.sqrt(np.column_stack(squares_by_medium).clip(0, 100**2))


def _standardised(raw: NDArray, centre: NDArray, spread: NDArray) -> NDArray:
    return np.clip((raw - centre) / spread, -3, 3)


def _likeness(
    features: Features, x: NDArray, other_x: NDArray, other_counts: NDArray
) -> list[NDArray]:
    # Colour gets a kernel of its own: yields fall off towards both deep blue and red.
    colour = features.descriptors.columns == "ci_s1_ev"
    return [
        gaussian_process.tanimoto(features.morgan_counts, other_counts),
        gaussian_process.matern(x, other_x),
        gaussian_process.matern(x[:, colour], other_x[:, colour]),
        x @ other_x.T / x.shape[1],
    ]


def _kernels(likeness: list[NDArray], same_medium: NDArray) -> list[NDArray]:
    same_medium = np.broadcast_to(same_medium, likeness[0].shape)
    return [*likeness, same_medium * likeness[0], same_medium]
