"""Public sets, from made-up files in their layouts and a server on loopback."""

import hashlib
import threading
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pandas as pd
import pytest
from rdkit import Chem

from tadflow.config import Settings
from tadflow.data import cleaning, measurements, papers, training_set
from tadflow.data.sources import bu_peng, deep4chem, firefly, public_measurements, tadf_design
from tadflow.errors import TadflowError

QAO = "O=c1c2ccccc2n2c3ccccc3c(=O)c3cccc1c32"  # among Deep4Chem's TADF emitters
MCP = "c1cc(-n2c3ccccc3c3ccccc32)cc(-n2c3ccccc3c3ccccc32)c1"


def cells(table, *names):
    return table[list(names)].to_numpy().tolist()


@pytest.mark.parametrize(
    "spellings",
    [
        "10.1021/acsami.6b05877 10.1021-acsami.6b05877.pdf acsami.6b05877 DOI10.1021/ACSAMI.6b05877"
        " https://pubs.acs.org/doi/full/10.1021/acsami.6b05877?ref=x doi:10.1021%2Facsami.6b05877.",
        "10.1038/s41467-024-1 10.1038-s41467-024-1.pdf https://nature.com/articles/s41467-024-1",
        "C8QM00382C https://pubs.rsc.org/en/content/articlelanding/2018/qm/c8qm00382c#!divAbstract",
        "10.1088/0957-4484/27/9/1 10.1088-0957-4484-27-9-1.pdf doi.org/10.1088/0957-4484/27/9/1/",
        "10.1002/a.1,10.1021/b.2 10.1021/b.2;doi:10.1002/a.1 a.1|b.2",
    ],
)
def test_one_paper_is_one_group(spellings):
    (group,) = {papers.normalise(text) for text in spellings.split()}
    assert papers.normalise(group) == group


def test_other_papers_are_other_groups():
    texts = ["10.1021/a.1", "10.1021/a.12", "Smith, 2020", "Smith, 2021", "series 10.2"]
    assert len({papers.normalise(text) for text in texts}) == len(texts)
    assert papers.citable("10.1038-s41467-024-1.pdf") == "10.1038/s41467-024-1"


def test_firefly_follows_the_scoring_protocol(tmp_path, monkeypatch):
    rows = [
        ("A", "c1ccccc1", "mcp", None, "electroluminescence"),
        ("A", "c1ccccc1", "mcp", "a sensitiser", ""),
        ("A", "c1ccccc1", "toluene", None, "in_air"),
        ("B", "c1ccncc1", "pure solid", None, ""),
        ("B", "c1ccncc1", "thf", None, "doubtful_structure"),
        ("C", "c1ccccc1[Ir]", "thf", None, ""),
    ]
    names = ["TADF Name", "TADF_SMILES", "Solvent/Host", "Photosensitizer Name", "flags"]
    table = pd.DataFrame(rows, columns=names).assign(DOI="10.1021-x.1.pdf")
    notes = table.assign(occurrence=[0, 1, 0, 0, 0, 0], doping_wt_percent=10)
    notes[[*firefly.KEY, "occurrence", "doping_wt_percent", "flags"]].to_csv(tmp_path / "notes.csv")
    monkeypatch.setattr(firefly, "ANNOTATIONS", tmp_path / "notes.csv")
    empty = (
        "Solvent_Host_SMILES Delta_EST_eV FWHM_nm absorption_wavelength_nm kr_x1e7_s-1 lifetime_us"
    )
    values = {"PLQY_percent": 80, "emission_wavelength_nm": 500, "kRISC_x1e5_s-1": 10}
    (tmp_path / "deep").mkdir()
    table = table.drop(columns="flags").assign(**dict.fromkeys(empty.split()), **values)
    table.to_csv(tmp_path / "deep" / firefly.FILE_NAME)

    found = public_measurements(["firefly"], tmp_path, tmp_path / "unused")
    assert len(found) == 4 * 3 and set(found["group"]) == {"x.1"}
    assert cells(
        found[found["scored"]].fillna(0), "target", "value", "host", "doping_wt_percent"
    ) == [
        ["plqy_percent", 80, "mCP", 10],
        ["emission_nm", 500, "toluene", 0],
        ["log10_krisc", 6, "mCP", 10],
        ["log10_krisc", 6, "toluene", 0],
    ]
    assert found.query("name == 'B'")["weight"].max() == cleaning.DISTRUSTED_WEIGHT
    assert "partial copy" in firefly.edition(tmp_path / "deep" / firefly.FILE_NAME)


