"""Labels, brackets and cages, and the formats of drawing and modelling programs."""

from pathlib import Path

import numpy as np
import pytest
from molecules import CZBN, DMAC_TRZ, TADF_CO_SO2
from rdkit import Chem
from rdkit.Chem import AllChem
from rdkit.Chem.rdMolDescriptors import CalcMolFormula

from tadflow.errors import TadflowError
from tadflow.inputs import abbreviations
from tadflow.inputs.bonding import from_positions
from tadflow.inputs.molecules import parse_row, read_molecules, read_unparsed
from tadflow.inputs.structures import Rejected, check, parse

FILES = Path(__file__).parent / "data" / "structures"
AMINE = "N#Cc1ccc(N(c2ccccc2)c2ccccc2)cc1"
PYRROLE = "N#Cc1ccc(-n2cccc2)cc1"
TRIFLUOROMETHYL = "Nc1ccc(C(F)(F)F)cc1"


def outcomes(path, use_geometry=False):
    checked = read_molecules(path, use_geometry).checked
    return (checked["structure"] + checked["rejection"]).tolist()


def embedded(smiles):
    mol = Chem.AddHs(Chem.MolFromSmiles(smiles))
    AllChem.EmbedMolecule(mol, randomSeed=1)
    relax = AllChem.UFFOptimizeMolecule if "[B-]" in smiles else AllChem.MMFFOptimizeMolecule
    relax(mol)
    return mol


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("alias.mol", [CZBN]),
        ("sru.mol", ["a polymer or repeating unit"]),
        ("cxsmiles_labels.csv", [AMINE, "a polymer or repeating unit"]),
        ("nosep.sdf", ["Cc1ccc(C#N)cc1"] * 2),
        ("dw3.txt", [PYRROLE] * 3),
        ("id_first.txt", ["N#Cc1ccc(N)cc1", CZBN]),
        (
            "drawn_labels.sdf",
            [AMINE, CZBN, "N#Cc1ccc(-c2ccccc2)cc1", CZBN, TRIFLUOROMETHYL, TRIFLUOROMETHYL]
            + ["a polymer or repeating unit"] * 2,
        ),
    ],
)
def test_files_mean_what_they_show_to_both_commands(name, expected, capfd):
    assert [text.partition(":")[0] for text in outcomes(FILES / name)] == expected
    table = read_unparsed(FILES / name)
    screened = map(parse_row, table.rows["smiles"], table.checked["rejection"], strict=True)
    assert [why or Chem.MolToSmiles(mol) for mol, why, _ in screened] == outcomes(FILES / name)
    assert capfd.readouterr().err == ""


def test_a_cage_is_named_however_it_is_written():
    assert all(text.startswith("a boron cage") for text in outcomes(FILES / "classes.csv")[:3])
    assert check("B1c2ccccc2Bc2ccccc21").atom_count == 24


@pytest.mark.parametrize(
    ("labels", "group"),
    [
        ("Me CH3 H3C", "C"),
        ("tBu t-Bu ^tBu \\St\\nBu", "C(C)(C)C"),
        ("OMe MeO OCH3 H3CO CH₃O", "OC"),
        ("NPh2 Ph2N N(Ph)2 NPh2_p DPA", "N(c2ccccc2)c2ccccc2"),
        ("CN NC", "C#N"),
        ("F3C CF3", "C(F)(F)F"),
        ("BMes2 Mes2B", "B(c2c(C)cc(C)cc2C)c2c(C)cc(C)cc2C"),
        ("P(O)Ph2 Ph2(O)P", "P(=O)(c2ccccc2)c2ccccc2"),
        ("SO2Ph PhO2S", "S(=O)(=O)c2ccccc2"),
        ("OC8H17 n-C8H17O", "OCCCCCCCC"),
        ("PXZ", "N2c3ccccc3Oc3ccccc32"),
        ("NO2 O2N", "[N+]([O-])=O"),
    ],
)
def test_labels_are_expanded_on_a_carbon_or_a_wildcard(labels, group):
    for label in labels.split():
        for atom in "C*":
            text = f"{atom}c1ccncc1 |${label.replace('₃', '3')};;;;;;$|"
            assert check(text).smiles == Chem.CanonSmiles(f"n1ccc({group})cc1")
        assert abbreviations.group(label, 1)


