"""The whole workflow, as users start it."""

import os

import pandas as pd
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from molecules import BENZENE, BENZONITRILE
from rdkit import Chem
from scipy.spatial.transform import Rotation

import tadflow as package
from tadflow.chemistry.structure import placed
from tadflow.config import Settings, validated
from tadflow.paths import WORKFLOW
from tadflow.running.plan import Molecule, balanced


def table(folder, name="plqy_predictions"):
    return pd.read_csv(folder / "results" / f"{name}.csv", keep_default_na=False, dtype=str)


def entries(folder):
    return {path: path.stat().st_mtime_ns for path in (folder / "cache").rglob("*.npz")}


def stages_changed(before, after):
    return sorted(path.parts[-3] for path in after if before.get(path) != after[path])


def test_reruns_compute_exactly_what_changed(tadflow, tmp_path):
    source = tmp_path / "in.csv"
    source.write_text(f"Name;SMILES;status\na;{BENZENE};mine\nb;oops;\n")
    assert "1 ok, 1 rejected, 0 failed" in tadflow(tmp_path, "predict", source).stdout
    first, before = table(tmp_path), entries(tmp_path)
    assert first["input_status"].tolist() == ["mine", ""]
    assert set(first.loc[1, "plqy_percent":"da_angle_deg"]) == {""}

    tadflow(tmp_path, "predict", source)
    assert "Nothing to be done" in (tmp_path / "logs/snakemake.log").read_text()

    # Another structure under an old id, in a file that claims to be older than the results.
    source.write_text("id,smiles,medium\na,CC=O,film\nb,C1=CC=CC=C1,film\nc,c1ccccc1,toluene\n")
    os.utime(source, (0, 0))
    tadflow(tmp_path, "predict", source)
    every_stage = ["conformer", "excited", "orbitals", "plqy", "tensors", "vibrations"]
    assert stages_changed(before, before := entries(tmp_path)) == every_stage
    new, benzene, dissolved = table(tmp_path)["plqy_percent"]
    assert new != benzene == first["plqy_percent"][0] != dissolved

    tadflow(tmp_path, "predict", source, "--config", "vibrations={method: force}")
    assert set(stages_changed(before, entries(tmp_path))) == {"vibrations", "tensors", "plqy"}
    assert "trained with vibrations.method = fast" in table(tmp_path)["message"][0]


def test_a_run_stopped_by_the_clock_is_retried_by_the_next(tadflow, tmp_path):
    (tmp_path / "in.smi").write_text("CC=O\n")
    hasty = "jobs={time_limit_minimum_s: 0, time_limit_factor: 0.0001}"
    assert "0 ok" in tadflow(tmp_path, "predict", "in.smi", "--config", hasty, status=1).stderr
    assert "time limit" in table(tmp_path)["message"][0]
    tadflow(tmp_path, "predict", "in.smi")
    assert table(tmp_path)["status"].tolist() == ["ok"]


def test_a_given_geometry_is_used_however_it_is_turned_or_numbered(
    computed, tmp_path, shared_cache
):
    mol, conformer = computed(BENZONITRILE, "conformer")
    stretched = 1.02 * conformer.positions_angstrom
    turned = placed(mol, Rotation.random(rng=1).apply(stretched) + 3)
    with Chem.SDWriter(str(tmp_path / "in.sdf")) as writer:
        writer.write(placed(mol, stretched))
        writer.write(Chem.RenumberAtoms(turned, list(reversed(range(mol.GetNumAtoms())))))
    found = package.predict(
        tmp_path / "in.sdf", tmp_path, cache=shared_cache, use_input_geometry=True
    )
    assert found["plqy_percent"][0] == pytest.approx(found["plqy_percent"][1], abs=0.21)
    assert set(found["message"]) == {"the given geometry was used"}
    energies = table(tmp_path, "electronic_structure")["gfn1_energy_hartree"].astype(float)
    assert (energies > conformer.gfn1_energy_hartree + 0.002).all()


def test_properties_need_no_hessian(snakemake, tmp_path):
    (tmp_path / "in.smi").write_text("CC=O\n")
    snakemake(tmp_path, "results/property_predictions.csv", "--config", "molecules=in.smi")
    assert set(stages_changed({}, entries(tmp_path))) == {"conformer", "excited"}
    assert float(table(tmp_path, "property_predictions")["delta_est_ev"][0]) > 0


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["missing.csv"], "cannot read"),
        (["in.smi", "--config", "conformer={metod: crest}"], "unknown key conformer.metod"),
        (["in.smi", "--config", "vibrations={method: slow}"], "vibrations.method is 'slow'"),
        (["in.smi", "--config", "model=nowhere"], "model.npz"),
        (["in.smi", "--config", "conformer={method: crest}"], "conda install"),
        (["results/geometries.sdf"], "would be overwritten"),
    ],
)
def test_errors_are_one_line(tadflow, tmp_path, arguments, words):
    (tmp_path / "in.smi").write_text("CC=O\n")
    without_crest = os.environ | {"PATH": os.defpath}
    result = tadflow(tmp_path, "predict", *arguments, status=1, env=without_crest)
    assert words in result.stderr and result.stderr.count("\n") == 1


def test_the_config_file_states_every_default():
    stated = yaml.safe_load((WORKFLOW / "config/config.yaml").read_text())
    assert validated(stated) == Settings()
    assert stated == Settings().model_dump(mode="json")


@given(st.lists(st.integers(20, 200), min_size=1, max_size=300))
def test_batches_hold_each_molecule_once_and_cost_alike(sizes):
    molecules = {Molecule(f"C{index}", size) for index, size in enumerate(sizes)}
    batches = balanced(molecules, Settings())
    assert sorted(m.structure for batch in batches for m in batch) == sorted(
        m.structure for m in molecules
    )
    costs = [sum(0.05 + (m.atom_count / 100) ** 2.5 for m in batch) for batch in batches]
    assert max(costs) - min(costs) <= 0.051 + (max(sizes) / 100) ** 2.5
