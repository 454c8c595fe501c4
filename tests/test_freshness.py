"""Whatever happened in a folder before, results/ is what a fresh folder would get."""

import os
import resource
import shutil
from functools import cache
from pathlib import Path
from tempfile import mkdtemp

import pandas as pd
import pytest
from hypothesis import Phase, example, given, settings
from hypothesis import strategies as st
from molecules import BENZENE, BENZONITRILE

import tadflow
from tadflow.chemistry.isolation import run_isolated
from tadflow.errors import TadflowError
from tadflow.paths import SHIPPED
from tadflow.running import housekeeping, launch, stamps

CONTENTS = {"a": f"id,smiles\nx,{BENZENE}\n", "b": f"id,smiles\nx,{BENZONITRILE}\n"}
# The input file's contents, and those of the folder of the user's model.
STATES = [("a", None), ("b", None), ("a", "measured"), ("a", "properties")]
TABLE, SDF = "results/plqy_predictions.csv", "results/geometries.sdf"
BOOKKEEPING = [".snakemake", ".tadflow"]

STEPS = st.tuples(
    st.sampled_from(STATES),
    st.sampled_from([TABLE, SDF, "dry run"]),
    st.sets(st.sampled_from([*BOOKKEEPING, ".tadflow/stamps", ".tadflow/done"]), max_size=2),
)


def run(folder, state, target, cache_folder):
    """The files keep their names, and claim to be older than anything."""
    contents, model = state
    (folder / "in.csv").write_text(CONTENTS[contents])
    shutil.rmtree(folder / "mine", ignore_errors=True)
    if model:
        shutil.copytree(SHIPPED / model, folder / "mine")
    for path in (folder / "in.csv", *folder.glob("mine/*")):
        os.utime(path, (0, 0))
    config = {"molecules": folder / "in.csv", "model": model and folder / "mine"}
    targets, options = ([TABLE], ["--dry-run"]) if target == "dry run" else (target.split(), [])
    launch.run(launch.settings_from([config, {"cache": cache_folder}]), targets, folder, 1, options)
    return {str(path.relative_to(folder)): path.read_text() for path in folder.glob("results/*")}


@pytest.fixture(scope="module")
def in_fresh_folder(tmp_path_factory, shared_cache):
    return cache(
        lambda state: run(tmp_path_factory.mktemp("fresh"), state, f"{TABLE} {SDF}", shared_cache)
    )


@settings(max_examples=3, phases=[Phase.explicit, Phase.generate])
@given(st.lists(STEPS, min_size=4, max_size=4, unique_by=str))
@example(
    [
        (STATES[0], TABLE, set()),
        (STATES[1], TABLE, set()),
        (STATES[0], TABLE, {".snakemake"}),
        (STATES[2], TABLE, {".snakemake"}),
        (STATES[3], TABLE, set(BOOKKEEPING)),
        (STATES[1], SDF, set()),
    ]
)
def test_results_equal_those_of_a_fresh_folder(
    in_fresh_folder, tmp_path_factory, shared_cache, steps
):
    folder, found = Path(mkdtemp(dir=tmp_path_factory.getbasetemp())), {}
    for state, target, deleted in steps:
        for name in deleted:
            shutil.rmtree(folder / name, ignore_errors=True)
        before, found = found, run(folder, state, target, shared_cache)
        if target == "dry run":
            assert found == before
            continue
        assert found[target] == in_fresh_folder(state)[target]
        if found[target] != before.get(target):  # what stays beside a new file belongs to it
            assert found.items() <= in_fresh_folder(state).items()


def test_training_reads_the_labels_that_it_is_given_now(tmp_path):
    labels, read = tmp_path / "labels.csv", tmp_path / "results/training/labels.csv"
    for plqy, deleted in ((20, []), (70, BOOKKEEPING)):
        for name in deleted:
            shutil.rmtree(tmp_path / name)
        rows = [f"{'C' * length}{BENZENE},{plqy},paper {length}" for length in range(1, 22)]
        labels.write_text("\n".join(["smiles,plqy,group", *rows]))
        os.utime(labels, (0, 0))
        tadflow.make("training_labels", tmp_path, training={"labels": labels, "public_data": False})
        assert set(pd.read_csv(read)["value"]) == {plqy}

    # The labels as they were read may be trained on in their turn.
    before = read.read_text()
    tadflow.make("training_set", tmp_path, training={"labels": read, "public_data": False})
    assert read.read_text() == before


def test_what_a_killed_job_wrote_counts_for_nothing(tmp_path):
    stamp, output = tmp_path / "stamps" / "digest", tmp_path / "half.csv"
    stamps.place(stamp)
    os.utime(stamp, (0, 0))
    with pytest.raises(KeyboardInterrupt), stamps.making(stamp):
        output.touch()
        raise KeyboardInterrupt
    assert not stamps.vouches_for(stamp, output)
    stamps.place(stamp)
    assert stamp.stat().st_mtime >= output.stat().st_mtime


def test_a_run_never_deletes_its_input(tmp_path):
    source = tmp_path / "results" / "plqy_predictions.csv"
    source.parent.mkdir()
    source.write_text(CONTENTS["a"])
    with pytest.raises(TadflowError, match="would be overwritten"):
        tadflow.predict(source, tmp_path)
    assert source.read_text() == CONTENTS["a"]


def test_a_model_is_kept_before_it_is_replaced(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    card = Path("results/model/card.json")
    for text in ("first", "second"):
        card.parent.mkdir(parents=True, exist_ok=True)
        card.write_text(text)
        housekeeping.clear([card], [])
    housekeeping.clear([card], [])  # after a training run that failed
    kept = {path.parent.name: path.read_text() for path in Path("results").glob("*/card.json")}
    assert kept == {"model.1": "first", "model.2": "second"}


def test_an_output_that_does_not_fit_is_absent_and_then_whole(tmp_path, shared_cache, computed):
    computed(BENZONITRILE, "conformer")
    (tmp_path / "in.smi").write_text(f"{BENZONITRILE}\n" * 200)
    config = {"molecules": tmp_path / "in.smi", "cache": shared_cache}

    def on_a_small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (150_000, 150_000))
        tadflow.make(SDF, tmp_path, **config)

    with pytest.raises(TadflowError, match="File too large"):
        run_isolated(on_a_small_disk)
    assert not list(tmp_path.glob("results/*"))
    tadflow.make(SDF, tmp_path, **config)
    assert (tmp_path / SDF).read_text().count("$$$$") == 200