def test_labels_that_are_formulas_have_those_atoms():
    known = {"CF3": "CF3", "OC6H13": "C6H13O", "Si(CH3)3": "C3H9Si", "CO2C2H5": "C3H5O2"}
    for label, formula in known.items():
        group = Chem.MolFromSmiles("*" + abbreviations.group(label, 1))
        assert CalcMolFormula(group).replace("*", "") == formula
    for (_, bonds), smiles in list(abbreviations._groups().items())[::7]:
        assert parse(("C" if bonds == 1 else "C=") + smiles).GetNumAtoms() > 1


def test_a_label_keeps_its_neighbours_stereochemistry_and_may_bridge():
    assert check("C[C@H](F)/C=C/C |$Ph;;;;;CN$|").smiles == Chem.CanonSmiles(
        "c1ccccc1[C@H](F)/C=C/C#N"
    )
    assert check("C1c2ccccc2Oc2ccccc21 |$NPh$|").smiles == Chem.CanonSmiles(
        "c1ccccc1N1c2ccccc2Oc2ccccc21"
    )


@pytest.mark.parametrize("label", ["Ar", "R1", "TRZ", "CzPh", "C12", "NPh"])
def test_other_labels_are_refused_by_name(label, tmp_path):
    with pytest.raises(Rejected, match=f"label '{label}'"):
        check(f"Cc1ccccc1 |${label};;;;;;$|")
    (tmp_path / "a.mol").write_text(
        (FILES / "alias.mol").read_text().replace("\nCz\n", f"\n{label}\n")
    )
    assert f"label '{label}'" in outcomes(tmp_path / "a.mol")[0]


def test_a_list_of_elements_is_not_its_first(tmp_path):
    text = (FILES / "alias.mol").read_text().replace("A    7\nCz", "M  ALS   7  2 F C   N   ")
    (tmp_path / "a.mol").write_text(text)
    assert "wildcard" in outcomes(tmp_path / "a.mol")[0]


def test_only_real_geometries_are_taken_as_given():
    table = read_molecules(FILES / "geo.sdf", use_geometry=True)
    checked = table.checked.set_index(table.rows["id"])
    assert list(checked.index[checked["geometry"] != ""]) == [
        "mmff",
        "noH",
        "oneHmissing",
        "twist90",
    ]
    assert "15% too long" in checked["rejection"]["scaled1.15"]
    assert checked["structure"]["drawing_z0.0001"] == PYRROLE
    assert checked["rejection"]["drawing_z0.0001"] == ""  # so it is searched


def test_a_chemdraw_page_gives_a_row_for_each_structure(tmp_path, capfd):
    def structure(n, x, attributes="", inside=""):
        return (
            f'<fragment id="{n}0"><n id="{n}1" p="{x} 0" Element="8"><t><s>HO</s></t></n>'
            f'<n id="{n}2" p="{x + 12} 7"/><n id="{n}3" p="{x + 24} 0" {attributes}>{inside}</n>'
            f'<b id="{n}4" B="{n}1" E="{n}2"/><b id="{n}5" B="{n}2" E="{n}3"/></fragment>'
        )

    nitrile = (
        '<fragment id="90"><n id="91" p="24 0"/><n id="92" p="36 -7" Element="7"/>'
        '<n id="93" p="12 7" NodeType="ExternalConnectionPoint"/>'
        '<b id="94" B="91" E="92" Order="3"/><b id="95" B="93" E="91"/></fragment>'
    )
    page = [
        structure(1, 0, 'NodeType="Fragment"', nitrile + "<t><s>CN</s></t>"),
        '<t p="10 30"><s>first</s></t><t p="10 300"><s>a footnote</s></t>',
        "<group>" + structure(2, 100, 'NodeType="Unspecified"', "<t><s>Cz</s></t>") + "</group>",
        structure(3, 200, 'NodeType="GenericNickname" GenericNickname="Ar"', "<t><s>Ar</s></t>"),
        structure(4, 300) + '<bracketedgroup BracketedObjectIDs="42" BracketUsage="SRU"/>',
        structure(5, 400, 'NumHydrogens="3"', "<t><s>CH</s><s>3</s></t>"),
        structure(6, 500, 'Element="78"'),
    ]
    path = tmp_path / "a.cdxml"
    path.write_text(f'<CDXML BondLength="14.4"><page id="1">{"".join(page)}</page></CDXML>')
    assert read_molecules(path).rows["id"].tolist() == ["first", *"23456"]
    expected = ["N#CCO", "OCn1c2ccccc2c2ccccc21", "label 'Ar'", "repeating", "CCO", "metal Pt"]
    assert all(part in text for part, text in zip(expected, outcomes(path), strict=True))
    assert capfd.readouterr().err == ""

    path.write_text(Chem.MolToCDXMLBlock(Chem.MolFromSmiles(chiral := "C/C=C\\[C@H](F)c1ccccc1")))
    assert outcomes(path) == [Chem.CanonSmiles(chiral)]
    path.write_text("<CDXML><page>")
    with pytest.raises(TadflowError, match="not valid CDXML"):
        read_molecules(path)


