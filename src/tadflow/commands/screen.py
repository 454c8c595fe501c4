"""`tadflow screen`: predictions from the structure alone."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from tadflow import api
from tadflow.commands import options, shared

if TYPE_CHECKING:
    import pandas as pd

    from tadflow.design.brief import Want


def add_arguments(parser: ArgumentParser) -> None:
    options.add_molecules(parser)
    options.add_output(parser)
    options.add_want(parser)
    options.add_model(parser)
    options.add_evidence(parser)
    options.add_cores(parser)


def run(arguments: Namespace) -> None:
    """Rank candidates from their structures alone: milliseconds a molecule."""
    from tadflow.inputs.destinations import check_writable
    from tadflow.inputs.tables import write_table
    from tadflow.paths import protect_inputs
    from tadflow.running.summary import best_candidates

    protect_inputs(arguments.output, arguments.molecules)
    check_writable(arguments.output)
    keys = ("model", "cores", "want", "public_tables", "qc_outputs")
    table = screen(
        arguments.molecules, **{key: getattr(arguments, key) for key in keys}, progress=True
    )
    write_table(table, arguments.output)
    print(best_candidates(table, arguments.want), end="", file=sys.stderr)
    shared.conclude(table["status"], arguments.output)


def screen(
    molecules: api.Molecules,
    model: str | Path | None = None,
    cores: int | None = None,
    *,
    want: Want = None,
    public_tables: str | Path | None = None,
    qc_outputs: str | Path | None = None,
    progress: bool = False,
) -> pd.DataFrame:
    """The table of `tadflow screen`, with a row for each of `molecules`.

    They are a file, a list of SMILES or RDKit molecules, or a DataFrame with a `smiles` column.
    `want` is the brief, such as `{"emission_nm": (450, 470)}`.
    """
    from tadflow import prediction
    from tadflow.design import brief
    from tadflow.inputs.molecules import read_unparsed
    from tadflow.learning.model import Model
    from tadflow.running.bar import Bar

    ranges = brief.parse(want)
    with api.as_file(molecules) as path:
        given = read_unparsed(path)
    with Bar(total=len(given.rows), unit=" molecules", delay=2, disable=not progress) as bar:
        table = prediction.table(
            given.rows,
            given.checked,
            Model.load([Path(model) if model else None]),
            ranges,
            cores=api.all_cores() if cores is None else cores,
            public_tables=public_tables,
            qc_outputs=Path(qc_outputs) if qc_outputs else None,
            progress=bar.update,
        )
    return api.aligned(table, molecules)
