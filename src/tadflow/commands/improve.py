"""`tadflow improve`: better analogues of a lead."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from contextlib import ExitStack
from inspect import signature
from pathlib import Path
from typing import TYPE_CHECKING

from tadflow import api
from tadflow.commands import options, shared
from tadflow.commands.enumerate import add_fragments, as_files
from tadflow.design import brief
from tadflow.paths import protect_inputs

if TYPE_CHECKING:
    import pandas as pd

TOP = 30
LEADS_SHOWN, BEST_SHOWN = 3, 5


def add_arguments(parser: ArgumentParser) -> None:
    options.add_molecules(parser)
    options.add_output(parser)
    options.add_want(parser)
    parser.add_argument(
        "--top", type=options.positive, default=TOP, metavar="N", help=f"for each lead ({TOP})"
    )
    parser.add_argument("--steps", type=int, choices=[1, 2], default=2, help="most moves (2)")
    add_fragments(parser)
    options.add_model(parser)
    options.add_evidence(parser)
    options.add_cores(parser)


def run(arguments: Namespace) -> None:
    """Suggest analogues of each lead, ranked by your brief: about 10 seconds a lead."""
    from tadflow.inputs.destinations import check_writable
    from tadflow.inputs.tables import write_table
    from tadflow.running.bar import Bar

    lists = filter(None, [arguments.donors, arguments.acceptors])
    protect_inputs(arguments.output, arguments.molecules, *lists)
    check_writable(arguments.output)
    keywords = signature(improve).parameters
    given = {name: value for name, value in vars(arguments).items() if name in keywords}
    with Bar(unit=" leads", delay=30) as bar:
        table = improve(**given, progress=bar.update)
    write_table(table, arguments.output)
    _summarise(table)
    shared.conclude(table["status"], arguments.output)


def improve(
    molecules: api.Molecules,
    want: brief.Want = None,
    top: int = TOP,
    steps: int = 2,
    donors: api.Molecules | None = None,
    acceptors: api.Molecules | None = None,
    model: str | Path | None = None,
    public_tables: str | Path | None = None,
    qc_outputs: str | Path | None = None,
    cores: int | None = None,
    progress: Callable[[int], object] | None = None,
) -> pd.DataFrame:
    """Each lead, then its `top` best analogues that are one or two moves (`steps`) away.

    The columns are those of `screen`, with `parent`, `change` and the differences from the lead.
    `donors` and `acceptors` are those that a move may bring in. `progress` hears of each lead done.
    """
    from tadflow.design.analogues.groups import Stock
    from tadflow.design.analogues.table import improved
    from tadflow.inputs.molecules import read_molecules
    from tadflow.learning.model import Model

    ranges = brief.parse(want)
    with ExitStack() as stack:
        leads = read_molecules(stack.enter_context(api.as_file(molecules)))
        stock = Stock.read(*as_files(stack, donors, acceptors))
    return improved(
        leads,
        Model.load([Path(model) if model else None]),
        ranges,
        stock,
        top,
        steps,
        cores or api.all_cores(),
        public_tables,
        Path(qc_outputs) if qc_outputs else None,
        progress,
    )


def _summarise(table: pd.DataFrame) -> None:
    from tadflow.design.analogues.table import LEAD

    good = table[table["status"] == "ok"]
    for number, family in good.groupby((good["change"] == LEAD).cumsum()):
        if number > LEADS_SHOWN:
            break
        print(f"\n{'id':20} P(brief)  PLQY %  ΔEst eV    nm  FWHM  change")
        for row in family[: BEST_SHOWN + 1].itertuples():
            name, change = ("".join(filter(str.isprintable, text)) for text in (row.id, row.change))
            print(
                f"{name:20.20} {row.p_meets_brief:8.3f} {row.plqy_percent:7.1f} "
                f"{row.delta_est_ev:8.3f} {row.emission_nm:5.0f} {row.fwhm_nm:5.0f}  {change}"
            )
        if len(family) == 1:
            print("No analogue within reach would be a working TADF emitter.")
