import re
import shutil
import subprocess

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from molecules import CZBN, DMAC_TRZ
from rdkit import Chem
from rdkit.Chem import rdMolTransforms

from tadflow.chemistry import conformer, folds, rotors, search, seeds
from tadflow.chemistry.engines.gfnff import ForceField
from tadflow.chemistry.internals import Internals
from tadflow.chemistry.structure import check_identity, placed, with_hydrogens
from tadflow.chemistry.units import HARTREE_KCAL_MOL
from tadflow.config import ConformerSettings
from tadflow.errors import CalculationError, FallbackWarning


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


@given(st.sampled_from(["CC#CC", "N#Cc1ccccc1", "CS(=O)(=O)N", "C1CC1C=O"]), st.integers(0, 999))
def test_internals_span_all_motions_and_have_the_right_derivatives(smiles, seed):
    mol = with_hydrogens(smiles)
    positions = seeds.embed(mol, 1, seed)[0]
    internals = Internals(mol, positions)
    values, wilson = internals.evaluate(positions)
    shift = 1e-6 * np.random.default_rng(seed).normal(size=positions.shape)
    change = internals.difference(internals.evaluate(positions + shift)[0], values)
    assert change == pytest.approx(wilson @ shift.ravel(), abs=1e-9)
    assert np.linalg.matrix_rank(wilson.toarray(), tol=1e-6) == positions.size - 6


@needs("xtb")
def test_the_xtb_program_finds_the_same_minimum(computed, tmp_path):
    mol, found = computed(CZBN, "conformer")
    Chem.MolToXYZFile(placed(mol, found.positions_angstrom), str(tmp_path / "start.xyz"))
    command = ["xtb", "start.xyz", "--gfn", "1", "--opt", "tight"]
    output = subprocess.run(
        command, cwd=tmp_path, capture_output=True, text=True, check=True
    ).stdout
    energy = float(re.search(r"TOTAL ENERGY +(\S+)", output)[1])
    assert (found.gfn1_energy_hartree - energy) * HARTREE_KCAL_MOL == pytest.approx(0, abs=0.1)


def test_the_search_is_repeatable():
    mol = with_hydrogens("COc1ccccc1C=O")
    first, second = (conformer.compute(mol, ConformerSettings()) for _ in range(2))
    assert np.array_equal(first.positions_angstrom, second.positions_angstrom)


def test_dmac_trz_is_twisted_and_its_bond_is_the_nitrogen_s(computed):
    mol, found, states = computed(DMAC_TRZ, "conformer", "excited")
    assert 75 <= states.da_angle_deg <= 90  # fully converged, GFN1's twist is 79°
    ortho, nitrogen, ipso, other = mol.GetSubstructMatch(Chem.MolFromSmarts("c-@N-!@cc"))
    assert states.da_bond == [nitrogen, ipso]
    geometry = placed(mol, found.positions_angstrom).GetConformer()
    assert abs(
        rdMolTransforms.GetDihedralDeg(geometry, ortho, nitrogen, ipso, other)
    ) == pytest.approx(90, abs=15)


def test_both_folds_of_phenothiazine_are_found():
    mol = with_hydrogens("N#Cc1ccc(N2c3ccccc3Sc3ccccc32)cc1")
    nitrogen, aryl, _, _, sulfur, *_ = mol.GetSubstructMatch(folds.FOLDING_DONOR)
    angles = [
        rdMolTransforms.GetAngleDeg(placed(mol, positions).GetConformer(), aryl, nitrogen, sulfur)
        for positions in search.low_conformers(mol, seed=0, effort=1)
    ]
    assert min(angles) < 135 and max(angles) > 150


@pytest.mark.parametrize("smiles", ["Oc1ccccc1-c1ccccn1", "CC(=O)C=C(O)C"])
def test_an_internal_hydrogen_bond_is_found_even_across_an_open_double_bond(computed, smiles):
    mol, found = computed(smiles, "conformer")
    proton, acceptor = (
        mol.GetSubstructMatch(Chem.MolFromSmarts(s))[0] for s in ("[#1]O", "[n,OX1]")
    )
    assert np.linalg.norm(np.subtract(*found.positions_angstrom[[proton, acceptor]])) < 1.9


