import pytest

from tadflow.config import Settings
from tadflow.errors import TadflowError
from tadflow.running import shards
from tadflow.running.cache import Cache
from tadflow.running.calculation import resolve
from tadflow.running.layout import Molecule

STAGES = ("conformer", "vibrations", "orbitals", "excited")
FIRST, SECOND = Molecule("N#Cc1ccc(-n2ccc3ccccc32)cc1F", 27), Molecule("CC=O", 7)


def test_shards_are_only_added_to_and_rebuild_the_tensors(computed, shared_cache, tmp_path):
    *_, expected = computed(FIRST.structure, *STAGES, "tensors")
    computed(SECOND.structure, "conformer")
    full, folder = Cache(Settings(cache=shared_cache)), tmp_path / "shards"
    assert [shards.append(full, stage, [FIRST], folder) for stage in STAGES] == [1] * 4
    before = (folder / "conformer/0001.json.xz").read_bytes()
    assert [shards.append(full, "conformer", [FIRST, SECOND], folder) for _ in range(2)] == [1, 0]
    assert (folder / "conformer/0001.json.xz").read_bytes() == before

    empty = Cache(Settings(cache=tmp_path / "cache"))
    assert shards.unpack(empty, folder) == set(empty.folder.rglob("*.npz"))
    assert all(empty.load(stage, FIRST) for stage in STAGES) and empty.load("conformer", SECOND)
    rebuilt = resolve(empty, "tensors", FIRST).record
    for name, array in vars(expected).items():
        assert vars(rebuilt)[name] == pytest.approx(array, abs=0.005), name
    other_seed = Cache(Settings(cache=tmp_path / "cache", conformer={"seed": 1}))
    assert other_seed.load("conformer", FIRST) is None

    (folder / "conformer/0001.json.xz").write_bytes(before[:-20])
    with pytest.raises(TadflowError, match="damaged"):
        shards.unpack(empty, folder)
