"""Files as chemists save them."""

import csv
import os
import tracemalloc
from zipfile import ZipFile

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tadflow.errors import TadflowError
from tadflow.inputs import tables
from tadflow.inputs.molecules import parse_row, read_molecules, read_rows, read_unparsed
from tadflow.inputs.tables import read_table, write_table

ROWS = [["NA", "CCO"], ["007", "CCN"]]


def saved(folder, name, content):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("plain.csv", "id,smiles\nNA,CCO\n007,CCN"),
        ("windows.csv", "\ufeffName; SMILES ;\r\n\r\nNA;CCO;\r\n;;\r\n007; CCN ;\r\n"),
        ("titled.csv", 'Candidates, "March"\n\nSmiles,MolID\nCCO,NA\nCCN,007\n'),
        ("wrapped.csv", '"Compound\nname",Canonical_SMILES\nNA,CCO\n007,CCN\n'),
        ("joined.tsv", "id\tsmiles\nNA\tCCO\nid\tsmiles\n007\tCCN\n"),
        ("table.txt", "id\tsmiles\nNA\tCCO\n007\tCCN\n"),
        ("list.smi", "# comment\nCCO NA\n\nCCN\t007\n"),
        ("headed.smi", "SMILES Name\nCCO NA\nCCN 007\n"),
        ("named.txt", "Name\tStructure [smiles]\nNA\tCCO\n007\tCCN\n"),
        ("name_first.smi", "NA CCO\n007 CCN\n"),
        ("name_first.txt", "NA\tCCO\n\n007\tCCN\n"),
        ("commas.txt", "CCO,NA\nCCN,007\n"),
    ],
)
def test_text_files_give_the_same_rows(tmp_path, name, content):
    rows = read_rows(saved(tmp_path, name, content))
    assert list(rows.columns) == ["id", "smiles"]
    assert rows.to_numpy().tolist() == ROWS


def test_lists_number_their_rows_and_keep_extensions(tmp_path):
    rows = read_rows(saved(tmp_path, "smis.txt", "CCO\n\nCC=CC |c:1| cis butene\nCCN\n"))
    assert rows.to_numpy().tolist() == [["1", "CCO"], ["cis butene", "CC=CC |c:1|"], ["3", "CCN"]]


def test_a_name_that_is_a_smiles_too_is_still_the_name(tmp_path):
    rows = read_rows(saved(tmp_path, "a.txt", "CBP c1ccccc1O\nhost 2 CC=CC |c:1|\n"))
    assert rows.to_numpy().tolist() == [["CBP", "c1ccccc1O"], ["host 2", "CC=CC |c:1|"]]


def test_a_note_may_run_over_lines(tmp_path):
    rows = read_rows(saved(tmp_path, "a.csv", 'note,smiles\n"blue,\nbut dim",CCO\n'))
    assert rows["note"].tolist() == ["blue,\nbut dim"]


def test_a_cell_in_the_last_column_costs_one_column(tmp_path):
    path = saved(tmp_path, "a.csv", "smiles\nCCO" + "," * 16383 + "x\n" + "CCN\n" * 2000)
    tracemalloc.start()
    table = read_table(path)
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert list(table.columns) == ["smiles", "column_16384"] and len(table) == 2001
    assert peak_bytes < 20e6  # a full grid takes 260 MB


def test_untidy_columns_lose_nothing(tmp_path, caplog):
    content = "name,smiles,x,x,,id\na,CCO,1,2,3,same,more\nb,CCN,,,,same\nc\n"
    rows = read_rows(saved(tmp_path, "a.csv", content))
    assert list(rows.columns) == ["id", "smiles", "name", "x", "x_2", "column_5", "column_7"]
    assert rows.iloc[0].tolist() == ["same", "CCO", "a", "1", "2", "3", "more"]
    assert rows["id"].tolist() == ["same", "same", "3"]
    assert "line 2" in caplog.text


def test_excel_is_read_as_it_is_shown(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet()
    for row in (["Title"], [], ["id", "SMILES", "PLQY"], ["NA", "CCO", 0.57], [7, "CCN", 0.5]):
        sheet.append(row)
    sheet["A5"].number_format, sheet["C4"].number_format = "000", "0%"
    book.save(tmp_path / "a.xlsx")
    table = read_table(tmp_path / "a.xlsx")
    assert table.to_numpy().tolist() == [["NA", "CCO", "57%"], ["007", "CCN", "0.5"]]
    assert table.index.tolist() == [4, 5]


def test_merged_cells_belong_to_each_of_their_rows(tmp_path):
    book = openpyxl.Workbook()
    for row in (["smiles", "medium"], ["CCO", "toluene"], ["CCN"], [], ["CCC"]):
        book.active.append(row)
    book.active.merge_cells("B2:B4")
    book.save(tmp_path / "a.xlsx")
    assert read_table(tmp_path / "a.xlsx")["medium"].to_dict() == {
        2: "toluene",
        3: "toluene",
        5: "",
    }


@pytest.mark.parametrize(("stored", "read_as"), [("", None), ("0", None), ("85", "85")])
def test_a_formula_needs_its_stored_value(tmp_path, stored, read_as):
    book = openpyxl.Workbook()
    for row in (["smiles", "PLQY"], ["CCO", "=0.85*100"]):
        book.active.append(row)
    book.save(tmp_path / "made.xlsx")
    with ZipFile(tmp_path / "made.xlsx") as made, ZipFile(tmp_path / "a.xlsx", "w") as changed:
        for name in made.namelist():
            text = made.read(name).decode().replace("<v />", "<v></v>").replace("<v/>", "<v></v>")
            changed.writestr(name, text.replace("<v></v>", f"<v>{stored}</v>"))
    if read_as:
        assert read_table(tmp_path / "a.xlsx")["PLQY"].tolist() == [read_as]
    else:
        with pytest.raises(TadflowError, match="cell B2: the formula has no stored value"):
            read_table(tmp_path / "a.xlsx")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "", "empty"),
        ("a.csv", "id,smiles\n", "no molecules"),
        ("a.csv", "id,formula\na,CCO\n", "line 1: 'id,formula' has no SMILES column"),
        ("a.csv", 'id,smiles\na,CCO\n"b,CCN\nc,CCC\n', "line 3: a quotation mark"),
        ("a.csv", "id,smiles\né,CCO\n".encode("cp1252"), "line 2: byte 0xe9 is not UTF-8"),
        ("a.csv", "id,smiles\n".encode("utf-16"), "UTF-8"),
        ("a.tsv", 'smiles\tnote\nCCO\t"best\nCCN\t2 inch"\n', "line 2: a quotation mark"),
        ("a.xlsx", "id,smiles\n", "not a readable Excel"),
        ("a.xls", "", "are not read"),
        ("a.sdf", "", "no molecules"),
    ],
)
def test_unusable_files_are_named(tmp_path, name, content, message):
    with pytest.raises(TadflowError, match=message) as error:
        read_rows(saved(tmp_path, name, content))
    assert name in str(error.value) and "\n" not in str(error.value)


