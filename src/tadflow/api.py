"""The Python interface. Its imports wait until a call, since every workflow job loads it."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:
    import pandas as pd

    Molecules: TypeAlias = str | Path | Iterable[str] | pd.DataFrame


def predict(
    molecules: Molecules, workdir: str | Path = ".", cores: int | None = None, **config: Any
) -> pd.DataFrame:
    """Run the workflow in `workdir`, and return its `plqy_predictions.csv`.

    `molecules` is a file, a list of SMILES, or a DataFrame with a `smiles` column. Further keywords
    are config keys, such as `conformer={"effort": 2}`.
    """
    from tadflow.running import launch

    with _as_file(molecules) as path:
        settings = launch.settings_from([config, {"molecules": path}])
        return launch.predict(settings, Path(workdir), cores or all_cores(), [])


def screen(
    molecules: Molecules, model: str | Path | None = None, cores: int | None = None
) -> pd.DataFrame:
    """ΔEst, oscillator strength and angle from the structure alone, in about a millisecond each."""
    from tadflow.inputs.molecules import read_rows
    from tadflow.screening.screen import screen_rows

    with _as_file(molecules) as path:
        return screen_rows(read_rows(path), Path(model) if model else None, cores or all_cores())


def all_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def _as_file(molecules: Molecules) -> Iterator[Path]:
    """Through a file, so that objects meet the same reader and checks."""
    import pandas as pd

    from tadflow.inputs.tables import write_table

    if isinstance(molecules, str | Path):
        yield Path(molecules)
        return
    table = (
        molecules
        if isinstance(molecules, pd.DataFrame)
        else pd.DataFrame({"smiles": list(molecules)})
    )
    if list(table.columns) == ["smiles"]:  # with an id, an empty SMILES is still a row
        table = table.assign(id=range(1, len(table) + 1))
    with TemporaryDirectory() as folder:
        write_table(table, Path(folder, "molecules.csv"))
        yield Path(folder, "molecules.csv")
