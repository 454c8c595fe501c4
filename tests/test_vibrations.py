import subprocess

import numpy as np
import pytest
import references
from molecules import BENZONITRILE
from rdkit import Chem
from test_conformer import needs

from tadflow.chemistry import vibrations
from tadflow.chemistry.isolation import run_isolated
from tadflow.chemistry.structure import placed


def mopac_force(mol, positions, folder):
    """The stand-alone program. Without LET it also vouches that the geometry is relaxed."""
    atoms = Chem.MolToXYZBlock(placed(mol, positions)).split("\n", 2)[2]
    (folder / "reference.mop").write_text(f"PM7 FORCE NOREOR AUX THREADS=1\n\n\n{atoms}")
    subprocess.run(["mopac", "reference.mop"], cwd=folder, check=True, capture_output=True)
    return references.force_spectrum(folder / "reference.aux")[1]


@needs("mopac")
@pytest.mark.parametrize("smiles", [BENZONITRILE, "CN(C)c1ccc(S(C)(=O)=O)cc1", "CC#CC=O"])
def test_the_inferred_spectrum_is_mopac_s(computed, smiles, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    mol, modes = computed(smiles, "vibrations")
    positions = modes.positions_angstrom.astype(float)
    ours = run_isolated(lambda: vibrations.probed_spectrum(mol, positions))
    reference = mopac_force(mol, positions, tmp_path)
    partnered, cosine = references.spectral_agreement(ours, reference)
    assert partnered >= 0.8 and cosine >= 0.97
    assert ours.intensities_km_mol.sum() == pytest.approx(
        reference.intensities_km_mol.sum(), rel=0.1
    )

    if smiles == BENZONITRILE:
        nitrogen, carbon = mol.GetSubstructMatch(Chem.MolFromSmarts("N#C"))
        stretches = []
        for spectrum in (ours, reference):
            moves = spectrum.modes.reshape(len(positions), 3, -1)
            lengthening = (positions[nitrogen] - positions[carbon]) @ (
                moves[nitrogen] - moves[carbon]
            )
            stretches.append(spectrum.frequencies_cm1[np.abs(lengthening).argmax()])
        assert 2200 < stretches[1] < 2550
        assert stretches[0] == pytest.approx(stretches[1], abs=10)


def test_the_force_method_gives_the_same_carbonyl_stretch(computed):
    fast, full = (
        computed("CC(C)=O", "vibrations", vibrations={"method": m})[1] for m in ("fast", "force")
    )
    i, j = (np.abs(modes.frequencies_cm1 - 1850).argmin() for modes in (fast, full))
    assert 1750 < full.frequencies_cm1[j] < 1950
    assert fast.frequencies_cm1[i] == pytest.approx(full.frequencies_cm1[j], abs=10)
    assert abs(np.sum(fast.displacements[i] * full.displacements[j])) > 0.99


def test_deuterium_lowers_stretches_by_the_ratio_of_reduced_masses(computed):
    light, heavy = (computed(s, "vibrations")[1] for s in ("ClC(Cl)Cl", "[2H]C(Cl)(Cl)Cl"))
    expected = np.sqrt((1 / 2.014 + 1 / 12) / (1 / 1.008 + 1 / 12))
    assert heavy.frequencies_cm1.max() / light.frequencies_cm1.max() == pytest.approx(
        expected, abs=0.02
    )
