"""What the workflow adds to the chemistry, on an otherwise idle machine.

./run python benchmarks/workflow.py throughput MOLECULES WORKDIR
./run python benchmarks/workflow.py planning
"""

import itertools
import re
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd
from chain import timed

from tadflow.paths import WORKFLOW

CORES = 2


def clocked(command: list[str], folder: Path) -> dict[str, float]:
    start = time.perf_counter()
    return timed(command, folder, "benchmark.log") | {"wall_s": time.perf_counter() - start}


def throughput(molecules: Path, workdir: Path) -> None:
    workdir.mkdir(parents=True)
    predict = ["tadflow", "predict", "--cores", str(CORES)]
    whole = clocked([*predict, str(molecules.resolve())], workdir)
    table = pd.read_csv(workdir / "results" / "electronic_structure.csv")
    chemistry_s = table.filter(like="_seconds").sum().sum()
    available_s = CORES * whole["wall_s"]
    print(f"{len(table)} molecules: {whole['wall_s']:.0f} s, peak {whole['peak_mb']:.0f} MB")
    print(f"cores busy: {whole['cpu_s'] / available_s:.1%}")
    print(f"workflow, imports, prediction and idling: {1 - chemistry_s / available_s:.1%}")
    sizes_kb = [path.stat().st_size / 1000 for path in (workdir / "cache").rglob("*.npz")]
    print(
        f"cache: {len(sizes_kb) / len(table):.0f} files, {sum(sizes_kb) / len(table):.0f} kB each"
    )

    table[["id", "smiles"]][:1].to_csv(workdir / "one.csv", index=False)
    cached = clocked([*predict, "one.csv"], workdir)
    print(f"one cached molecule, in a new file: {cached['wall_s']:.1f} s")


def planning() -> None:
    """A dry run on distinct D-A-D' molecules of about 80 atoms."""
    groups = ["", "(C)", "(F)", "(OC)", "(C(C)(C)C)", "(C#N)", "(-c4ccccc4)"]
    pattern = "c1ccc(-c2nc(-c3cc{}c{}cc3)nc(-c3c{}cc(-n5c6ccc{}cc6c6cc{}c{}cc65)cc3)n2)c(Cl)c1"
    library = (pattern.format(*choice) for choice in itertools.product(groups, repeat=6))
    for count in (5_000, 50_000):
        with tempfile.TemporaryDirectory() as name:
            Path(name, "library.smi").write_text("\n".join(itertools.islice(library, count)))
            command = [
                "snakemake",
                "-s",
                str(WORKFLOW / "Snakefile"),
                "--dry-run",
                "--quiet",
                "rules",
            ]
            cost = clocked(
                [*command, "--cores", str(CORES), "--config", "molecules=library.smi"], Path(name)
            )
            jobs = re.findall(r"total +(\d+)", Path(name, "benchmark.log").read_text())[-1]
        print(f"{count} molecules: {jobs} jobs, {cost['wall_s']:.1f} s, {cost['peak_mb']:.0f} MB")


if __name__ == "__main__":
    if sys.argv[1] == "planning":
        planning()
    else:
        throughput(*map(Path, sys.argv[2:]))
