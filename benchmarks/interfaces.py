"""Every command and Python function on one item, on a usual input, and on ten times that.

./run python benchmarks/interfaces.py [COMMAND ...] [--labels TABLE]

Each row is a new process, so a function's time includes its imports. `train` is timed only with
`--labels`, a CSV file of at least 1,000 measurements.
"""

import argparse
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import pandas as pd

from tadflow.paths import WORKFLOW
from workflow import TADFLOW, clocked, library

QC_OUTPUT = WORKFLOW / "tests/data/qc/control_5050.log"
OUT = ["-o", "out.csv"]
# By command: the sizes, the arguments, and the same call in Python. {n} is the size.
CALLS = {
    "screen": ((1, 1000, 10_000), ["any.csv", *OUT], "screen('any.csv')"),
    "predict": ((1, 10, 100), ["small.csv"], "predict('small.csv')"),
    "export": (
        (1, 10, 100),
        ["--top", "{n}", "--format", "orca", "-o", "dft"],
        "export('dft', top={n})",
    ),
    "improve": ((1, 2, 20), ["any.csv", *OUT], "improve('any.csv')"),
    "hosts": ((1, 10, 100), ["any.csv", *OUT], "hosts('any.csv')"),
    "enumerate": ((1, 5, 50), ["--donors", "donors.csv", *OUT], "enumerate('donors.csv')"),
    "funnel": (
        (1, 1000, 10_000),
        ["--library", "any.csv", "--top", "2"],
        "funnel(library='any.csv', top=2)",
    ),
    "import": ((1, 20, 200), ["outputs", *OUT], "import_outputs('outputs')"),
    "train": ((30, 100, 1000), ["labels.csv"], "train('labels.csv')"),
}


def input_writer(top: Path, labels: Path | None) -> Callable[[Path, int], None]:
    """Writes inputs of a size. Quantum chemistry gets small emitters, as its cost is known."""
    tables = {
        "any": library(top, 0, 500),
        "small": library(top, 0, 45),
        "donors": pd.read_csv(WORKFLOW / "config/donors.csv"),
    } | ({"labels": pd.read_csv(labels)} if labels else {})

    def write(folder: Path, size: int) -> None:
        for name, table in tables.items():
            table[:size].to_csv(folder / f"{name}.csv", index=False)
        (folder / "outputs").mkdir()
        for number in range(min(size, CALLS["import"][0][-1])):
            shutil.copy(QC_OUTPUT, folder / "outputs" / f"{number}.log")

    return write


def measure(commands: list[str], labels: Path | None, top: Path) -> None:
    """The function finds the chemistry that the command has cached, and so shows the rest."""
    write = input_writer(top, labels)
    print("| Command | Size | CPU seconds | Peak MB | Function: CPU seconds | Peak MB |")
    print("|---|---|---|---|---|---|")
    for command in commands:
        sizes, arguments, call = CALLS[command]
        for size in sizes:
            ways = (
                [*TADFLOW, command, *(word.format(n=size) for word in arguments)],
                [sys.executable, "-c", f"import tadflow; tadflow.{call.format(n=size)}"],
            )
            cells = []
            for way in ways:
                folder = Path(tempfile.mkdtemp(dir=top))
                write(folder, size)
                (top / "cache").mkdir(exist_ok=True)
                (folder / "cache").symlink_to(top / "cache")
                if command == "export":
                    clocked([*TADFLOW, "predict", "small.csv"], folder)
                cost = clocked(way, folder)
                cells += [f"{cost['cpu_s']:.1f}", f"{cost['peak_mb']:.0f}"]
            print(f"| `{command}` | {size:,} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commands", nargs="*", metavar="COMMAND", help=", ".join(CALLS))
    parser.add_argument("--labels", type=Path)
    given = parser.parse_args()
    chosen = given.commands or [name for name in CALLS if given.labels or name != "train"]
    with tempfile.TemporaryDirectory() as name:
        measure(chosen, given.labels, Path(name))
