import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from molecules import BENZENE, CZBN, DMAC_TRZ, TADF_CO_SO2
from sklearn.ensemble import ExtraTreesRegressor

from tadflow.config import Settings
from tadflow.features.dataset import Dataset, Features
from tadflow.models import designs, evaluation, gaussian_process
from tadflow.models.calibration import Calibration
from tadflow.models.trees import Trees
from tadflow.running.stages import model_file

GLUCOSE, PARACETAMOL = "OCC1OC(O)C(O)C(O)C1O", "CC(=O)Nc1ccc(O)cc1"
SMILES = [DMAC_TRZ, TADF_CO_SO2, CZBN, BENZENE, GLUCOSE, PARACETAMOL]


@pytest.fixture(scope="module")
def features(computed):
    return Features.of([(s, *computed(s, "tensors", "excited")[1:]) for s in SMILES])


@pytest.fixture(scope="module")
def data(features):
    plqy = [90.0, 70, 50, 10, 20, 30]
    labels = pd.DataFrame({"structure": SMILES, "plqy_percent": plqy, "medium": "film"})
    return Dataset.of(features, labels.assign(group=["a", "a|b", "b", "c", "", ""]))


@pytest.fixture(scope="module")
def shipped():
    from tadflow.models.plqy import PlqyModel

    return PlqyModel.load(model_file(Settings()))


def test_only_emitters_are_in_the_domain(shipped, features):
    inside = [prediction.in_domain for prediction in shipped.predict(features)]
    assert inside[:2] == [True, True] and inside[3:] == [False] * 3


def test_a_prediction_is_ordered_and_ignores_its_batch(shipped, features):
    for row, together in enumerate(shipped.predict(features)):
        (alone,) = shipped.predict(features[np.array([row])])
        assert alone.by_medium == pytest.approx(together.by_medium, abs=1e-3)
        plqy, low, high, _ = together.by_medium
        assert (np.diff([0 * low, low, plqy, high, 0 * low + 100], axis=0) >= 0).all()
        assert together.attention.sum(axis=1) == pytest.approx(1)


def test_padding_is_ignored(shipped, features):
    empty = (features.tensors["elements"] == 0)[..., None]
    vectors = np.where(empty, 7, features.tensors["atom_vectors"])
    polluted = replace(features, tensors=features.tensors | {"atom_vectors": vectors})
    assert shipped.blend.predict(polluted) == pytest.approx(shipped.blend.predict(features))


def test_a_saved_model_gives_the_same_numbers_in_a_new_process(shipped, data, tmp_path):
    shipped.save(tmp_path / "model.npz")
    data.save(tmp_path / "data.npz")
    script = """
from pathlib import Path
import numpy
from tadflow.features.dataset import Dataset
from tadflow.models.plqy import PlqyModel
features = Dataset.load(Path("data.npz")).features
numpy.save("plqy.npy", PlqyModel.load(Path("model.npz")).blend.predict(features))
"""
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
    assert np.load(tmp_path / "plqy.npy") == pytest.approx(
        shipped.blend.predict(data.features), abs=1e-5
    )


@pytest.mark.parametrize(
    ("variant", "parameters"),
    [("fingerprint", 340e3), ("fc_attention", 350e3), ("transformer", 2e6)],
)
def test_the_paper_s_variants_have_its_sizes_and_can_learn(data, variant, parameters):
    from tadflow.models.ensemble import Ensemble

    design = replace(designs.paper(variant), epochs=60, learning_rate=0.001)
    esin = Ensemble.fit(design, data, members=1, seed=0)
    assert esin.weights.size == pytest.approx(parameters, rel=0.05)
    assert esin.by_member(data.features)[0][0, :, 0] == pytest.approx(
        data.plqy_percent[:, 0], abs=12
    )


def test_the_seed_decides_the_weights(data):
    from tadflow.models.ensemble import Ensemble

    a, other, b = (
        Ensemble.fit(designs.small("fc_attention"), data, 1, s).weights for s in (1, 2, 1)
    )
    assert np.array_equal(a, b) and not np.array_equal(a, other)


def test_papers_that_share_an_emitter_are_one_group(data):
    assert pd.factorize(data.groups)[0].tolist() == [0, 0, 0, 1, 2, 3]


@given(st.integers(0, 999))
def test_no_group_is_on_both_sides_of_a_fold(seed):
    groups = np.random.default_rng(seed).integers(20, size=100)
    folds = evaluation.folds_of(Dataset(None, None, groups), "by_paper", seed)
    assert set(folds) == set(range(5))
    assert pd.Series(folds).groupby(groups).nunique().max() == 1


def test_intervals_and_probabilities_hold_on_fresh_data():
    rng = np.random.default_rng(0)
    predicted = rng.uniform(25, 85, 8000)
    measured = np.clip(predicted + rng.normal(0, 18, 8000), 1, 99)
    calibration = Calibration.fit(predicted[:4000], measured[:4000])
    low, high = calibration.interval_percent(predicted[4000:])
    assert np.mean((low <= measured[4000:]) & (measured[4000:] <= high)) == pytest.approx(
        0.8, abs=0.03
    )
    assert calibration.probability_bright(predicted).mean() == pytest.approx(
        np.mean(measured > 85), abs=0.04
    )


def test_stored_trees_are_scikit_learn_s():
    x, fresh = np.random.default_rng(0).normal(size=(2, 80, 6))
    y = x[:, 0] * x[:, 1]
    forest = ExtraTreesRegressor(20, min_samples_leaf=2, max_features=0.2, random_state=4).fit(x, y)
    assert Trees.fit(x, y, seed=4, count=20).predict(fresh) == pytest.approx(
        forest.predict(fresh), abs=1e-5
    )


def test_the_process_finds_which_kernel_made_the_data():
    rng = np.random.default_rng(0)
    true, false = (gaussian_process.matern(x, x) for x in rng.normal(size=(2, 150, 2)))
    y = rng.multivariate_normal(np.zeros(150), 9 * true + 0.1 * np.eye(150))
    variances, _ = gaussian_process.fit([true, false], y)
    assert 4 < variances[0] < 20 and variances[1] < 0.2
