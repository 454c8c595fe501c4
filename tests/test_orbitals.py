import numpy as np
import pytest
import references
from molecules import BENZENE, DMAC_TRZ, TADF_CO_SO2
from rdkit import Chem

from tadflow.chemistry.engines import mopac

DONORS = {TADF_CO_SO2: "N(c1ccccc1)(c1ccccc1)c1ccccc1", DMAC_TRZ: "N1c2ccccc2C(C)(C)c2ccccc21"}


@pytest.mark.parametrize("smiles", DONORS)
def test_the_homo_is_on_the_donor_and_the_lumo_on_the_acceptor(computed, smiles):
    mol, orbitals = computed(smiles, "orbitals")
    donor = list(mol.GetSubstructMatch(Chem.MolFromSmarts(DONORS[smiles])))
    _, homo, lumo, _ = orbitals.frontier_weights()[:, donor].sum(axis=1)
    assert homo > 0.8 and lumo < 0.15


@pytest.mark.parametrize("smiles", ["CS(=O)(=O)c1cccs1", "CP(C)(=O)c1ccccc1", "CB(C)c1ccc(N)[se]1"])
def test_weights_match_an_independent_fine_grid(computed, smiles, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    mol, conformer, orbitals = computed(smiles, "conformer", "orbitals")
    frontier = slice(orbitals.homo - 1, orbitals.homo + 3)
    assert orbitals.integrals[frontier] == pytest.approx(1, abs=0.02)

    wavefunction = mopac.wavefunction(mol, conformer.positions_angstrom, 2)
    fine = references.hirshfeld_shares(mol, conformer.positions_angstrom, wavefunction, level=3)
    assert fine.sum(axis=1) == pytest.approx(1, abs=0.002)
    assert orbitals.hirshfeld_weights[frontier] == pytest.approx(fine, abs=0.01)


def test_degenerate_orbitals_get_the_symmetry_of_benzene(computed):
    _, orbitals = computed(BENZENE, "orbitals")
    assert np.ptp(orbitals.frontier_weights()[:, :6], axis=1) == pytest.approx(0, abs=0.003)
