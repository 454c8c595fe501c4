import os
import subprocess
import sys

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

import pytest
from hypothesis import settings
from rdkit import Chem

from tadflow.chemistry.structure import with_hydrogens
from tadflow.config import Settings
from tadflow.paths import WORKFLOW
from tadflow.running.cache import Cache
from tadflow.running.calculation import resolve
from tadflow.running.layout import Molecule

settings.register_profile("quick", derandomize=True, max_examples=25, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def shared_cache(tmp_path_factory):
    """One cache for all tests and test processes, which is itself a test of sharing."""
    base = tmp_path_factory.getbasetemp()
    return (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "cache"


@pytest.fixture(scope="session")
def computed(shared_cache):
    """computed(smiles, *stages) gives the molecule with hydrogens, then each stage's record."""

    def records(smiles, *stages, **config):
        structure = Chem.CanonSmiles(smiles)
        mol = with_hydrogens(structure)
        cache = Cache(Settings(cache=shared_cache, **config))
        outcomes = [resolve(cache, s, Molecule(structure, mol.GetNumAtoms())) for s in stages]
        assert [outcome.failure for outcome in outcomes] == [""] * len(stages)
        return mol, *(outcome.record for outcome in outcomes)

    return records


@pytest.fixture(scope="session")
def tadflow():
    def run(folder, *arguments, status=0, **options):
        command = [sys.executable, "-m", "tadflow", *map(str, arguments)]
        result = subprocess.run(command, cwd=folder, capture_output=True, text=True, **options)
        assert result.returncode == status, result.stderr
        assert "Traceback" not in result.stderr and "leaked" not in result.stderr
        return result

    return run


@pytest.fixture(scope="session")
def snakemake():
    command = [sys.executable, "-m", "snakemake", "--snakefile", WORKFLOW / "Snakefile", "-c1"]
    return lambda folder, *arguments: subprocess.run([*command, *arguments], cwd=folder, check=True)
