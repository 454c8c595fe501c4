"""Tables of measured PLQY."""

import math

import pytest

from tadflow.errors import TadflowError
from tadflow.inputs.labels import read_plqy_labels
from tadflow.inputs.numbers import parse_number


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "labels.csv").write_text(content, encoding="utf-8")
        return read_plqy_labels(tmp_path / "labels.csv")

    return read


def column(header, *cells):
    return f"smiles;{header}\n" + "".join(f"OCC;{cell}\n" for cell in cells)


@pytest.mark.parametrize(
    ("content", "percent"),
    [
        (column("PLQY", "85", "1", "0"), [85, 1, 0]),
        (column("plqy", "85%", "0,5 %", "40"), [85, 0.5, 40]),
        (column("Quantum yield", "0.85", "0,57", "1"), [85, 57, 100]),
        (column("PLQY (%)", "85 ± 2", "0.85", "12,345"), [85, 0.85, 12.345]),
        (column("ΦPL (fraction)", "0.85", "40%"), [85, 40]),
        (column("PLQY error;PLQY in film [%]", "2;85"), [85]),
        (column("plqy_low;plqy_percent", "2;85"), [85]),
    ],
)
def test_scales(read, content, percent):
    assert read(content)["plqy_percent"].tolist() == percent


@pytest.mark.parametrize("medium", ["Medium", "phase"])
def test_columns_and_skipped_rows(read, caplog, medium):
    labels = read(column(f"PLQY;{medium};DOI", "85;toluene;10.1/a", ";;", "n.d.;;", "40;;"))
    assert labels.to_dict("list") == {
        "structure": ["CCO", "CCO"],
        "plqy_percent": [85, 40],
        "medium": ["solution", "film"],
        "group": ["10.1/a", ""],
    }
    assert "lines 3, 4" in caplog.text


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (column("PLQY", "0.85", "85"), r"ambiguous.*'0.85' \(line 2\).*'85' \(line 3\)"),
        (column("PLQY (%)", "0.85", "0.4"), "ambiguous"),
        (column("PLQY", "85", "120", "-3"), "line 3: PLQY '120' is outside.*line 4"),
        (column("PLQY (fraction)", "0.5", "1.2"), "line 3: PLQY '1.2' is outside"),
        (column("PLQY", "85", ">99"), "line 3: PLQY '>99' is not a number"),
        (column("PLQY", ""), "no values"),
        (column("yield", "85"), "head that one"),
        (column("PLQY film;PLQY toluene", "85;40"), "could each be"),
        (column("PLQY;PLQY", "85;40"), "could each be"),
        (column("PLQY;medium", "85;gas"), "line 2.*unknown medium"),
        ("smiles,plqy\nCCO,85\nC1CC,40\n", "line 3: 'C1CC'.*ring 1"),
        ("smiles,plqy\nCCO,0,85\n", "line 2: '85' lies beyond"),
    ],
)
def test_doubtful_labels_are_errors(read, content, message):
    with pytest.raises(TadflowError, match=message):
        read(content)


def test_numbers():
    assert [parse_number(text) for text in ("−5,2", "1e-3", "0,123")] == [-5.2, 0.001, 0.123]
    assert math.isnan(parse_number(" N/A "))
    for text in ("1,234", "1.2.3", "inf", "1e999", "1_0"):
        with pytest.raises(ValueError):
            parse_number(text)
