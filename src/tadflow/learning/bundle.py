"""A trained model as it is stored: its steps, their calibration, and its card."""

import json
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import pandas as pd

from tadflow import storage
from tadflow.errors import TadflowError
from tadflow.features.samples import Samples
from tadflow.learning import stored
from tadflow.learning.calibration import Calibration
from tadflow.learning.estimator import Estimator, run
from tadflow.paths import write_text

FORMAT_VERSION = 2
MODEL_FILE, CARD_FILE = "model.npz", "card.json"


@stored.stored("bundle")
@dataclass(frozen=True)
class Bundle:
    steps: Sequence[Estimator]
    calibrations: dict[str, Calibration] = field(default_factory=dict)  # by target
    card: dict[str, Any] = field(default_factory=dict)  # plain JSON: data, settings, accuracy
    # Between the targets' held-out errors, as normal scores.
    correlation: dict[str, dict[str, float]] = field(default_factory=dict)

    def predict(self, samples: Samples) -> pd.DataFrame:
        """The columns of its steps, and each calibrated target's interval."""
        table = run(self.steps, samples)
        intervals = [one.columns(table) for name, one in self.calibrations.items() if name in table]
        return pd.concat([table, *intervals], axis=1)

    def save(self, folder: Path) -> None:
        """The model file is whole in itself. The card is repeated beside it, for people to read."""
        storage.save(folder / MODEL_FILE, stored.packed(self) | {"model_format": FORMAT_VERSION})
        card = {"format_version": FORMAT_VERSION} | self.card
        write_text(folder / CARD_FILE, json.dumps(card, indent=1, ensure_ascii=False) + "\n")

    @classmethod
    def load(cls, folder: Path) -> Bundle:
        try:
            contents = storage.load(folder / MODEL_FILE) if (folder / MODEL_FILE).exists() else {}
            version = contents.get("model_format", 1)
            if version > FORMAT_VERSION:
                raise TadflowError(
                    f"{folder} has model format {version}: upgrade tadflow to use it"
                )
            if version == 1:
                from tadflow.learning import format1

                return format1.migrate(folder)
            return stored.unpacked(contents)
        except (
            OSError,
            ValueError,
            KeyError,
            TypeError,
            EOFError,
            BadZipFile,
            zlib.error,
        ) as error:
            raise TadflowError(
                f"{folder} is not a model, or is damaged ({type(error).__name__}): "
                f"name the folder with the {MODEL_FILE} that training wrote"
            ) from error
