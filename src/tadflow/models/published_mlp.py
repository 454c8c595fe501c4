"""The files of the rule `train_published_mlp`, for use from Python."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from numpy.typing import NDArray

from tadflow import storage
from tadflow.features.samples import Samples
from tadflow.inputs.structures import parse
from tadflow.learning import stored
from tadflow.learning.bundle import FORMAT_VERSION
from tadflow.learning.estimators.pca_mlp import WIDTHS, PcaMlp
from tadflow.learning.format1 import networks


@dataclass(frozen=True)
class PublishedMlp:
    estimator: PcaMlp

    @classmethod
    def load(cls, path: str | Path) -> PublishedMlp:
        contents = storage.load(Path(path))
        if "model_format" in contents:
            return cls(stored.unpacked(contents))
        network = networks.published_mlp(
            len(contents["components"]), WIDTHS, contents.pop("weights")
        )
        return cls(PcaMlp(target="", network=network, **contents))  # format 1 did not name it

    def save(self, path: str | Path) -> None:
        storage.save(Path(path), stored.packed(self.estimator) | {"model_format": FORMAT_VERSION})

    def predict(self, smiles: Iterable[str]) -> NDArray:
        samples = Samples.of([parse(text) for text in smiles])
        return self.estimator.predict(samples).to_numpy().ravel()