def test_deep4chem_tells_phases_and_tadf_emitters(tmp_path):
    rows = [(QAO, MCP, 0.11), (QAO, "ClCCl", 0.22), (QAO, "ClCCl", 0.22), (QAO, QAO, 0.33)]
    rows += [("c1ccccc1", "O", 0.05), ("c1ccccc1", "gas", 0.2), ("C[N+](C)(C)C", "O", 0.1)]
    table = pd.DataFrame(rows, columns=["Chromophore", "Solvent", "Quantum yield"])
    table = table.reindex(columns=["Chromophore", "Solvent", *deep4chem.COLUMNS])
    table.assign(Reference="DOI: 10.1000/ABC").to_csv(tmp_path / "data.csv")
    found = deep4chem.read(tmp_path / "data.csv")
    assert cells(found, "value", "phase", "host", "source") == [
        [11, "film", "mCP", "deep4chem"],
        [22, "solution", "dichloromethane", "deep4chem"],
        [33, "neat", "", "deep4chem"],
        [5, "solution", "water", "deep4chem_dyes"],
    ]
    assert set(found["group"]) == {"abc"} and not found["scored"].any()


def test_esin_s_set_has_only_the_yields_of_emitters_with_chemistry(tmp_path, monkeypatch):
    monkeypatch.setattr(training_set, "FEWEST_MOLECULES", 1)
    rows = [(QAO, MCP, 0.11), ("c1ccccc1", "O", 0.05)]
    table = pd.DataFrame(rows, columns=["Chromophore", "Solvent", "Quantum yield"])
    table = table.reindex(columns=["Chromophore", "Solvent", *deep4chem.COLUMNS])
    table = table.assign(**{"Reference": "10.1000/a", "Emission max (nm)": 470})
    table.to_csv(tmp_path / next(iter(deep4chem.SOURCE.addresses)))
    monkeypatch.setattr(deep4chem, "SOURCE", replace(deep4chem.SOURCE, sha256=""))
    settings = Settings(training={"sources": ["deep4chem"], "deep4chem_folder": tmp_path})

    assert len(training_set.assemble(settings).measurements) == 4
    found = training_set.assemble(settings, lambda structure: True).measurements
    assert cells(found, "target", "value", "scored") == [["plqy_percent", 11, True]]
    with pytest.raises(TadflowError, match="no label"):
        training_set.assemble(settings, lambda structure: False)


def test_no_molecule_of_tadf_design_both_trains_and_tests(tmp_path):
    smiles = ["C" * length + "O" for length in range(1, 10)] + ["C[C@H](N)O", "C[C@@H](N)O"]
    table = pd.DataFrame({"SMILES": smiles, "HOMO": -5, "LUMO": -2, "T1": 2.5, "Est": 0.2})
    table.to_csv(tmp_path / "data.csv")
    found = tadf_design.read(tmp_path / "data.csv")
    tested, trained = (
        set(found.query("scored")["molecule"]),
        set(found.query("weight > 0")["molecule"]),
    )
    assert len(tested) == len(trained) == 5 and not tested & trained


@pytest.fixture
def publisher(tmp_path):
    """Bu and Peng's source, served from a folder."""
    site = tmp_path / "site"
    site.mkdir()
    for name, line in {"smis.txt": "OCC", "Est.dat": 1.5, "f.dat": 1.2, "angle.dat": 89}.items():
        (site / name).write_text(f"{line}\n" * bu_peng.PUBLISHED_ROWS)
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=site)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        addresses = {name: f"{url}/{name}" for name in bu_peng.SOURCE.addresses}
        yield site, replace(bu_peng.SOURCE, addresses=addresses)
        server.shutdown()


def test_a_set_is_downloaded_once(tmp_path, publisher):
    site, source = publisher
    path = source.locate(None, tmp_path / "downloads")
    (site / "smis.txt").unlink()
    assert source.locate(None, tmp_path / "downloads") == path
    assert cells(source.read(path).drop_duplicates(), "structure", "target", "value") == [
        ["CCO", "delta_est_b3lyp_ev", 1.5],
        ["CCO", "oscillator_strength", 1.2],
        ["CCO", "da_angle_deg", 89],
    ]


