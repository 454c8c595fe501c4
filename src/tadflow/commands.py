"""What each subcommand does and says. The docstrings are the commands' help."""

import json
from argparse import Namespace
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tadflow.errors import TadflowError
from tadflow.paths import WORKFLOW, protect_inputs

if TYPE_CHECKING:
    from tadflow.config import Settings

BEST_SHOWN = 5
ONLY_LOOKS = {"-n", "-np", "--dry-run", "--dryrun", "--unlock", "--dag", "--lint", "--summary"}


def predict(arguments: Namespace) -> None:
    """PLQY, ΔEst, oscillator strength and angle by quantum chemistry: seconds a molecule."""
    from tadflow.report.ranking import best_first
    from tadflow.running import launch

    settings = _settings(arguments, {"molecules": arguments.molecules})
    targets = ["all", "report"] if arguments.html else ["all"]
    if not _run(settings, arguments, targets, settings.molecules):
        return
    table = launch.read_predictions(arguments.workdir)
    if len(best := best_first(table)[:BEST_SHOWN]):
        print(f"\n{'Best candidates':24} PLQY % (80% interval)  ΔEst eV      f")
    for row in best.itertuples():
        name = "".join(filter(str.isprintable, row.id))
        print(
            f"{name:24.24} {row.plqy_percent:6.0f} ({row.plqy_low:2.0f} to {row.plqy_high:3.0f})"
            f"{row.delta_est_ev:12.2f} {row.oscillator_strength:6.3f}"
            + ("" if row.in_domain else "  outside the model's domain")
        )
    _conclude(Counter(table["status"]), arguments.workdir / launch.PREDICTIONS)
    others = "electronic_structure.csv, geometries.sdf" + ", report.html" * arguments.html
    print(f"Beside it: {others}")


def train(arguments: Namespace) -> None:
    """Train a PLQY model on your own measurements, and write its model card."""
    from tadflow.inputs.labels import read_plqy_labels

    training = {"labels": arguments.labels, "public_data": arguments.with_public_data}
    settings = _settings(arguments, {"training": training})
    read_plqy_labels(arguments.labels)  # its faults are named before anything starts
    if not _run(settings, arguments, ["train"], arguments.labels):
        return
    folder = arguments.workdir / "results" / "model"
    card = json.loads((folder / "card.json").read_text())
    print(f"\nTrained on {card['data']['emitters']} emitters. MAE in points, with groups held out:")
    for row in card["metrics"]:
        if (row["split"], row["metric"]) == ("by_paper", "mae"):
            print(f"  {row['method']:24} {row['value']:5.1f}")
    print(f"Emitters that failed, if any: {folder.parent / 'training' / 'left_out.csv'}")
    print(f"Model card: {folder / 'model_card.md'}")
    print(f"Use it with: tadflow predict MOLECULES --config model={folder}")


def screen(arguments: Namespace) -> None:
    """ΔEst, oscillator strength and angle from the structure alone: a millisecond a molecule."""
    from tqdm import tqdm

    from tadflow.screening.screen import screen_file

    with tqdm(unit=" molecules", delay=1) as bar:

        def advance(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        counts = screen_file(
            arguments.molecules, arguments.output, arguments.model, arguments.cores, advance
        )
    _conclude(counts, arguments.output)


def enumerate_library(arguments: Namespace) -> None:
    """Join donors and acceptors into a library of D-A and D-A-D molecules."""
    from tadflow.inputs.tables import write_table
    from tadflow.screening import enumeration

    protect_inputs(arguments.output, arguments.donors, arguments.acceptors)
    library = enumeration.enumerate_library(arguments.donors, arguments.acceptors)
    write_table(library, arguments.output)
    print(f"{len(library)} molecules: {arguments.output}")


def _settings(arguments: Namespace, own: dict[str, Any]) -> "Settings":
    from tadflow.running import launch

    typed = {}
    if arguments.config:
        from snakemake.cli import parse_config

        try:
            typed = parse_config(arguments.config)
        except ValueError as error:
            raise TadflowError(f"--config: {error}") from None
    return launch.settings_from([*arguments.configfile, typed, own])


def _run(
    settings: "Settings", arguments: Namespace, targets: list[str], molecules: Path | None
) -> bool:
    """Whether there are results to speak of."""
    from tadflow.running import launch

    options = arguments.options
    for index, option in enumerate(options[:-1]):
        if option == "--profile":  # Snakemake starts in the workdir
            found = [
                p for p in (Path(options[index + 1]), WORKFLOW / options[index + 1]) if p.is_dir()
            ]
            options[index + 1] = str(found[0].absolute()) if found else options[index + 1]
    launch.run(settings, arguments.workdir, arguments.cores, [*targets, *options], molecules)
    return not ONLY_LOOKS.intersection(options)


def _conclude(counts: Counter[str], table: Path) -> None:
    summary = ", ".join(f"{counts[status]} {status}" for status in ("ok", "rejected", "failed"))
    if not counts["ok"]:
        raise TadflowError(f"{summary}: the reasons are in {table}")
    print(f"\n{summary}: {table}")
