"""A crash, a hang or a full disk costs one molecule, and only the molecule's own faults stick."""

import ctypes
import errno
import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from dataclasses import astuple

import pytest

from tadflow import storage
from tadflow.chemistry import conformer, scratch
from tadflow.config import Settings
from tadflow.errors import MachineError, TadflowError
from tadflow.running import batch
from tadflow.running.cache import Cache
from tadflow.running.calculation import resolve
from tadflow.running.plan import Molecule, retry_marker

GOOD, BAD = Molecule("C=O", 4), Molecule("CO", 6)


def fill_the_disk():
    raise OSError(errno.ENOSPC, "No space left on device")


FAULTS = {
    "crashed (SIGSEGV)": (lambda: ctypes.string_at(0), True),
    "stopped with status 0": (lambda: ctypes.CDLL(None).exit(0), True),  # as Fortran's `stop` does
    "time limit": (lambda: time.sleep(60), False),
    "killed from outside": (lambda: os.kill(os.getpid(), signal.SIGKILL), False),
    "No space left": (fill_the_disk, False),
}


@pytest.fixture
def settings(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "scratch"))
    return Settings(jobs={"time_limit_minimum_s": 3, "time_limit_factor": 1})


def run_batch(settings, tmp_path, monkeypatch, fault, last_attempt=True):
    real = conformer.compute
    monkeypatch.setattr(
        conformer, "compute", lambda mol, *a: fault() if mol.GetNumAtoms() == 6 else real(mol, *a)
    )
    (tmp_path / "batch.json").write_text(json.dumps([astuple(BAD), astuple(GOOD)]))
    batch.run(
        "conformer", tmp_path / "batch.json", [], settings, tmp_path / "out.json", 1, last_attempt
    )
    return batch.read_receipts(["out.json"])


@pytest.mark.parametrize("words", FAULTS)
def test_a_fault_costs_one_molecule(words, settings, tmp_path, monkeypatch):
    fault, remembered = FAULTS[words]
    receipt = run_batch(settings, tmp_path, monkeypatch, fault)
    assert words in receipt[BAD.key]["failure"]
    assert receipt[GOOD.key]["values"]["gfn1_energy_hartree"] == pytest.approx(-7.845, abs=0.01)
    assert (Cache(settings).load("conformer", BAD) is not None) == remembered
    assert (Cache(settings).failure_folder("conformer", BAD) / "output.log").exists() == remembered
    assert retry_marker(tmp_path / "batch.json").exists() != remembered
    assert not list((tmp_path / "scratch").iterdir())


def test_a_killed_calculation_asks_for_a_retry_and_keeps_the_rest(settings, tmp_path, monkeypatch):
    with pytest.raises(MachineError):
        run_batch(
            settings, tmp_path, monkeypatch, FAULTS["killed from outside"][0], last_attempt=False
        )
    assert Cache(settings).load("conformer", GOOD).record


@pytest.mark.parametrize(
    "damage", [lambda b: b"", lambda b: b[:-40], lambda b: b[:90] + b"xx" + b[92:]]
)
def test_a_damaged_entry_is_recomputed(settings, damage):
    cache = Cache(settings)
    energy = resolve(cache, "conformer", GOOD).record.gfn1_energy_hartree
    entry = cache.entry("conformer", GOOD)
    entry.write_bytes(damage(entry.read_bytes()))
    assert cache.load("conformer", GOOD) is None
    assert not resolve(cache, "orbitals", GOOD).failure
    assert cache.load("conformer", GOOD).record.gfn1_energy_hartree == energy


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells a process's cores")
def test_a_forked_calculation_keeps_every_core():
    script = """
import os, numpy, threadpoolctl
from tadflow.chemistry import isolation, structure
from tadflow.chemistry.engines import mopac
def cores_after_pm7():
    mopac.Pm7(structure.with_hydrogens("F"), 1)(numpy.eye(3)[:2])
    return os.sched_getaffinity(0)
threadpoolctl.threadpool_limits(1)
print(isolation.run_isolated(cores_after_pm7))
"""
    clean = {name: value for name, value in os.environ.items() if name != "KMP_AFFINITY"}
    cores = subprocess.check_output([sys.executable, "-c", script], env=clean, text=True)
    assert cores.strip() == str(os.sched_getaffinity(0))


def test_a_later_format_is_refused(tmp_path, monkeypatch):
    with monkeypatch.context() as later:
        later.setattr(storage, "FORMAT_VERSION", 99)
        storage.save(tmp_path / "x.npz", {})
    with pytest.raises(TadflowError, match="later tadflow"):
        storage.load(tmp_path / "x.npz")


def test_sweeping_spares_a_folder_in_use(settings, tmp_path):
    orphan = tmp_path / "scratch" / f"{scratch.PREFIX}orphan"
    orphan.mkdir()
    with scratch.scratch_folder() as busy:
        for folder in (orphan, busy):
            os.utime(folder, (0, 0))
        scratch.sweep()
        assert busy.exists() and not orphan.exists()


@pytest.mark.parametrize(
    ("behaviour", "failure"),
    [
        ('[[ "$*" == *noreftopo* ]] && cp start.xyz crest_conformers.xyz', ""),
        ("touch crest_conformers.xyz", "no conformer in two tries"),
        ("sed 's/^O  *[-0-9.]*/O 9/' start.xyz > crest_conformers.xyz", "other bonds"),
    ],
)
def test_crest_s_known_failures(settings, tmp_path, monkeypatch, behaviour, failure):
    (tmp_path / "crest").write_text(f"#!/bin/bash\n[[ $1 == --version ]] && exit\n{behaviour}\n")
    (tmp_path / "crest").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    outcome = resolve(Cache(Settings(conformer={"method": "crest", "seed": 1})), "conformer", GOOD)
    assert failure in outcome.failure and bool(failure) == bool(outcome.failure)
    assert failure or "second try" in outcome.notes[0]
