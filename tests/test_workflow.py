"""The whole workflow, as users start it."""

import os
import subprocess
import sys

import pandas as pd
import pytest
from molecules import BENZENE, BENZONITRILE
from rdkit import Chem
from scipy.spatial.transform import Rotation

import tadflow as package
from tadflow.chemistry.structure import placed
from tadflow.config import Settings
from tadflow.paths import WORKFLOW
from tadflow.running.cache import Cache, Outcome
from tadflow.running.layout import Molecule
from tadflow.running.stages import PREDICTION

NUMBERS = slice("plqy_percent", "t1_ev")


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
    assert set(first.loc[1, NUMBERS]) == {""}

    package.predict(source, tmp_path)
    assert "Nothing to be done" in (tmp_path / "logs/snakemake.log").read_text()

    # Another structure under an old id, in a file that claims to be older than the results.
    source.write_text("id,smiles,medium\na,CC=O,film\nb,C1=CC=CC=C1,film\nc,c1ccccc1,toluene\n")
    os.utime(source, (0, 0))
    package.predict(source, tmp_path)
    assert stages_changed(before, before := entries(tmp_path)) == sorted(PREDICTION)
    new, benzene, dissolved = table(tmp_path).loc[:, NUMBERS].apply(tuple, axis=1)
    assert new != benzene == tuple(first.loc[0, NUMBERS]) != dissolved

    package.predict(source, tmp_path, vibrations={"method": "force"})
    assert set(stages_changed(before, entries(tmp_path))) == {"vibrations", "tensors"}
    assert "trained with vibrations.method = fast" in table(tmp_path)["message"][0]


def test_a_run_stopped_by_the_clock_is_retried_by_the_next(tadflow, tmp_path):
    (tmp_path / "in.smi").write_text("CC=O\n")
    hasty = "jobs={time_limit_minimum_s: 0, time_limit_factor: 0.0001}"
    assert "0 ok" in tadflow(tmp_path, "predict", "in.smi", "--config", hasty, status=1).stderr
    assert "time limit" in table(tmp_path)["message"][0]
    assert package.predict(tmp_path / "in.smi", tmp_path)["status"].tolist() == ["ok"]


def test_a_failed_stage_blanks_only_what_needs_it_until_it_is_retried(tmp_path):
    failure = Outcome(failure="vibrations: the SCF did not converge")
    Cache(Settings(cache=tmp_path / "cache")).store("vibrations", Molecule(BENZENE, 12), failure)
    row = package.predict([BENZENE], tmp_path).iloc[0]
    assert row["status"] == "failed" and row["message"].startswith(failure.failure)
    assert row[["plqy_percent", "delta_est_b3lyp_ev"]].notna().all()
    assert row.filter(like="attention").isna().all()
    levels = table(tmp_path, "electronic_structure").iloc[0]
    assert levels["frequency_1_cm1"] == ""
    # Benzene's first ionisation energy is 9.24 eV, and PM7 is known to overstate it.
    assert float(levels["pm7_homo_ev"]) == pytest.approx(-9.24, abs=0.8)
    assert len(Chem.SDMolSupplier(str(tmp_path / "results/geometries.sdf"))) == 1

    assert package.predict([BENZENE], tmp_path, retry_failed=True)["status"].tolist() == ["ok"]


def test_a_given_geometry_is_used_however_it_is_turned_or_numbered(
    computed, tmp_path, shared_cache
):
    mol, conformer = computed(BENZONITRILE, "conformer")
    stretched = 1.02 * conformer.positions_angstrom
    turned = placed(mol, Rotation.random(rng=1).apply(stretched) + 3)
    mols = [placed(mol, stretched), Chem.RenumberAtoms(turned, list(range(len(stretched)))[::-1])]
    found = package.predict(mols, tmp_path, cache=shared_cache, use_input_geometry=True)
    assert found["plqy_percent"][0] == pytest.approx(found["plqy_percent"][1], abs=0.21)
    assert found["message"].str.contains("the given geometry was used").all()
    energies = table(tmp_path, "electronic_structure")["gfn1_energy_hartree"].astype(float)
    assert (energies > conformer.gfn1_energy_hartree + 0.002).all()


def test_properties_need_no_hessian(tadflow, tmp_path):
    (tmp_path / "in.smi").write_text("C=CC=O\n")
    tadflow(tmp_path, "make", "results/property_predictions.csv", "--config", "molecules=in.smi")
    assert set(stages_changed({}, entries(tmp_path))) == {"conformer", "excited"}
    row = table(tmp_path, "property_predictions").iloc[0]
    assert float(row["delta_est_b3lyp_ev"]) > 0 and float(row["ci_s1_ev"]) > float(row["ci_t1_ev"])


def test_snakemake_report_works_as_typed_and_leaves_with_its_tables(tmp_path, shared_cache):
    for name in ("Snakefile", "workflow", "config", "envs"):
        (tmp_path / name).symlink_to(WORKFLOW / name)
    (tmp_path / "in.smi").write_text(f"{BENZONITRILE} first\n")
    settings = ["--config", "molecules=in.smi", f"cache={shared_cache}"]
    subprocess.run(
        [sys.executable, "-m", "snakemake", "report", *settings], cwd=tmp_path, check=True
    )
    assert (tmp_path / "results/report.html").stat().st_size
    record = ["report", "--report", "record.html", *settings]
    subprocess.run([sys.executable, "-m", "snakemake", *record], cwd=tmp_path, check=True)
    assert "electronic_structure.csv" in (tmp_path / "record.html").read_text()
    package.predict([BENZENE], tmp_path, cache=shared_cache)
    assert not (tmp_path / "results/report.html").exists()
