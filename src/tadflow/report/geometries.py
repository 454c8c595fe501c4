"""The chosen conformers as an SDF file."""

from pathlib import Path

from rdkit import Chem

from tadflow.chemistry.structure import placed, with_hydrogens
from tadflow.config import Settings
from tadflow.paths import atomic
from tadflow.running.cache import Cache
from tadflow.running.calculation import resolve
from tadflow.running.results import Results


def write_sdf(results: Results, settings: Settings, path: Path) -> None:
    cache = Cache(settings)
    with atomic(path) as partial, Chem.SDWriter(str(partial)) as writer:
        for row, molecule in results.good_molecules().items():
            conformer = resolve(cache, "conformer", molecule).record
            mol = placed(with_hydrogens(molecule.structure), conformer.positions_angstrom)
            # A line break or a leading $$$$ in an id would end the record.
            mol.SetProp("_Name", " ".join(results.rows["id"][row].split()).replace("$$$$", " $$$$"))
            mol.SetProp("smiles", molecule.structure)
            mol.SetDoubleProp("gfn1_energy_hartree", round(conformer.gfn1_energy_hartree, 6))
            writer.write(mol)