def test_missing_files_and_limits(tmp_path, monkeypatch):
    for path in (tmp_path, tmp_path / "missing.csv"):
        with pytest.raises(TadflowError, match="cannot be read"):
            read_rows(path)
    for limit, message in (("MAX_ROWS", "more than 1 rows"), ("MAX_BYTES", "over the limit")):
        monkeypatch.setattr(tables, limit, 1)
        with pytest.raises(TadflowError, match=message):
            read_rows(saved(tmp_path, "a.smi", "CCO\nCCN\n"))


def test_rows_have_their_environment_and_line_parsed_or_not(tmp_path):
    content = "Title\nsmiles,medium\nCCO,10 wt% in mCBP\n\nCCN,toluene\nCCO,gas\nC1C,gas\n,neat\n"
    path = saved(tmp_path, "a.csv", content)
    checked = read_molecules(path).checked
    assert checked["line"].tolist() == [3, 5, 6, 7, 8]
    assert checked["structure"].tolist() == ["CCO", "CCN", "", "", ""]
    assert checked.loc[0, ["phase", "host", "doping_wt_percent"]].tolist() == ["film", "mCBP", 10]
    assert checked["phase"][1] == "solution"
    for row, reason in ((2, "'gas'"), (3, "ring 1"), (4, "no structure")):
        assert reason in checked["rejection"][row]
    table = read_unparsed(path)
    parsed = map(parse_row, table.rows["smiles"], table.checked["rejection"], strict=True)
    assert [rejection for _, rejection, _ in parsed] == checked["rejection"].tolist()


def test_written_text_is_never_a_formula(tmp_path):
    frame = pd.DataFrame({"=a": ["=1+1", "-5.2", "\r@x", None], "b": [-1.5, 2, 3, None]})
    write_table(frame, tmp_path / "a.csv")
    with (tmp_path / "a.csv").open(newline="") as file:
        cells = list(csv.reader(file))
    assert cells == [["'=a", "b"], ["'=1+1", "-1.5"], ["-5.2", "2.0"], ["'\r@x", "3.0"], ["", ""]]
    assert frame.iloc[0, 0] == "=1+1"
    assert [path.name for path in tmp_path.iterdir()] == ["a.csv"]


@settings(derandomize=True, max_examples=30, deadline=None, database=None)
@given(st.lists(st.text("'=+-@\t\n\",; 1.aα", max_size=5).map(str.strip), min_size=1, max_size=20))
def test_tables_round_trip(tmp_path_factory, cells):
    path = tmp_path_factory.getbasetemp() / "round_trip.csv"
    write_table(pd.DataFrame({"smiles": "CCO", "+note": cells}), path)
    assert read_table(path)["+note"].tolist() == cells


def test_a_workbook_has_numbers_and_text_but_no_formula(tmp_path):
    flags = pd.array([True, None], dtype="boolean")
    frame = pd.DataFrame({"id": ["=1+1", "007"], "x": [0.5, None], "n": [1, 2], "flag": flags})
    write_table(frame, tmp_path / "a.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "a.xlsx").active
    assert list(sheet.values) == [tuple(frame), ("=1+1", 0.5, 1, True), ("007", None, 2, None)]
    assert sheet["A2"].data_type == "s"


def test_what_is_written_to_stays_what_it_is(tmp_path, capfd):
    frame = pd.DataFrame({"a": [1]})
    private, link, pipe = saved(tmp_path, "a.csv", "old"), tmp_path / "b.csv", tmp_path / "c.csv"
    private.chmod(0o600)
    link.symlink_to(private)
    write_table(frame, link)
    assert link.is_symlink() and private.read_text() == "a\n1\n"
    assert private.stat().st_mode & 0o777 == 0o600

    os.mkfifo(pipe)
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)) as reader:
        write_table(frame, pipe)
        assert reader.read() == "a\n1\n" and pipe.is_fifo()
    os.write(1, b"before\n")
    write_table(frame, "/dev/stdout")
    assert capfd.readouterr().out == "before\na\n1\n"

    for path, message in ((tmp_path, "is a folder"), (tmp_path / "a.sdf", "written as .csv")):
        with pytest.raises(TadflowError, match=message):
            write_table(frame, path)