def test_helicene_is_helical(computed):
    mol, found = computed("c1ccc2c(c1)ccc1ccc3ccc4ccc5ccccc5c4c3c12", "conformer")
    carbons = found.positions_angstrom[: mol.GetNumHeavyAtoms()]
    thickness = np.linalg.svd(carbons - carbons.mean(axis=0))[1][-1] / len(carbons) ** 0.5
    assert thickness > 0.6


@pytest.mark.parametrize("smiles", ["C[C@H](O)C#N", "C[C@@H](O)C#N", "C/C=C\\C#N", "C/C=C/C#N"])
def test_given_stereochemistry_is_kept(computed, smiles):
    mol, found = computed(smiles, "conformer")
    result = placed(mol, found.positions_angstrom)
    Chem.AssignStereochemistryFrom3D(result)
    assert Chem.MolToSmiles(Chem.RemoveHs(result)) == Chem.CanonSmiles(smiles)


def test_a_mirror_image_and_a_broken_bond_are_noticed(computed):
    mol, found = computed("C[C@H](O)C#N", "conformer")
    with pytest.raises(CalculationError, match="stereochemistry"):
        check_identity(mol, -found.positions_angstrom, "a test")
    torn = found.positions_angstrom.copy()
    torn[-1] += 3
    with pytest.raises(CalculationError, match="bond broke"):
        check_identity(mol, torn, "a test")


def test_a_crowded_dendron_embeds():
    carbazolyl = "-n3c4ccc(C(C)(C)C)cc4c4cc(C(C)(C)C)ccc43"
    mol = with_hydrogens(f"c1cc({carbazolyl})cc2c1n(-c1ccccc1)c1ccc({carbazolyl})cc12")
    assert seeds.embed(mol, 1, seed=0)[0].shape == (mol.GetNumAtoms(), 3)


def test_a_seed_with_a_straight_azo_group_does_not_spoil_the_search():
    mol = with_hydrogens("C=CC(=O)OCCCCCCOc1ccc(/N=N/c2ccc(C(=O)Oc3ccc(Br)cc3)cc2)c(C)c1")
    azo = mol.GetSubstructMatch(Chem.MolFromSmarts("cN=Nc"))
    conformer = placed(mol, search.low_conformers(mol, seed=0, effort=1)[0]).GetConformer()
    assert abs(rdMolTransforms.GetDihedralDeg(conformer, *azo)) > 160


def test_a_search_that_breaks_a_bond_is_made_again_from_other_seeds(computed, monkeypatch):
    mol, expected = computed("CC=O", "conformer")
    torn = expected.positions_angstrom.copy()
    methyl = rotors.beyond(mol, 1, 0)
    torn[methyl] += 3 * (torn[0] - torn[1])
    real = search.low_conformers
    monkeypatch.setattr(
        search,
        "low_conformers",
        lambda mol, seed, effort: real(mol, seed, effort) if seed else [torn],
    )
    with pytest.warns(FallbackWarning, match="second, wider search"):
        found = conformer.compute(mol, ConformerSettings())
    assert found.gfn1_energy_hartree == pytest.approx(expected.gfn1_energy_hartree, abs=1e-4)


@pytest.mark.parametrize("smiles", ["[2H][C@](C)(O)C#N", "[H]/N=C(/C)c1ccccc1", "N=C(C)CC=N"])
def test_seeds_keep_the_order_of_hydrogens_that_the_smiles_spells_out(smiles):
    for mol in seeds.isomers(with_hydrogens(smiles)):
        for positions in seeds.embed(mol, 2, seed=0):
            check_identity(mol, positions, "embedding")


def test_two_arms_on_a_ketone_are_found_stacked(monkeypatch):
    arm = "-n2c3ccccc3c3cc(-n4c5ccccc5c5ccccc54)ccc32"
    mol = with_hydrogens(Chem.CanonSmiles(f"O=C(c1ccc({arm})cc1)c1ccc({arm})cn1"))
    stacked = search.low_conformers(mol, 0, 1)[0]
    monkeypatch.setattr(search, "HINGE", Chem.MolFromSmarts("[Xe]"))
    spread = search.low_conformers(mol, 0, 1)[0]
    field = ForceField(mol, spread)
    assert field(stacked)[0] < field(spread)[0] - 1
    assert stacked.var(axis=0).sum() < 0.8 * spread.var(axis=0).sum()
