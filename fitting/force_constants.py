"""Fit the table that turns GFN-FF's Hessian into an estimate of PM7's.

    ./run python fitting/force_constants.py TABLES_FOLDER WORK_FOLDER [--cache CACHE]

The molecules are the emitters of Firefly-Geni and Deep4Chem that `force_constants_molecules.txt`
lists by InChIKey: varied and mostly small ones, since a gradient costs more than it tells as a
molecule grows. None is in a benchmark. WORK_FOLDER keeps each one's gradients for the next fit.
"""

import argparse
from contextlib import chdir
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from rdkit import Chem
from scipy import sparse
from scipy.sparse.linalg import lsqr

from tadflow.chemistry import force_constants, vibrations
from tadflow.chemistry.engines import mopac
from tadflow.chemistry.internals import Internals
from tadflow.chemistry.probes import Probes
from tadflow.chemistry.structure import with_hydrogens
from tadflow.config import Settings
from tadflow.data.sources import public_measurements
from tadflow.running.cache import Cache
from tadflow.running.calculation import resolve
from tadflow.running.layout import Molecule

MOLECULES = Path(__file__).with_name("force_constants_molecules.txt")
DIRECTIONS = 6
RIDGE = 8.0  # the scatter of a product over that of a force constant; the fit is flat about it
ITERATIONS = 150
LEAST_CONSTANT = 0.02  # kcal/mol per Å² or rad²: smaller ones are not stored


def measure(structure: str, cache: Cache, path: Path) -> None:
    """Store what GFN-FF's Hessian misses of PM7's along random directions."""
    mol = with_hydrogens(structure)
    molecule, pm7 = Molecule(structure, mol.GetNumAtoms()), mopac.Pm7(mol)
    if cached := cache.load("vibrations", molecule):
        positions = cached.record.positions_angstrom.astype(float)
    else:
        start = resolve(cache, "conformer", molecule).record.positions_angstrom
        with chdir(path.parent):
            positions = vibrations.relaxed_at_pm7(mol, start, pm7)
    probes = Probes(mol, positions, pm7)
    probes.add(probes.random_directions(DIRECTIONS))
    misses = probes.products - probes.field_hessian @ probes.directions
    np.savez(path, positions=positions, directions=probes.directions, misses=misses)


def equations(structure: str, path: Path) -> tuple[NDArray, sparse.csr_array, NDArray]:
    """The molecule's kinds, what a unit of each adds to the products, and the products missed."""
    mol, stored = with_hydrogens(structure), np.load(path)
    internals = Internals(mol, stored["positions"])
    values, wilson = internals.evaluate(stored["positions"])
    terms = force_constants.terms(mol, internals, values, wilson)
    kinds, columns = np.unique(terms.kinds, return_inverse=True)
    pushed, pushing = np.append(terms.first, terms.second), np.append(terms.second, terms.first)
    places, shape = (pushed, np.tile(columns, 2)), (len(values), len(kinds))
    blocks = [
        wilson.T @ sparse.csr_array((np.tile(terms.weights, 2) * moved[pushing], places), shape)
        for moved in (wilson @ stored["directions"]).T
    ]
    return kinds, sparse.vstack(blocks, "csr", np.float32), stored["misses"].T.ravel()


def fit(systems: list[tuple[NDArray, sparse.csr_array, NDArray]]) -> tuple[NDArray, NDArray]:
    """Ridge regression: the kinds in order, and their constants."""
    kinds = np.unique(np.concatenate([own for own, _, _ in systems]))
    design = sparse.vstack(
        [
            sparse.csr_array(
                (rows.data, np.searchsorted(kinds, own)[rows.indices], rows.indptr),
                (rows.shape[0], len(kinds)),
            )
            for own, rows, _ in systems
        ]
        + [RIDGE * sparse.eye_array(len(kinds), format="csr")]
    )
    misses = np.concatenate([missed for _, _, missed in systems] + [np.zeros(len(kinds))])
    # Columns of equal length converge in far fewer iterations.
    scales = 1 / sparse.linalg.norm(design, axis=0)
    design.data *= scales[design.indices]
    solution, _, _, left = lsqr(design, misses, iter_lim=ITERATIONS)[:4]
    print(f"{len(kinds)} kinds leave {left / np.linalg.norm(misses):.1%} of what GFN-FF misses")
    return kinds, scales * solution


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--cache", type=Path, default=Path("cache"))
    arguments = parser.parse_args()
    work, cache = arguments.work.absolute(), Cache(Settings(cache=arguments.cache))
    work.mkdir(parents=True, exist_ok=True)

    measurements = public_measurements(["firefly", "deep4chem"], arguments.tables, work)
    keys = MOLECULES.read_text().split()
    listed = measurements[measurements["molecule"].isin([key.split("-")[0] for key in keys])]
    structures = {
        Chem.MolToInchiKey(Chem.MolFromSmiles(s)): s for s in sorted(set(listed.structure))
    }
    systems = []
    for key in keys:
        if not (path := work / f"{key}.npz").exists():
            measure(structures[key], cache, path)
        systems.append(equations(structures[key], path))
    kinds, constants = fit(systems)
    kept = np.abs(constants) > LEAST_CONSTANT
    np.savez_compressed(
        force_constants.TABLE, kinds=kinds[kept], constants=constants[kept].astype(np.float16)
    )


if __name__ == "__main__":
    main()
