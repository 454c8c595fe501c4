"""Is the angle over 45° wherever every donor is twisted by more? On the shipped conformers.

    ./run python benchmarks/donor_angle.py DATA_FOLDER CACHE

The donors are found from the graph alone here: each amine or pyrrole nitrogen with its ring system,
twisted about the bond that leads to the largest rest of the molecule.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from rdkit import Chem

from tadflow.chemistry.donor import twistable_bonds
from tadflow.chemistry.fragments import fragments
from tadflow.chemistry.rotors import beyond
from tadflow.chemistry.structure import with_hydrogens
from tadflow.chemistry.twist import twist_deg
from tadflow.config import Settings
from tadflow.data.sources import public_measurements
from tadflow.features.emitter_class import DONOR, DONOR_ACCEPTOR
from tadflow.features.samples import Molecules
from tadflow.running.cache import EMITTER_CHEMISTRY, PROPERTY_CHEMISTRY, Cache
from tadflow.running.layout import Molecule


def least_donor_twist_deg(structure, conformer):
    mol = with_hydrogens(structure)
    fragment = fragments(mol)
    bonds = [bond for a, b in twistable_bonds(mol) for bond in ((a, b), (b, a))]
    twists_deg = []
    for donor in {fragment[match[0]] for kind in DONOR for match in mol.GetSubstructMatches(kind)}:
        if own := [bond for bond in bonds if fragment[bond[0]] == donor]:
            stem = max(own, key=lambda bond: beyond(mol, *bond).sum())
            twists_deg.append(twist_deg(mol, conformer.positions_angstrom, stem))
    return min(twists_deg, default=np.nan)


def angles(structures, cache):
    """Of the structures whose chemistry the cache has."""
    keys = [Molecule(text, with_hydrogens(text).GetNumAtoms()) for text in structures]
    keys = [key for key in keys if cache.entry("excited", key).exists()]
    records = {
        stage: [cache.load(stage, key).record for key in keys] for stage in ("conformer", "excited")
    }
    index = [key.structure for key in keys]
    molecules = Molecules([Chem.MolFromSmiles(text) for text in index], records)
    columns = {
        "emitter_class": molecules["emitter_class"],
        "least_twist_deg": list(
            map(least_donor_twist_deg, index, records["conformer"], strict=True)
        ),
        "donor's bond": molecules["donor_twist"]["da_angle_deg"].to_numpy(),
        "bond of most transfer": [record.da_angle_deg for record in records["excited"]],
    }
    return pd.DataFrame(columns, index)


if __name__ == "__main__":
    cache = Cache(Settings(cache=sys.argv[2]))
    cache.unpack(EMITTER_CHEMISTRY)
    cache.unpack(PROPERTY_CHEMISTRY)
    names = ["firefly", "deep4chem", "bu_peng"]
    public = public_measurements(names, Path(sys.argv[1]), cache.folder / "downloads")
    emitters = angles(public.query("source in @names[:2]")["structure"].unique(), cache)
    twisted = emitters[emitters["emitter_class"] == DONOR_ACCEPTOR].query("least_twist_deg > 45")
    labels = public.query("target == 'da_angle_deg'").groupby("structure")["value"].mean()
    labelled = angles(labels.index, cache)
    print(f"every donor is twisted by over 45° in {len(twisted)} of {len(emitters)} emitters")
    for name in ("donor's bond", "bond of most transfer"):
        errors_deg = (labelled[name] - labels).dropna().abs()
        print(
            f"{name}: over 45° in {(twisted[name] > 45).mean():.1%} of them; "
            f"MAE {errors_deg.mean():.1f}° on {len(errors_deg)} of Bu and Peng's {len(labelled)}"
        )
