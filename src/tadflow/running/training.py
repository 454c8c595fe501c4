"""What the training rules read and write."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd

from tadflow import storage
from tadflow.config import Settings, validated
from tadflow.data.training_set import TrainingSet, assemble
from tadflow.inputs.tables import write_table
from tadflow.learning import stored
from tadflow.learning.dataset import Dataset
from tadflow.learning.measured_training import Training
from tadflow.paths import write_text
from tadflow.report.card import write_card
from tadflow.running import shards
from tadflow.running.cache import EMITTER_CHEMISTRY, Cache
from tadflow.running.layout import Molecule
from tadflow.running.results import Results
from tadflow.running.stages import chemistry_settings


def write_set(snakemake: Any, settings: Settings, for_esin: bool) -> None:
    """The outputs `measurements`, and `molecules` for the chemistry to be planned from."""
    if for_esin and not shards.TRAINING_CHEMISTRY.exists():  # a wheel has Deep4Chem's alone
        sources = tuple(name for name in settings.training.sources if name != "firefly")
        training = settings.training.model_copy(update={"sources": sources})
        settings = settings.model_copy(update={"training": training})
    found = assemble(settings, _stored_chemistry(settings) if for_esin else None)
    found.save(snakemake.output.measurements)
    structures = found.measurements["structure"].drop_duplicates()
    write_table(structures.to_frame("smiles"), snakemake.output.molecules)


def _stored_chemistry(settings: Settings) -> Callable[[str], bool]:
    """Put tadflow's own chemistry of public emitters into the cache; tell which structures have it.

    Other settings of the chemistry thus compute the same emitters anew, and no others.
    """
    cache = Cache(validated({"cache": settings.cache}))
    stored = set()
    if settings.training.public_data:
        stored = cache.unpack(EMITTER_CHEMISTRY) | shards.unpack(cache)
    return lambda structure: cache.entry("vibrations", Molecule(structure, 0)) in stored


def of_job(snakemake: Any, settings: Settings, keep_all: bool = False) -> Training:
    """From the input `measurements`, with the chemistry of `planned` if the rule has that.

    Molecules without it are then left out, unless `keep_all`.
    """
    source, records = TrainingSet.load(snakemake.input.measurements), {}
    measurements = source.measurements
    if results := _chemistry(snakemake, settings):
        structures = results.rows["smiles"]
        records = {
            stage: dict(zip(structures, found, strict=True))
            for stage, found in results.records.items()
        }
        if not keep_all:
            measurements = measurements[measurements["structure"].isin(structures[results.ok])]
    return Training(source, Dataset.of(measurements, records), settings.training)


def write_fold(held_out: pd.DataFrame, path: Path) -> None:
    write_text(path, json.dumps(held_out.to_dict("list")))


def read_folds(paths: list[str]) -> pd.DataFrame:
    tables = [pd.DataFrame(json.loads(Path(path).read_text())) for path in paths]
    return pd.concat(tables, ignore_index=True)


def write_model(snakemake: Any, settings: Settings) -> None:
    steps = stored.unpacked(storage.load(Path(snakemake.input.steps)))
    held_out, results = read_folds(snakemake.input.folds), _chemistry(snakemake, settings)
    more = {"chemistry": chemistry_settings(settings)} if results else {}
    bundle = of_job(snakemake, settings).bundle(steps, held_out, more)
    card = Path(snakemake.output.card)
    bundle.save(card.parent)
    write_card(bundle.card, card)
    write_table(held_out, snakemake.output.held_out)
    failed = results.outcome[~results.ok] if results else pd.DataFrame()
    write_table(failed.reindex(columns=["smiles", "message"]), snakemake.output.left_out)


def _chemistry(snakemake: Any, settings: Settings) -> Results | None:
    return Results.of(snakemake, settings) if snakemake.input.get("request") else None
