"""The two models of the default blend that read descriptors and fingerprints."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tadflow.config import MEDIA
from tadflow.features.dataset import Dataset, Features
from tadflow.models import gaussian_process
from tadflow.models.trees import Trees


def measurements(data: Dataset) -> tuple[NDArray, NDArray, NDArray]:
    """Molecule, medium and PLQY of each measurement."""
    molecules, media = np.nonzero(np.isfinite(data.plqy_percent))
    return molecules, media, data.plqy_percent[molecules, media]


def with_medium(columns: NDArray, media: NDArray | int) -> NDArray:
    return np.column_stack([columns, np.eye(len(MEDIA))[np.broadcast_to(media, len(columns))]])


@dataclass(frozen=True)
class DescriptorTrees:
    trees: Trees

    @classmethod
    def fit(cls, data: Dataset, seed: int) -> "DescriptorTrees":
        molecules, media, plqy = measurements(data)
        x = with_medium(data.features.descriptors.to_numpy()[molecules], media)
        return cls(Trees.fit(x, plqy, seed))

    def predict(self, features: Features) -> NDArray:
        x = features.descriptors.to_numpy()
        return np.column_stack([self.trees.predict(with_medium(x, m)) for m in range(len(MEDIA))])


@dataclass(frozen=True)
class PlqyProcess:
    """A Gaussian process in which each paper has an offset of its own.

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
    mean_percent: float

    @classmethod
    def fit(cls, data: Dataset) -> "PlqyProcess":
        molecules, media, plqy = measurements(data)
        raw, counts = data.features.descriptors.to_numpy(), data.features.morgan_counts
        centre, spread = raw.mean(axis=0), np.where(raw.std(axis=0) > 1e-6, raw.std(axis=0), 1)
        x = _standardised(raw, centre, spread)
        pairs = np.ix_(molecules, molecules)
        kernels = _kernels(
            [k[pairs] for k in _likeness(x, counts, x, counts)], media[:, None] == media
        )
        same_paper = (data.groups[:, None] == data.groups)[pairs]
        offsets = [same_paper, same_paper & (media[:, None] == media)]
        variances, dual = gaussian_process.fit(kernels + offsets, plqy - plqy.mean())
        kept = variances[: len(kernels)]
        return cls(centre, spread, x, counts, molecules, media, kept, dual, plqy.mean())

    def predict(self, features: Features) -> NDArray:
        x = _standardised(features.descriptors.to_numpy(), self.centre, self.spread)
        likeness = _likeness(x, features.morgan_counts, self.descriptors, self.morgan_counts)
        likeness = [kernel[:, self.molecules] for kernel in likeness]
        by_medium = [
            np.tensordot(self.variances, _kernels(likeness, self.media == medium), 1) @ self.dual
            for medium in range(len(MEDIA))
        ]
        return np.clip(self.mean_percent + np.column_stack(by_medium), 0, 100)


def _standardised(raw: NDArray, centre: NDArray, spread: NDArray) -> NDArray:
    return np.clip((raw - centre) / spread, -3, 3)


def _likeness(
    x: NDArray, counts: NDArray, other_x: NDArray, other_counts: NDArray
) -> list[NDArray]:
    return [gaussian_process.matern(x, other_x), gaussian_process.tanimoto(counts, other_counts)]


def _kernels(likeness: list[NDArray], same_medium: NDArray) -> list[NDArray]:
    return [*likeness, *(same_medium * kernel for kernel in [*likeness, np.ones_like(likeness[0])])]