@pytest.mark.parametrize(
    ("text", "words"),
    [("89\n", "1 lines"), ("0.9\n" * 5136, "published values"), (None, "cannot fetch")],
    ids=["truncated", "another quantity", "missing"],
)
def test_a_wrong_download_leaves_nothing(tmp_path, publisher, text, words):
    site, source = publisher
    if text:
        (site / "angle.dat").write_text(text)
    else:
        (site / "angle.dat").unlink()
    with pytest.raises(TadflowError, match=words):
        source.locate(None, tmp_path / "downloads")
    assert not list((tmp_path / "downloads" / source.name).iterdir())


def test_a_checksum_holds_for_downloads_and_local_files(tmp_path, publisher):
    site, served = publisher
    source = replace(deep4chem.SOURCE, addresses={"data.dat": served.addresses["f.dat"]})
    for folder, words in ((None, "published checksum"), (site, "holds no data.dat")):
        with pytest.raises(TadflowError, match=words):
            source.locate(folder, tmp_path / "downloads")
    source = replace(source, sha256=hashlib.sha256((site / "f.dat").read_bytes()).hexdigest())
    assert source.locate(site, tmp_path / "downloads") == site / "f.dat"
    assert source.locate(None, tmp_path / "downloads").read_text().startswith("1.2")


def test_an_unknown_source_is_named(tmp_path):
    with pytest.raises(TadflowError, match=r"'fierfly'.*firefly"):
        public_measurements(["fierfly"], tmp_path, tmp_path)


def cleaned(*rows):
    """What training sees of each (paper, name, SMILES, target, value). A test sees no change."""
    table = pd.DataFrame(rows, columns=["group", "name", "structure", "target", "value"])
    table = measurements.complete(table.assign(structure=table["structure"].map(Chem.CanonSmiles)))
    found = cleaning.clean_extracted(table)
    scored = found[found["scored"]].drop(columns="weight").reset_index(drop=True)
    pd.testing.assert_frame_equal(scored, table.drop(columns="weight"))
    return found[found["weight"] > 0]


def test_other_butyls_on_rings_become_tert_butyls():
    found = cleaned(("p", "A", "CCC(C)c1ccc(CC(C)C)cc1OC(C)CC", "emission_nm", 400))
    assert found["structure"].item() == Chem.CanonSmiles("CC(C)(C)c1ccc(C(C)(C)C)cc1OC(C)CC")


def test_doubtful_structures_weigh_less():
    rows = [(paper, "4CzIPN", "CCO") for paper in "abc"] + [("d", "4-CzIPN", "CCN")]
    rows += [("e", "R-X", "CCF"), ("e", "(S)-X", "CCF"), ("f", "Y", "CCCl"), ("f", "Z", "CCCl")]
    rows += [(paper, "1a", "CCO") for paper in "ghi"] + [("j", "1a", "CCN"), ("k", "W", "CC=C=C")]
    found = cleaned(*((*row, "emission_nm", 400) for row in rows))
    assert found.query("weight < 1")["group"].tolist() == ["d", "f", "f", "k"]


def test_fractions_and_nanoseconds_are_mended_within_a_paper():
    found = cleaned(
        ("fractions", "A", "CCO", "plqy_percent", 0.9),
        ("fractions", "B", "CCN", "plqy_percent", 0.1),
        ("percent", "A", "CCO", "plqy_percent", 60),
        ("percent", "B", "CCN", "plqy_percent", 0.5),
        ("slow", "A", "CCO", "log10_krisc", 3),
        ("slow", "A", "CCO", "log10_delayed_lifetime", -2.5),
        ("ns", "A", "CCO", "log10_krisc", 6),
        ("ns", "A", "CCO", "log10_delayed_lifetime", -2.5),
    )
    assert found.groupby("group")["value"].agg(list).to_dict() == {
        "fractions": [90, 10],
        "percent": [60, 0.5],
        "slow": [3, -2.5],
        "ns": [6, -5.5],
    }


def test_emission_below_absorption_weighs_less():
    bands = {"swapped": (430, 390), "right": (390, 430)}
    found = cleaned(
        *(
            (paper, "A", "CCO", target, value)
            for paper, values in bands.items()
            for target, value in zip(("absorption_nm", "emission_nm"), values, strict=True)
        )
    )
    assert found.query("weight < 1")["group"].tolist() == ["swapped", "swapped"]
