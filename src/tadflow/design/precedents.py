"""The measured emitters that are most like each candidate."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from rdkit import Chem, DataStructs

from tadflow.data import sources
from tadflow.design.similarity import fingerprint
from tadflow.errors import TadflowError
from tadflow.features.samples import ENVIRONMENT_COLUMNS
from tadflow.paths import write_text
from tadflow.targets import of_kind

if TYPE_CHECKING:
    from tadflow.learning.model import Model

PUBLIC_SOURCES = ("firefly", "deep4chem")
OWN_SOURCE = "yours"
DIGEST_FORMAT = 1  # raise it when a reader or `best_described` changes
TARGET_NAMES = [target.name for target in of_kind("measured")]
COLUMNS = ["name", "smiles", "medium", "doi", "source", *TARGET_NAMES, "measured"]


def find(
    structures: Sequence[str],
    model: Model,
    public_tables: str | Path | None = None,
    count: int = 3,
) -> pd.DataFrame:
    """For each structure the `count` nearest public emitters and as many of the user's own.

    `row` is the structure's place and `similarity` Tanimoto's; the nearest come first. `measured`
    has the values in words, with any bounds. A structure that is empty has none.
    """
    tables = [] if public_tables is None else [public_emitters(public_tables)]
    if len(own := model.measurements):
        tables.insert(0, best_described(own.assign(source=OWN_SOURCE)))
    if not tables:
        return pd.DataFrame(columns=["row", "similarity", *COLUMNS])
    found = pd.concat([_nearest(structures, known, count) for known in tables])
    return found.sort_values(["row", "similarity"], ascending=[True, False], ignore_index=True)


def public_emitters(public_tables: str | Path) -> pd.DataFrame:
    """From whichever sets lie under a folder; for "download", from the user's cache of them."""
    import pooch  # slow to import, and seldom needed

    folder = None if public_tables == "download" else Path(public_tables)
    cache = pooch.os_cache("tadflow")
    parts = []
    addresses: list[str] = []
    for source in map(sources.source, PUBLIC_SOURCES):
        addresses += source.addresses.values()
        try:
            path = source.locate(folder, cache)
        except TadflowError:
            if folder is None:
                raise
            continue
        # Reading a whole set takes seconds, so its digest is kept.
        digest = cache / f"precedents-{DIGEST_FORMAT}-{pooch.file_hash(str(path))[:16]}.json"
        if digest.exists():
            parts.append(pd.read_json(digest, orient="table"))
            continue
        found = source.read(path)
        # A lower weight marks a doubtful structure or value.
        parts.append(
            best_described(found[(found["source"] == source.name) & (found["weight"] >= 1)])
        )
        with suppress(OSError):
            write_text(digest, parts[-1].to_json(orient="table"))
    if not parts:
        raise TadflowError(f"{folder} holds no public table: put {' or '.join(addresses)} there")
    return pd.concat(parts).drop_duplicates("smiles", ignore_index=True)


def best_described(measurements: pd.DataFrame) -> pd.DataFrame:
    """`COLUMNS` for each molecule, from the one paper and medium that say most.

    A doped film or toluene comes before other media.
    """
    keys = ["molecule", "group", *ENVIRONMENT_COLUMNS]
    table = measurements[measurements["target"].isin(TARGET_NAMES)]
    table = table.assign(sample=table.groupby(keys, dropna=False).ngroup())
    table = table.drop_duplicates(["sample", "target"])
    table["known"] = table.groupby("sample")["target"].transform("size")
    table["is_film"] = table["phase"] == "film"
    table["is_usual"] = (table["is_film"] | (table["host"] == "toluene")) & (
        table["condition"] == ""
    )
    ordered = table.sort_values(["is_usual", "known", "is_film"], ascending=False, kind="stable")
    samples = ordered.drop_duplicates("molecule").set_index("sample")
    values, bounds = (
        table.pivot(index="sample", columns="target", values=part).reindex(
            samples.index, columns=TARGET_NAMES
        )
        for part in ("value", "bound")
    )
    described = samples.join(values).assign(
        smiles=samples["structure"],
        medium=[medium_in_words(*row) for row in samples[ENVIRONMENT_COLUMNS].to_numpy()],
        doi=samples.get("reference", samples["group"]),
        measured=list(map(_values_in_words, values.to_numpy(), bounds.to_numpy(), strict=True)),
    )
    return described[COLUMNS].reset_index(drop=True)


def medium_in_words(phase: str, host: str, doping_wt_percent: float, condition: str) -> str:
    medium = "neat" if phase == "neat" else host or phase
    if phase == "film" and pd.notna(doping_wt_percent):
        medium = f"{doping_wt_percent:g} wt% in {medium}"
    return f"{medium}, {condition}" if condition else medium


def _values_in_words(values: Sequence[float], bounds: Sequence[str]) -> str:
    return ", ".join(
        f"{target.label} {bound}{round(value, target.decimals):g} {target.unit}".replace(
            "log10 s⁻¹", "(s⁻¹)"
        )
        for target, value, bound in zip(of_kind("measured"), values, bounds, strict=True)
        if pd.notna(value)
    )


def _nearest(structures: Sequence[str], known: pd.DataFrame, count: int) -> pd.DataFrame:
    prints = [fingerprint(Chem.MolFromSmiles(smiles)) for smiles in known["smiles"]]
    places = {smiles: place for place, smiles in enumerate(known["smiles"])}
    found = []
    for row, structure in enumerate(structures):
        if structure and prints:
            mol = Chem.MolFromSmiles(structure)
            similarities = np.array(DataStructs.BulkTanimotoSimilarity(fingerprint(mol), prints))
            # An isomer can have the same fingerprint, but only the molecule itself scores 1.
            similarities = similarities.clip(max=0.99)
            if structure in places:
                similarities[places[structure]] = 1
            nearest = np.argpartition(-similarities, min(count, len(prints)) - 1)[:count]
            found += [(row, place, round(similarities[place], 2)) for place in nearest]
    pairs = pd.DataFrame(found, columns=["row", "place", "similarity"])
    return pairs.join(known, on="place").drop(columns="place")
