"""Compute the chemistry of the public emitters with a PLQY, and pack it for the repository.

    ./run python fitting/training_chemistry.py compute TABLES_FOLDER --cores 16
    ./run python fitting/training_chemistry.py pack TABLES_FOLDER

Papers come in a seeded random order, so a run that is stopped leaves a fair sample. `compute` goes
on from the shards and the cache, and `pack` may run beside it. No label is stored.
"""

import argparse
from importlib import import_module
from pathlib import Path

import numpy as np
from rdkit import Chem

from tadflow.config import JobSettings, Settings
from tadflow.data.sources import public_measurements
from tadflow.running import shards
from tadflow.running.cache import EMITTER_CHEMISTRY, Cache
from tadflow.running.calculation import resolve_all
from tadflow.running.layout import Molecule
from tadflow.running.parallel import parallel_map
from tadflow.running.stages import CHEMISTRY, STAGES

TIME_LIMIT_FACTOR = 500  # limits are by the clock, and a run like this often gets spare cores only


def emitters(tables: Path) -> list[Molecule]:
    """Deep4Chem's, then Firefly-Geni's paper by paper, without those flagged as doubtful."""
    table = public_measurements(["firefly"], tables, tables)
    trusted = table["structure"].isin(table.loc[table["scored"], "structure"])
    table = table[trusted & (table["target"] == "plqy_percent")]
    papers = np.random.default_rng(0).permutation(sorted(set(table["group"])))
    shipped = public_measurements(["deep4chem"], tables, tables)
    shipped = shipped.query("source == 'deep4chem' and target == 'plqy_percent'")
    in_order = table.set_index("group").loc[papers, "structure"]
    structures = dict.fromkeys([*shipped["structure"], *in_order])
    return [Molecule(s, Chem.MolFromSmiles(s).GetNumAtoms(onlyExplicit=False)) for s in structures]


def compute(cache: Cache, molecules: list[Molecule], stages: list[str], cores: int) -> None:
    cache.unpack(EMITTER_CHEMISTRY)
    shards.unpack(cache)
    for stage in stages:
        import_module(f"tadflow.{STAGES[stage].module}")  # once, rather than in every fork

    def finish(molecule: Molecule) -> str:
        outcomes = resolve_all(cache, stages, molecule).values()
        seconds = " ".join(f"{outcome.seconds:.1f}" for outcome in outcomes)
        remarks = {text for one in outcomes for text in (one.failure, *one.notes) if text}
        return "\t".join([str(molecule.atom_count), seconds, molecule.structure, *sorted(remarks)])

    begun_first = sorted(molecules, key=lambda one: not cache.entry("conformer", one).exists())
    for line in parallel_map(finish, begun_first, cores):
        print(line, flush=True)


def pack(cache: Cache, molecules: list[Molecule], stages: list[str]) -> None:
    for stage in stages:
        added = shards.append(cache, stage, molecules, shards.TRAINING_CHEMISTRY)
        print(f"{stage}: {added} entries added")
    whole = sum(all(cache.entry(stage, one).exists() for stage in stages) for one in molecules)
    print(f"{whole} of {len(molecules)} emitters have every stage")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["compute", "pack"])
    parser.add_argument("tables", type=Path, help="a folder that holds the public tables")
    parser.add_argument("--cache", type=Path, default=Path("cache"))
    parser.add_argument("--cores", type=int, default=1)
    parser.add_argument("--stages", nargs="+", choices=STAGES, default=CHEMISTRY)
    arguments = parser.parse_args()
    jobs = JobSettings(time_limit_factor=TIME_LIMIT_FACTOR, time_limit_minimum_s=1800)
    cache, molecules = Cache(Settings(cache=arguments.cache, jobs=jobs)), emitters(arguments.tables)
    if arguments.action == "compute":
        compute(cache, molecules, arguments.stages, arguments.cores)
    else:
        pack(cache, molecules, arguments.stages)


if __name__ == "__main__":
    main()
