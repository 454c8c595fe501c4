"""The correction of the excited-state calculation."""

import numpy as np
import pandas as pd
import pytest
from molecules import BENZENE, CZBN, DMAC_TRZ

from tadflow.errors import TadflowError
from tadflow.models import properties


@pytest.fixture(scope="module")
def table():
    """Made up: the calculation is noisy, and the screen is exact until a molecule is novel."""
    rng, count = np.random.default_rng(0), 300
    table = pd.DataFrame(rng.uniform(size=(count, 16)), columns=properties.DESCRIPTORS)
    novel = np.arange(count) % 2 == 1
    for target, source in zip(
        properties.TARGETS, ("ci_splitting_ev", "close_strength"), strict=True
    ):
        table[target] = (np.sqrt(table[source]) + rng.normal(0, 0.05, count)) ** 2
        table[f"screen_{target}"] = np.where(novel, 0.5, table[target])
        table[f"screen_median_{target}"] = 0.5
    return table.assign(
        smiles=range(count),
        atom_count=45,
        screen_novelty=np.where(novel, 0.2, 0.005),
        screen_split=np.where(novel, "novel", "familiar"),
        screen_fold=np.arange(count) % 3,
    )


def test_each_estimate_is_believed_where_it_is_good(table):
    card = properties.cross_validate(table)
    novel, familiar = (
        {part: card[split][f"{part}_delta_est_ev"]["mae"] for part in ("mixed", "calculated")}
        for split in ("novel", "familiar")
    )
    assert novel["mixed"] == pytest.approx(novel["calculated"], rel=0.1)
    assert familiar["mixed"] < familiar["calculated"] / 5


def test_the_fewest_labels_train_though_no_fold_can_be_tested(table):
    few = table[: properties.FEWEST_LABELS]
    assert properties.cross_validate(few) == {}
    assert properties.PropertyModel.fit(few).predict(table).notna().all(axis=None)


def test_too_few_labels_are_named(table):
    with pytest.raises(TadflowError, match="0 molecules have oscillator_strength"):
        properties.PropertyModel.fit(table.assign(oscillator_strength=np.nan))


def test_the_shipped_model_orders_known_gaps(snakemake, shared_cache, tmp_path):
    (tmp_path / "in.smi").write_text(f"{DMAC_TRZ}\n{CZBN}\n{BENZENE}\n")
    target = "results/property_predictions.csv"
    snakemake(tmp_path, target, "--config", "molecules=in.smi", f"cache={shared_cache}")
    perpendicular, twisted, benzene = pd.read_csv(tmp_path / target)["delta_est_ev"]
    assert perpendicular < 0.1 and 0.25 < twisted < 0.6 and benzene > 0.9
