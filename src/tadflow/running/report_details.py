"""What the report shows of one molecule's quantum chemistry, as plain lists and text."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rdkit import Chem
from scipy.spatial.transform import Rotation

from tadflow.chemistry.photophysics.record import SHORT_RANGE
from tadflow.chemistry.records import MODE_COUNT, ORBITAL_NAMES, Orbitals, Vibrations
from tadflow.chemistry.structure import placed, with_hydrogens
from tadflow.features.samples import Molecules
from tadflow.features.sampling import samples
from tadflow.running.state_table import SHORT_RANGE_NOTE

TILT = Rotation.from_euler("xy", [-20, 10], degrees=True)  # so that a flat molecule has depth


def chemistry(structure: str, records: Mapping[str, Any]) -> dict[str, Any]:
    """`records` is by stage; a stage that failed is None, and its part is left out.

    Atoms and bonds are numbered as in the SMILES, which `with_hydrogens` extends.
    """
    mol = with_hydrogens(structure)
    found: dict[str, Any] = {}
    if conformer := records.get("conformer"):
        found["geometry"] = {
            "molblock": Chem.MolToMolBlock(placed(mol, conformer.positions_angstrom)),
            "facing": _facing(conformer.positions_angstrom),
        }
    if vibrations := records.get("vibrations"):
        found["vibrations"] = _modes(vibrations)
    if orbitals := records.get("orbitals"):
        found["orbitals"] = _orbitals(mol, Chem.MolFromSmiles(structure), orbitals)
    if states := records.get("photophysics"):
        s1_ev, t1_ev, *_ = states.energies_ev
        doubtful = states.characters[0] == SHORT_RANGE and s1_ev > t1_ev
        found["states"] = vars(states) | {"caveat": SHORT_RANGE_NOTE if doubtful else ""}
    return found


def bonds(structures: Sequence[str]) -> list[dict[str, Any] | None]:
    """Each molecule's donor-acceptor bond, if it has one: its `name`, `atoms` and `index`."""
    mols = [Chem.MolFromSmiles(structure) for structure in structures]
    return list(map(_bond, mols, Molecules(mols)["donor_acceptor_bond"].itertuples(), strict=True))


def _bond(mol: Chem.Mol, found: Any) -> dict[str, Any] | None:
    if not found.da_bond:
        return None
    # The block counts heavy atoms only, where the SMILES may have deuterium too.
    heavy = [atom.GetIdx() for atom in mol.GetAtoms() if atom.GetAtomicNum() > 1]
    atoms = heavy[found.donor_atom], heavy[found.acceptor_atom]
    return {
        "name": found.da_bond,
        "atoms": atoms,
        "index": mol.GetBondBetweenAtoms(*atoms).GetIdx(),
    }


def _facing(positions_angstrom: NDArray) -> list[float]:
    """The quaternion that lays the longest axis across the screen, and the next upright."""
    axes = np.linalg.svd(positions_angstrom - positions_angstrom.mean(axis=0))[2]
    axes[2] = np.cross(axes[0], axes[1])  # a rotation, never a mirror
    return (TILT * Rotation.from_matrix(axes)).as_quat().round(5).tolist()


def _modes(vibrations: Vibrations) -> dict[str, Any]:
    columns = vibrations.frequencies_cm1, vibrations.intensities_km_mol, vibrations.displacements
    modes = [
        {
            "frequency_cm1": float(frequency),
            "intensity_km_mol": float(intensity),
            "displacements": _rounded(displacements, 2),
        }
        for frequency, intensity, displacements in zip(*columns, strict=True)
    ]
    return {"positions": _rounded(vibrations.positions_angstrom, 2), "modes": modes[:MODE_COUNT]}


def _orbitals(mol: Chem.Mol, drawn: Chem.Mol, orbitals: Orbitals) -> list[dict[str, Any]]:
    bond_ends = [{bond.GetBeginAtomIdx(), bond.GetEndAtomIdx()} for bond in drawn.GetBonds()]
    found = []
    for name, energy_ev, weights in zip(
        ORBITAL_NAMES, orbitals.frontier_energies_ev, orbitals.frontier_weights(), strict=True
    ):
        sampled = samples(mol, weights)
        groups = [sample.atoms for sample in sampled]
        bonds = [bond for bond, ends in enumerate(bond_ends) if any(map(ends.issubset, groups))]
        found.append(
            {
                "name": name,
                "energy_ev": float(energy_ev),
                "weights": _rounded(weights[: drawn.GetNumAtoms()], 3),
                "centres": [sample.shells[0][0] for sample in sampled],
                "sampled_bonds": bonds,
            }
        )
    return found


def _rounded(values: NDArray, decimals: int) -> list[Any]:
    return values.astype(float).round(decimals).tolist()
