"""SDF records, and the geometries taken from them."""

import json

import numpy as np
import pytest
from rdkit import Chem
from rdkit.Chem import AllChem
from scipy.spatial.distance import pdist
from scipy.spatial.transform import Rotation

from tadflow.inputs.molecules import read_molecules

END = "$$$$\n"


@pytest.fixture
def read(tmp_path):
    def read(text, use_geometry=True):
        (tmp_path / "a.sdf").write_text(text, encoding="utf-8")
        return read_molecules(tmp_path / "a.sdf", use_geometry)

    return read


def drawn(smiles):
    return Chem.MolToMolBlock(Chem.MolFromSmiles(smiles))


def embedded(smiles):
    mol = Chem.AddHs(Chem.MolFromSmiles(smiles))
    AllChem.EmbedMolecule(mol, randomSeed=1)
    AllChem.MMFFOptimizeMolecule(mol)  # symmetric molecules become symmetric, the hard case
    return mol


def shuffled(mol, rng):
    """A molfile of the same geometry in another frame, with atoms and bonds in another order."""
    copy = Chem.RenumberAtoms(mol, rng.permutation(mol.GetNumAtoms()).tolist())
    positions = Rotation.random(rng=rng).apply(copy.GetConformer().GetPositions())
    copy.GetConformer().SetPositions(positions + rng.normal(size=3))
    lines = Chem.MolToMolBlock(copy).splitlines(keepends=True)
    bonds = slice(4 + mol.GetNumAtoms(), 4 + mol.GetNumAtoms() + mol.GetNumBonds())
    lines[bonds] = rng.permutation(lines[bonds])
    return "".join(lines)


def test_every_record_is_a_row(read, capfd):
    pentavalent = Chem.MolToMolBlock(Chem.MolFromSmiles("CC(C)(C)(C)C", sanitize=False))
    records = [
        "first" + drawn("C/C=C/[C@H](F)Cl") + "> <batch>  (1)\n007\n\n> <SMILES>\nold\n\n",
        "broken\n\n\nnonsense\nM  END\n> <batch>\nNA\n\n",
        pentavalent,
        "\njoined" + drawn("CCO"),
    ]
    table = read(END.join(records))
    assert table.rows["id"].tolist() == ["first", "broken", "3", "joined"]
    assert table.rows["batch"].tolist() == ["007", "NA", "", ""]
    expected = [Chem.CanonSmiles("C/C=C/[C@H](F)Cl"), "", "", "CCO"]
    assert table.checked["structure"].tolist() == expected
    assert "not a valid molfile" in table.checked["rejection"][1]
    assert "too many bonds" in table.checked["rejection"][2]
    assert set(table.checked["geometry"]) == {""}
    assert capfd.readouterr().err == ""
    assert "molfile" in read("\nnonsense\n").checked["rejection"][0]


def test_a_dative_bond_to_boron(read):
    mol = Chem.MolFromSmiles("CN(C)(C)->B(F)(F)F", sanitize=False)
    structure = read(Chem.MolToMolBlock(mol)).checked["structure"][0]
    assert structure == Chem.CanonSmiles("C[N+](C)(C)[B-](F)(F)F")


@pytest.mark.parametrize("with_hydrogens", [True, False])
@pytest.mark.parametrize(
    "smiles",
    [
        "c1ccccc1",
        "CC#CC",
        "N#Cc1ccc(-n2c3ccccc3c3ccccc32)cc1",
        "c1ccccc1N(c1ccccc1)c1ccccc1",
        "CC(C)(C)c1ccc([N+](=O)[O-])cc1",
        "C[C@H](O)[C@H](O)C",
        "[2H]C/C=C/[C@H](C)F",
    ],
)
def test_geometry_ignores_frame_and_atom_order(read, smiles, with_hydrogens):
    mol = embedded(smiles) if with_hydrogens else Chem.RemoveHs(embedded(smiles))
    rng = np.random.default_rng(0)
    checked = read(END.join(shuffled(mol, rng) for _ in range(6))).checked
    assert set(checked["structure"]) == {Chem.CanonSmiles(smiles)}
    first, *others = (np.array(json.loads(text)) for text in checked["geometry"])
    for other in others:
        np.testing.assert_allclose(other, first, atol=2e-3)

    given = mol.GetConformer().GetPositions()
    np.testing.assert_allclose(
        np.sort(pdist(first[: len(given)])), np.sort(pdist(given)), atol=1e-3
    )
    placed = Chem.AddHs(Chem.MolFromSmiles(checked["structure"][0]))
    for bond in placed.GetBonds():
        assert (
            0.9 < np.linalg.norm(first[bond.GetBeginAtomIdx()] - first[bond.GetEndAtomIdx()]) < 1.7
        )
    conformer = Chem.Conformer(len(first))
    conformer.SetPositions(first)
    placed.AddConformer(conformer)
    Chem.AssignStereochemistryFrom3D(placed)
    assert Chem.MolToSmiles(Chem.RemoveHs(placed)) == checked["structure"][0]


def test_geometry_is_used_on_request_and_only_if_plausible(read):
    mol = embedded("CCO")
    assert read(Chem.MolToMolBlock(mol), use_geometry=False).checked["geometry"][0] == ""
    mol.GetConformer().SetPositions(mol.GetConformer().GetPositions() * 1.89)  # in bohr
    assert "ångström" in read(Chem.MolToMolBlock(mol)).checked["rejection"][0]
