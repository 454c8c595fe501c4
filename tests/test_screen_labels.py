import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import numpy as np
import pytest

from tadflow.errors import TadflowError
from tadflow.screening.labels import PUBLISHED_ROWS, fetch, read_labels


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def test_a_bad_smiles_drops_only_its_own_label(tmp_path, caplog):
    files = {"smis.txt": "OCC\r\nc1cc\r\n\r\nCCN\r\n", "Est.dat": "0.1\n0.2\n0.3\n0.4\n\n"}
    labels = read_labels(write(tmp_path, files | {"angle.dat": "10\n20\n30\n120"}))
    assert labels["smiles"].tolist() == ["CCO", "CCN"]
    np.testing.assert_equal(labels.iloc[:, 1:].to_numpy(), [[0.1, np.nan, 10], [0.4, np.nan, 60]])
    assert "lines 2, 3" in caplog.text


def test_a_table_may_spell_its_headers_freely(tmp_path):
    write(tmp_path, {"own.csv": "SMILES;ΔE_ST (eV);f\nCCO;0,25;\nCCN;;0,5\nCCC;;\n"})
    labels = read_labels(tmp_path / "own.csv")
    assert list(labels) == ["smiles", "delta_est_ev", "oscillator_strength", "da_angle_deg"]
    np.testing.assert_equal(labels.iloc[:, 1:3].to_numpy(), [[0.25, np.nan], [np.nan, 0.5]])


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"smis.txt": "CCO\nCCN", "f.dat": "0.1"}, "1 lines and smis.txt has 2"),
        ({"smis.txt": "CCO\nCCN", "f.dat": "0.1\nhigh"}, "line 2.*not a number"),
        ({"smis.txt": "CCO", "Est.dat": "250"}, "check its unit"),
        ({"smis.txt": "CCO"}, "needs smis.txt and any of"),
        ({"smis.txt": "", "f.dat": ""}, "no row has"),
    ],
)
def test_faulty_folders(tmp_path, files, words):
    with pytest.raises(TadflowError, match=words):
        read_labels(write(tmp_path, files))


@pytest.fixture
def publisher(tmp_path):
    lines = {"smis.txt": "CCO", "Est/Est.dat": "1.5", "f/f.dat": "1.2", "angle/angle.dat": "89"}
    root = write(tmp_path / "site", {k: f"{v}\n" * PUBLISHED_ROWS for k, v in lines.items()})
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=root)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield root, f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_fetch_downloads_once(tmp_path, publisher):
    root, url = publisher
    folder = fetch(tmp_path / "data", url)
    assert (folder / "angle.dat").read_text() == (root / "angle/angle.dat").read_text()
    (root / "smis.txt").unlink()
    assert fetch(folder, url) == folder


@pytest.mark.parametrize(
    ("text", "words"),
    [("89\n", "1 lines"), ("0.9\n" * PUBLISHED_ROWS, "published values"), (None, "cannot fetch")],
    ids=["truncated", "another quantity", "missing"],
)
def test_a_wrong_download_leaves_nothing(tmp_path, publisher, text, words):
    root, url = publisher
    angles = root / "angle/angle.dat"
    angles.write_text(text) if text else angles.unlink()
    with pytest.raises(TadflowError, match=words):
        fetch(tmp_path / "data", url)
    assert not list((tmp_path / "data").iterdir())
