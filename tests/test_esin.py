"""ESIN as an estimator, on real chemistry with made-up labels."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from format1_molecules import FORMAT1, format1_samples
from rdkit import Chem

from tadflow.config import Settings
from tadflow.features.esin_tensors import unpadded
from tadflow.features.samples import Molecules
from tadflow.learning.bundle import Bundle
from tadflow.learning.dataset import Dataset
from tadflow.learning.estimator import run
from tadflow.learning.estimators import esin
from tadflow.running.cache import Cache

TARGET = "emission_nm"
AMINE = Chem.MolFromSmarts("N(c)(c)c")


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    """Twelve molecules, each in film and, 60 nm redder, in solution."""
    samples = format1_samples(tmp_path_factory.mktemp("cache")).take(
        np.repeat(np.arange(18, 30), 2)
    )
    phases = samples.environments.assign(phase=["film", "solution"] * 12, host="")
    values = pd.DataFrame({TARGET: 15.0 * samples.index + 150 + np.tile([0, 60], 12)})
    origins = pd.DataFrame({"molecule": samples.index})
    return Dataset(
        replace(samples, environments=phases), origins, values, 0 * values + 1, 0 * values, values
    )


@pytest.fixture(scope="module")
def fitted(data):
    settings = replace(
        esin.preset("esin", "transformer"), epochs=150, learning_rate=0.01, members=1
    )
    return esin.Esin.fit(data, 0, TARGET, settings)


def test_it_learns_any_target_and_the_environment(fitted, data):
    found = fitted.predict(data.samples)[TARGET].to_numpy()
    assert np.abs(found - data.values[TARGET]).mean() < 20  # their median errs by 50
    assert np.mean(found[1::2] - found[::2]) == pytest.approx(60, abs=15)


def test_attention_sums_to_one_and_ignores_the_batch(fitted, data, monkeypatch):
    together = fitted.predict(data.samples)
    assert together[list(esin.ATTENTION)].sum(axis=1).to_numpy() == pytest.approx(1)
    to_lumo = together.filter(regex="_to_lumo$")
    assert to_lumo.shape[1] == 4
    assert to_lumo.mean(axis=1).to_numpy() == pytest.approx(together["attention_lumo"], abs=1e-6)
    monkeypatch.setattr(esin, "PREDICTION_BATCH", 1)
    pd.testing.assert_frame_equal(fitted.predict(data.samples), together, atol=1e-5)


def test_padding_is_ignored(data):
    tensors = data.samples["esin_tensors"]
    vectors = np.where(tensors["elements"][..., None] == 0, 7, tensors["atom_vectors"])
    np.testing.assert_equal(unpadded(tensors | {"atom_vectors": vectors}), unpadded(tensors))


@pytest.mark.parametrize(
    ("without", "name", "part"),
    [
        ("vibrations", "atom_vectors", np.s_[..., :20]),
        ("sampling", "atom_vectors", np.s_[:, :, :, 1:]),
        ("fingerprints", "short_fingerprints", np.s_[:]),
    ],
)
def test_an_ablation_is_blind_to_its_part(fitted, data, without, name, part):
    molecules = data.samples.molecules
    changed = Molecules(molecules.mols, molecules.records)
    changed["esin_tensors"][name][part] += 1
    both = data.samples, replace(data.samples, molecules=changed)
    assert not np.array_equal(*(fitted.predict(samples)[TARGET] for samples in both))
    assert np.array_equal(*(replace(fitted, without=without).predict(one)[TARGET] for one in both))


def test_a_molecule_without_chemistry_is_left_out(data):
    molecules = data.samples.molecules
    tensors = [*molecules.records["tensors"][:-1], None]
    samples = replace(data.samples, molecules=Molecules(molecules.mols, {"tensors": tensors}))
    steps = esin.method("paper-fc_attention-without_sampling")(replace(data, samples=samples), 0)
    found = run(steps, samples)[TARGET]
    assert found.isna().tolist() == [False] * 22 + [True] * 2
    assert found[0] == pytest.approx(found[1])  # the paper's network knows no environment


def test_the_rules_evaluate_methods_and_examine_a_model_s_attention(snakemake, tmp_path):
    """Made-up labels: triarylamines are bright. The format-1 model has recorded weights."""
    recorded = pd.read_csv(FORMAT1 / "plqy/predictions.csv")
    recorded["smiles"] = recorded["smiles"].map(Chem.CanonSmiles)
    bright = [Chem.MolFromSmiles(one).HasSubstructMatch(AMINE) for one in recorded["smiles"]]
    labels = recorded[["smiles"]].assign(plqy=np.where(bright, 90, 30), paper=recorded["id"] % 7)
    labels.to_csv(tmp_path / "labels.csv", index=False)
    Cache(Settings(cache=tmp_path / "cache")).unpack(FORMAT1 / "cache.zip")
    config = [
        "training={labels: labels.csv, public_data: false}",
        "evaluated_methods=[paper-fingerprint]",
        "evaluated_sizes=[20, 939]",
        f"model={FORMAT1 / 'plqy'}",
    ]
    snakemake(tmp_path, "evaluation", "attention", "--config", *config)

    results = tmp_path / "results"
    sizes = pd.read_csv(results / "evaluation.csv").set_index(["emitters", "split", "method"])
    assert sizes["count"][:, "by_paper", "paper-fingerprint"].to_dict() == {20: 20, 30: 30}
    table = sizes.loc[30]
    assert table["count"].unstack()["paper-fingerprint"].tolist() == [30, 6]
    assert table["mae"]["by_paper", "paper-fingerprint"] < table["mae"]["by_paper", "median"]
    one_split = table.loc["random_8_2", "paper-fingerprint"]
    assert np.isnan(one_split["coverage"]) and one_split["accuracy"] >= 0.5
    assert (results / "evaluation.md").read_text().count("| paper-fingerprint |") == 4

    weights = pd.read_csv(results / "attention.csv").merge(recorded, on="smiles")
    assert len(weights) == 30
    np.testing.assert_allclose(weights["attention_lumo_x"], weights["attention_lumo_y"], atol=1e-4)
    assert len(json.loads((results / "attention.json").read_text())["seeds"]) == 3


def test_train_makes_an_esin_that_gives_attention_weights(tadflow, tmp_path):
    """Made-up labels, on molecules whose chemistry is cached."""
    labels = pd.read_csv(FORMAT1 / "molecules.csv")[["smiles"]].assign(plqy=range(20, 80, 2))
    labels.to_csv(tmp_path / "labels.csv", index=False)
    Cache(Settings(cache=tmp_path / "cache")).unpack(FORMAT1 / "cache.zip")
    training = "training={preset: paper, variant: fingerprint}"
    tadflow(tmp_path, "train", "labels.csv", "--config", training)

    bundle = Bundle.load(tmp_path / "results/model")
    found = bundle.predict(format1_samples(tmp_path / "cache"))
    assert bundle.card["accuracy"]["plqy_percent"]["count"] == 30
    assert found["plqy_percent"].between(found["plqy_low"], found["plqy_high"]).all()
    np.testing.assert_allclose(
        found.filter(regex="^attention_(homo|lumo)").sum(axis=1), 1, atol=1e-4
    )
