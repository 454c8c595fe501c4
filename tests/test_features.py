from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rdkit import Chem
from scipy.spatial.transform import Rotation

from tadflow.chemistry.structure import with_hydrogens
from tadflow.features import sampling, substructure, tensors

UNSYMMETRIC = "N#Cc1ccc(-n2ccc3ccccc32)cc1F"


def sample_from(smiles, smarts):
    mol = with_hydrogens(smiles)
    weights = np.zeros(mol.GetNumAtoms())
    weights[mol.GetSubstructMatch(Chem.MolFromSmarts(smarts))[0]] = 1
    return mol, sampling.samples(mol, weights)[0]


@pytest.mark.parametrize(
    ("smiles", "centre", "sampled", "group"),
    [
        ("c1ccccc1-n1c2ccccc2c2ccccc21", "n", 11, 13),  # stays in the carbazole
        ("c1ccccc1N(c1ccccc1)c1ccccc1", "N", 16, 19),  # an acyclic centre takes its rings
        ("c1ccccc1C(=O)c1ccccc1", "O", 8, 14),
        ("N1c2ccccc2C2(c3ccccc3-c3ccccc32)c2ccccc21", "N", 12, 14),  # stops at the spiro atom
    ],
)
def test_a_sample_is_three_shells_of_one_group(smiles, centre, sampled, group):
    mol, sample = sample_from(smiles, centre)
    assert (len(sample.atoms), len(sample.group)) == (sampled, group)
    steps = Chem.GetDistanceMatrix(mol)[sample.shells[0][0]]
    assert [set(steps[shell]) for shell in sample.shells] == [{0}, {1}, {2}, {3}]


@given(st.lists(st.floats(0, 1), min_size=18, max_size=18))
def test_centres_are_the_two_to_five_heaviest_weights_of_heavy_atoms(weights):
    weights = np.array(weights)
    chosen = sampling.centres(with_hydrogens("c1ccc2ccccc2c1"), weights)
    assert 2 <= len(chosen) <= 5
    assert weights[chosen].tolist() == sorted(weights[:10], reverse=True)[: len(chosen)]


def test_attached_groups_are_counted_once():
    mol, sample = sample_from("CC(C)(C)c1nc(C)c(C#N)c(C)c1C(F)(F)F", "n")
    table = substructure.modification_groups(mol, sample.group, np.full(mol.GetNumAtoms(), 2.0))
    found = {
        name: row.tolist() for name, row in zip(substructure.GROUPS, table, strict=True) if row[0]
    }
    assert found == {
        "methyl": [2, 2],
        "tert-butyl": [1, 2],
        "trifluoromethyl": [1, 2],
        "cyano": [1, 2],
    }


def test_the_fingerprint_is_the_substructure_s_alone():
    small, large = (sample_from(s, "n") for s in ("Cn1cccc1", "c1ccccc1CCn1cccc1"))
    bits = [substructure.fingerprint(mol, sample.atoms, 2048) for mol, sample in (small, large)]
    assert bits[0].sum() > 3 and np.array_equal(*bits)


@given(seed=st.integers(0, 10**6))
def test_tensors_ignore_frame_mode_signs_and_atom_order(computed, seed):
    stages = "conformer", "vibrations", "orbitals", "tensors"
    mol, conformer, modes, orbitals, expected = computed(UNSYMMETRIC, *stages)
    rng = np.random.default_rng(seed)
    order = rng.permutation(mol.GetNumAtoms())
    turn, other_turn = Rotation.random(2, rng=rng).as_matrix()
    signs = rng.choice([-1, 1], (len(modes.displacements), 1, 1))
    found = tensors.compute(
        Chem.RenumberAtoms(mol, order.tolist()),
        replace(conformer, positions_angstrom=conformer.positions_angstrom[order] @ turn + 5),
        replace(
            modes,
            positions_angstrom=modes.positions_angstrom[order] @ other_turn,
            displacements=signs * modes.displacements[:, order] @ other_turn,
        ),
        replace(orbitals, hirshfeld_weights=orbitals.hirshfeld_weights[:, order]),
    )
    for name, array in vars(expected).items():
        assert vars(found)[name] == pytest.approx(array, abs=2e-3), name
