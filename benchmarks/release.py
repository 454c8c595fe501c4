"""SMILES to tensor: this code beside another checkout, on random published emitters of any size.

    git worktree add ../release 385e7c1
    ./run python benchmarks/release.py ../release TABLES_FOLDER [--count 30]

TABLES_FOLDER holds Firefly-Geni's table. Emitters that the chemistry was tuned on are left out.
"""

import argparse
from pathlib import Path

import featurise
import numpy as np
import pandas as pd
import references
from rdkit import Chem

from tadflow.chemistry.structure import with_hydrogens
from tadflow.data.sources import public_measurements
from tadflow.paths import WORKFLOW
from tadflow.running.layout import Molecule

SEEN = [WORKFLOW / "fitting" / f"{name}_molecules.txt" for name in ("force_constants", "tuning")]


def sample(tables: Path, count: int) -> list[Molecule]:
    table = public_measurements(["firefly"], tables, tables)
    seen = {key.split("-")[0] for path in SEEN for key in path.read_text().split()}
    structures = sorted(
        set(table.loc[table["scored"] & ~table["molecule"].isin(seen), "structure"])
    )
    chosen = np.random.default_rng(0).permutation(structures)[:count].tolist()
    return [Molecule(s, Chem.MolFromSmiles(s).GetNumAtoms(onlyExplicit=False)) for s in chosen]


def compare(molecule: Molecule, checkout: Path) -> dict[str, float]:
    """The two run one after the other, so that they meet the same load."""
    before, now = (featurise.WORK / "release" / molecule.key / name for name in ("before", "now"))
    row = {
        "atoms": molecule.atom_count,
        "before_s": featurise.timed(molecule, before, checkout / "src")["cpu_s"],
        "now_s": featurise.timed(molecule, now)["cpu_s"],
    }
    old, new = (featurise.outcomes(molecule, folder) for folder in (before, now))
    for stage in featurise.STAGES[:3]:
        row |= {f"before_{stage}_s": old[stage].seconds, f"now_{stage}_s": new[stage].seconds}
    mol = with_hydrogens(molecule.structure)
    theirs, ours = (references.gfn1_kcal_mol(mol, one["conformer"].record) for one in (old, new))
    return row | {
        "higher_kcal_mol": ours - theirs,
        "second_tries": sum(len(outcome.notes) for outcome in new.values()),
        "partnered": references.partnered(new["vibrations"].record, old["vibrations"].record),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("tables", type=Path)
    parser.add_argument("--count", type=int, default=30)
    arguments = parser.parse_args()
    rows = []
    for molecule in sample(arguments.tables, arguments.count):
        try:
            rows.append(compare(molecule, arguments.checkout))
            print(*(f"{name} {value:.2f}" for name, value in rows[-1].items()), flush=True)
        except RuntimeError as error:
            print(f"left out, since {error}", flush=True)
    table = pd.DataFrame(rows)
    print(table.describe().round(2).T.to_string())
    ratios = table["before_s"] / table["now_s"]
    print(f"\nCPU time in all: {table['before_s'].sum() / table['now_s'].sum():.2f} times less")
    print(f"Geometric mean: {np.exp(np.log(ratios).mean()):.2f} times less")


if __name__ == "__main__":
    main()