@pytest.mark.parametrize(
    "smiles",
    [
        TADF_CO_SO2,
        DMAC_TRZ,
        "c1ccc2nsnc2c1-c1cccs1",
        "O=[N+]([O-])c1ccc2c(c1)sc1ccccc12",
        "CP(C)(=O)c1ccc([N+]#[C-])cc1",
        "F[B-]1(F)n2cccc2C=C2C=CC=[N+]21",
        "CC1=Nc2ccnc[n+]2[B-](F)(F)O1",
        "CC1=C(C)C2=CC=CC2=C1",
        "C/C=C/[C@H](Br)C12CC3CC(CC(C3)C1)C2",
    ],
)
def test_bonds_follow_from_positions_in_any_atom_order(smiles):
    mol = embedded(smiles)
    order = np.random.default_rng(0).permutation(mol.GetNumAtoms())
    numbers = [mol.GetAtomWithIdx(int(index)).GetAtomicNum() for index in order]
    found = from_positions(numbers, mol.GetConformer().GetPositions()[order])
    assert check(Chem.MolToSmiles(found)).smiles == Chem.CanonSmiles(smiles)


def test_xyz_frames_and_mol2_records(tmp_path):
    mol = embedded(PYRROLE)
    count, _, *atoms = Chem.MolToXYZBlock(mol).splitlines()
    numbered = [
        f"{a.GetAtomicNum()} {line[2:]} 0.1" for a, line in zip(mol.GetAtoms(), atoms, strict=True)
    ]
    cation = Chem.MolToXYZBlock(embedded("C[N+](C)(C)C")).splitlines()
    frames = [count, "", *atoms, count, "E = -1", *numbered, "20", "", *atoms[:-1], *cation]
    (tmp_path / "a.xyz").write_text("\n".join(frames))
    first, second, radical, ion = outcomes(tmp_path / "a.xyz")
    assert first == second == PYRROLE and "lacks a hydrogen" in radical and "an ion" in ion
    (tmp_path / "cut.xyz").write_text("\n".join(frames[:10]))
    with pytest.raises(TadflowError, match="line 1: '21' is not the number of atoms"):
        read_molecules(tmp_path / "cut.xyz")

    atom_lines = [f"{n} A{n} {line[2:]} {line[0]}" for n, line in enumerate(atoms, 1)]
    bond_lines = [f"1 {b.GetBeginAtomIdx() + 1} {b.GetEndAtomIdx() + 1} 1" for b in mol.GetBonds()]
    record = ["@<TRIPOS>MOLECULE", "PyBN", "21 22", "SMALL", "NO_CHARGES", "", "@<TRIPOS>ATOM"]
    record += [*atom_lines, "@<TRIPOS>BOND", *bond_lines]
    (tmp_path / "a.mol2").write_text("\n".join(["# made here", *record, *record[:9], *record]))
    table = read_molecules(tmp_path / "a.mol2", use_geometry=True)
    assert table.rows["id"].tolist() == ["PyBN"] * 3
    assert table.checked["structure"].tolist() == [PYRROLE, "", PYRROLE]
    given = read_molecules(tmp_path / "a.xyz", use_geometry=True).checked["geometry"]
    assert table.checked["geometry"][0] == given[0] == given[1] != ""
