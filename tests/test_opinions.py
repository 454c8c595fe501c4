"""What `predict` lays on top of the screen."""

import json

import numpy as np
import pandas as pd
import pytest
from format1_molecules import FORMAT1
from hypothesis import given
from hypothesis import strategies as st
from molecules import DMAC_TRZ
from rdkit import Chem

import tadflow as package
from tadflow.config import Settings
from tadflow.errors import TadflowError
from tadflow.features.samples import Samples
from tadflow.learning.bundle import Bundle
from tadflow.learning.dataset import Dataset
from tadflow.learning.estimators.opinion import Blend
from tadflow.learning.model import SHIPPED_QUANTUM, Model
from tadflow.running.cache import Cache
from tadflow.running.stages import PREDICTION

RATE, OPINION = "log10_krisc", "_states_log10_krisc"  # a target without a transform
EMITTER = Samples.of([Chem.MolFromSmiles(DMAC_TRZ)])
BENZOPHENONE, ANTHRACENE = "O=C(c1ccccc1)c1ccccc1", "c1ccc2cc3ccccc3cc2c1"
MEASURED = ["plqy_percent", "delta_est_ev", "emission_nm", "fwhm_nm", RATE]


def made_up(screen_error, opinion_error, count=2000, group=""):
    """Labels, and two estimates whose errors have these deviations at each novelty."""
    rng = np.random.default_rng(0)
    novelty, truth = rng.uniform(0.1, 0.6, count), rng.normal(5, 0.5, count)
    earlier = pd.DataFrame(
        {
            "novelty": novelty,
            RATE: rng.normal(truth, screen_error(novelty)),
            OPINION: rng.normal(truth, opinion_error),
        }
    )
    values, samples = pd.DataFrame({RATE: truth}), EMITTER.take(np.zeros(count, int))
    origins = pd.DataFrame({"molecule": range(count), "group": group})
    data = Dataset(samples, origins, values, 0 * values + count**0.5, 0 * values, values)
    return data.after(earlier)


def blended(blend, **earlier):
    return blend.predict(EMITTER.after(pd.DataFrame(earlier, [0], dtype=float)))[RATE][0]


def test_the_share_is_that_of_inverse_variances():
    blend = Blend.fit(made_up(lambda novelty: 0.7 * novelty, 0.4), RATE, "states")
    for novelty in (0.15, 0.35, 0.5):
        share = blended(blend, novelty=novelty, **{RATE: 5, OPINION: 6}) - 5
        variance = (0.7 * novelty) ** 2
        assert share == pytest.approx(variance / (variance + 0.4**2), abs=0.05)


def test_an_opinion_that_does_not_help_is_left_out():
    assert Blend.fit(made_up(lambda novelty: 0.03, 1.0), RATE, "states") is None


def test_a_gain_in_one_paper_alone_is_no_evidence():
    assert Blend.fit(made_up(lambda novelty: 0.4, 0.4), RATE, "states")
    assert Blend.fit(made_up(lambda novelty: 0.4, 0.4, group="one"), RATE, "states") is None


@given(st.floats(2, 8), st.floats(2, 8), st.floats(0, 1), st.floats(-5, 5), st.floats(-5, 5))
def test_a_blend_lies_between_the_two_or_is_the_screen_s(first, second, novelty, constant, slope):
    blend = Blend(RATE, "states", np.array([constant, slope]))
    found = blended(blend, novelty=novelty, **{RATE: first, OPINION: second})
    assert min(first, second) - 1e-9 <= found <= max(first, second) + 1e-9
    assert blended(blend, novelty=novelty, **{RATE: first, OPINION: np.nan}) == first
    assert blended(blend, novelty=novelty, **{RATE: first}) == first


def test_chemistry_moves_an_emitter_a_little_and_gives_a_ketone_its_n_pi_star_gap(computed):
    found = [computed(smiles, *PREDICTION) for smiles in (DMAC_TRZ, BENZOPHENONE, ANTHRACENE)]
    mols = [Chem.RemoveHs(one[0]) for one in found]
    records = {stage: [one[at] for one in found] for at, stage in enumerate(PREDICTION, start=1)}
    model = Model.load(chemistry=True)
    screened = Model.load().predict(Samples.of(mols))
    predicted = model.predict(Samples.of(mols, records=records))

    assert 0 < abs(predicted["emission_nm"][0] - screened["emission_nm"][0]) < 15
    assert predicted.eval("emission_low < emission_nm < emission_high")[0]
    # Measured: 0.25 eV for benzophenone, and 1.45 for anthracene.
    assert predicted["delta_est_ev"][1] < 0.6 < screened["delta_est_ev"][1]
    assert predicted[RATE][1] > screened[RATE][1]  # the wider gap's limit is lifted
    assert predicted["delta_est_ev"][2] == pytest.approx(1.45, abs=0.35)
    assert np.ptp(predicted["attention_lumo"]) > 0.02  # too heavy a penalty makes it a constant

    failed = records | {stage: [None] * 3 for stage in ("photophysics", "tensors")}
    without = model.predict(Samples.of(mols, records=failed))
    pd.testing.assert_frame_equal(without[MEASURED], screened[MEASURED])


def test_the_steps_alone_are_refused_as_a_model():
    with pytest.raises(TadflowError, match="on top of the shipped screen"):
        package.screen([DMAC_TRZ], model=SHIPPED_QUANTUM)


def test_the_rule_compares_predict_with_the_screen_on_the_same_emitters(snakemake, tmp_path):
    """Made-up labels, on molecules whose costly chemistry is cached."""
    labels = pd.read_csv(FORMAT1 / "molecules.csv")[["smiles"]].assign(plqy=range(20, 80, 2))
    labels.to_csv(tmp_path / "labels.csv", index=False)
    Cache(Settings(cache=tmp_path / "cache")).unpack(FORMAT1 / "cache.zip")
    training = "training={labels: labels.csv, public_data: false}"
    snakemake(tmp_path, "train", "train_quantum", "--config", training)

    card = Bundle.load(tmp_path / "results/quantum_model").card
    screen = json.loads((tmp_path / "results/model/card.json").read_text())["accuracy"]
    compared = card["against_screen"]["plqy_percent"]["all"]
    errors = compared["mae"]
    assert compared["count"] == 30 and list(errors) == ["screen", "predict", "states", "esin"]
    assert errors["screen"] == pytest.approx(screen["plqy_percent"]["mae"], abs=0.01)
    assert compared["saved"] == pytest.approx(1 - errors["predict"] / errors["screen"], abs=0.001)
