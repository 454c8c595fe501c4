"""The `tadflow` command. Each subcommand imports what it needs, so that all start quickly."""

import argparse
import logging
import sys
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

from tadflow import commands
from tadflow.api import all_cores
from tadflow.errors import TadflowError
from tadflow.paths import WORKFLOW

MOLECULES_HELP = "CSV, TSV, Excel, .smi, SDF or MOL file; tables need a smiles column"


def main(argv: list[str] | None = None) -> int:
    parser = _parser()
    arguments, options = parser.parse_known_args(argv)
    if options and "workdir" not in arguments:
        parser.error(f"unrecognised arguments: {' '.join(options)}")
    arguments.options = options
    logging.basicConfig(format="tadflow: %(message)s")
    try:
        arguments.run(arguments)
    except (TadflowError, OSError) as error:
        print(f"tadflow: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("tadflow: interrupted; the same command resumes", file=sys.stderr)
        return 130
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "tadflow", description="Which TADF emitters are worth synthesising?"
    )
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, run: Callable[[argparse.Namespace], None]) -> argparse.ArgumentParser:
        # No abbreviations: they would swallow options meant for Snakemake.
        sub = subparsers.add_parser(
            name, help=run.__doc__, description=run.__doc__, allow_abbrev=False
        )
        sub.set_defaults(run=run)
        return sub

    predict = command("predict", commands.predict)
    predict.add_argument("molecules", type=Path, metavar="MOLECULES", help=MOLECULES_HELP)
    predict.add_argument("--html", action="store_true", help="also write results/report.html")

    train = command("train", commands.train)
    train.add_argument(
        "labels",
        type=Path,
        metavar="LABELS",
        help="table with smiles and plqy, and optionally medium and group",
    )
    train.add_argument(
        "--with-public-data",
        action="store_true",
        help="add the 335 Deep4Chem emitters (a 3 MB download)",
    )

    screen = command("screen", commands.screen)
    screen.add_argument("molecules", type=Path, metavar="MOLECULES", help=MOLECULES_HELP)
    screen.add_argument("--model", type=Path, metavar="DIR", help="a screening model of your own")

    library = command("enumerate", commands.enumerate_library)
    for kind in ("donors", "acceptors"):
        library.add_argument(
            f"--{kind}", type=Path, default=WORKFLOW / "config" / f"{kind}.csv", metavar="FILE",
            help=f"{kind} as SMILES, with * at the sites to use (default: the included set)",
        )  # fmt: skip

    for sub in (screen, library):
        sub.add_argument(
            "-o", "--output", type=Path, required=True, metavar="OUT.csv", help="the table to write"
        )
    for sub in (predict, train, screen):
        sub.add_argument(
            "--cores", type=_count, default=all_cores(), metavar="N", help="default: all"
        )
    for sub in (predict, train):
        sub.epilog = "Further options, such as --dry-run or --profile slurm, go to Snakemake."
        sub.add_argument(
            "--workdir",
            type=Path,
            default=Path(),
            metavar="DIR",
            help="gets results/, cache/ and logs/ (default: here)",
        )
        sub.add_argument(
            "--configfile", type=Path, nargs="+", default=[], metavar="YAML", help="settings"
        )
        sub.add_argument(
            "--config",
            nargs="+",
            action="extend",
            default=[],
            metavar="KEY=VALUE",
            help="settings, such as model=DIR",
        )
    for sub in (parser, predict, train, screen, library):
        sub.add_argument("--version", action="version", version=f"tadflow {version('tadflow')}")
    return parser


def _count(text: str) -> int:
    if text != "all" and not (text.isdecimal() and int(text) > 0):
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive whole number")
    return all_cores() if text == "all" else int(text)
