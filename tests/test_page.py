"""The report as a chemist uses it, in Chromium, on made-up numbers."""

import csv
import io
import re
import subprocess
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from browser import LAPTOP, chromium, opened
from made_up_report import made_up
from matplotlib.image import imread
from playwright.sync_api import expect
from rdkit import Chem

from tadflow import targets
from tadflow.chemistry.records import Conformer, Orbitals, Vibrations
from tadflow.chemistry.structure import with_hydrogens
from tadflow.design import brief
from tadflow.inputs.tables import write_table
from tadflow.report.page import write_page
from tadflow.running.report_data import own_measurements
from tadflow.running.report_details import bonds, chemistry
from tadflow.running.report_listing import listing

COUNT, REJECTED, FAILED = 70, [20, 30], [8]
MARKUP, FORMULA = '</script><img src=x onerror="alert(1)">', '=1+1, "a"'
IDS = ["chiral", "boron one", MARKUP, FORMULA, "$$$$", "twin", "twin"]
CHIRAL = Chem.CanonSmiles("F[C@H](Cl)Br")
DABNA = Chem.CanonSmiles("c1ccc(N2c3ccccc3B3c4ccccc4N(c4ccccc4)c4cccc2c43)cc1")
OWN = {
    "batch": [f"lot-{row % 4}" for row in range(COUNT)],
    "@cie_x <i>": [str(row) if row % 5 else "n.d." for row in range(COUNT)],
    "note": ["two\n\nlines\n$$$$", *[""] * (COUNT - 1)],
}
# Seen from +z: bromine in front of the carbon, chlorine to the right, fluorine above.
POSITIONS = {"C": (0, 0, 0), "Br": (0, 0, 1.9), "Cl": (1.7, 0, -0.6), "F": (-0.6, 1.2, -0.4)}


def chiral_detail():
    atoms = with_hydrogens(CHIRAL).GetAtoms()
    positions = np.array([POSITIONS.get(atom.GetSymbol(), (-0.5, -0.9, -0.4)) for atom in atoms])
    weights = np.random.default_rng(0).dirichlet(np.ones(5), 4)
    records = {
        "conformer": Conformer(positions, 0.0),
        "vibrations": Vibrations(positions, np.array([1100]), np.array([200]), np.ones((1, 5, 3))),
        "orbitals": Orbitals(np.array([-12.0, -11, 0, 1]), 1, weights, np.ones(4)),
    }
    detail = chemistry(CHIRAL, records)
    detail["geometry"]["facing"] = [0, 0, 0, 1]
    precedent = {"name": MARKUP, "smiles": DABNA, "similarity": 0.5, "measured": "PLQY 88 %"}
    states = {
        "energies_ev": [2.9, 2.8, 3.0, 3.2],
        "characters": ["charge transfer", "charge transfer", "local", "n-pi*"],
        "fragments": ["acridan to triazine", "acridan to triazine", "acridan", "triazine"],
        "spin_orbit_cm1": [0.01, 0.74, 2.5],
    }
    return detail | {
        "bond": {"name": "F to C", "atoms": [0, 1], "index": 0},
        "states": states | {"kr_per_s": 3e6, "krisc_per_s": 2e5},
        "hosts": [{"host": "mCBP", "recommended": True, "host_reason": "confines the triplet"}],
        "precedents": [precedent | {"medium": "toluene", "doi": "javascript:x", "source": "yours"}],
    }


@pytest.fixture(scope="module")
def contents():
    listed = made_up(COUNT, IDS, [CHIRAL, DABNA], OWN, REJECTED, FAILED)
    listed.table.loc[0, "plqy_percent"] = "92.5"
    yours = {"values": {0: 90.0, 1: 50.0, 2: 70.0}, "mae": 7.0, "count": 2}
    return replace(
        listed,
        input_name=MARKUP,
        details={0: chiral_detail()},
        accuracy={"plqy_percent": {"mae": 15.24, "median_mae": 21.0, "coverage": 0.79, "count": 9}},
        measured={"plqy_percent": yours},
    )


@pytest.fixture(scope="module")
def table(contents):
    ranked = contents.table[contents.table["rank"] != ""]
    return ranked.astype({target.name: float for target in targets.of_kind("measured")})


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


@pytest.fixture(scope="module")
def shared_page(browser, contents, tmp_path_factory):
    path = tmp_path_factory.mktemp("page") / "report.html"
    write_page(contents, path)
    with opened(browser, path) as page:
        yield page


@pytest.fixture
def page(shared_page):
    """The one page, as if newly opened: all of its state is in the address."""
    shared_page.set_viewport_size(LAPTOP)
    go_to(shared_page, "")
    shared_page.evaluate("document.activeElement.blur(); scrollTo(0, 0)")
    return shared_page


def go_to(page, choices):
    page.evaluate("choices => { location.hash = choices }", choices)
    page.evaluate("new Promise(requestAnimationFrame)")


def listed(page):
    return page.locator("#list tbody .name")


def exported(page, label):
    with page.expect_download() as download:
        page.locator("#tray").get_by_role("button", name=label).click()
    return download.value.path().read_text()


def test_the_first_screen_has_the_brief_and_the_three_best(page):
    expect(page.locator(".brief span")).to_have_text(["ΔEst ≤ 0.2 eV", "PLQY ≥ 80 %"])
    expect(page.locator(".card .name")).to_have_text(IDS[:3])
    for part in (".structure svg", ".swatch", ".reason", ".numbers"):
        expect(page.locator(f".card {part}").nth(2)).to_be_in_viewport(ratio=1)
    expect(page.locator(".card").first).to_contain_text("92.5")
    expect(page.locator(".card").nth(1).locator("ellipse")).to_have_count(1)  # the boron's halo
    expect(page.locator("header")).to_contain_text(MARKUP)
    expect(page.locator("img")).to_have_count(0)


def test_filters_combine_and_clear(page, table):
    page.get_by_label("PLQY from", exact=True).fill("55")
    page.get_by_label("Emission to").press_sequentially("600.5")
    page.get_by_role("button", name=re.compile("^likely")).click()
    wanted = table.query("plqy_percent >= 55 and emission_nm <= 600.5 and verdict == 'likely'")
    assert 3 < len(wanted) < 30
    expect(listed(page)).to_have_text(wanted["id"].tolist())
    expect(page.locator("#scatter .points circle")).to_have_count(len(wanted))

    page.get_by_role("button", name="Clear filters").click()
    expect(page.get_by_label("Emission to")).to_have_value("")
    page.get_by_role("button", name="Within the brief").click()
    wanted = table.query("plqy_percent >= 80 and delta_est_ev <= 0.2")
    expect(listed(page)).to_have_text(wanted["id"].tolist())

    page.get_by_role("button", name="Clear filters").click()
    page.get_by_text("Other numbers").click()
    page.get_by_label("@cie_x <i> from").fill("64")
    expect(listed(page)).to_have_text(["M65", "M67", "M68", "M69", "M70"])


def test_search_takes_several_ids_own_columns_and_rejected_rows(page, table):
    page.fill("#search", "m12 M40, boron one")
    expect(listed(page)).to_have_text(["boron one", "M12", "M40"])
    page.fill("#search", "lot-3")
    expect(listed(page)).to_have_text(table.query("batch == 'lot-3'")["id"].tolist())
    page.fill("#search", "M21")
    expect(listed(page)).to_have_count(0)
    # The 21st row lies on line 22, under the header.
    expect(page.locator("#problem-rows tbody tr")).to_have_text([re.compile("^22M21.*metal Ir")])


def test_after_leaving_and_going_back_the_search_and_the_list_agree(page):
    page.fill("#search", "twin")
    page.goto("about:blank")
    page.go_back()
    expect(page.locator("#search")).to_have_value("twin")
    expect(listed(page)).to_have_text(["twin", "twin"])


def test_the_first_click_puts_the_best_first_and_the_headings_stay(page, table):
    for label, name, ascending in [
        ("PLQY", "plqy_percent", False),
        ("ΔEst", "delta_est_ev", True),
        ("ΔEst", "delta_est_ev", False),
    ]:
        page.locator("#list thead").get_by_role("button", name=label).click()
        ordered = table.sort_values(name, ascending=ascending, kind="stable")
        expect(listed(page)).to_have_text(ordered["id"][:30].tolist())
    page.get_by_role("button", name="Columns").click()
    page.get_by_role("checkbox", name="f", exact=True).check()
    page.keyboard.press("Escape")
    page.locator("#list thead").get_by_role("button", name="f", exact=True).click()
    expect(listed(page).first).to_have_text(
        table["id"][table["oscillator_strength"].astype(float).idxmax()]
    )
    page.get_by_role("button", name="Show more").click()
    expect(listed(page)).to_have_count(60)
    expect(page.locator("#list thead")).to_be_in_viewport()


def test_the_plot_names_opens_and_filters(page, table):
    page.select_option("#axis-x", "emission_nm")
    page.select_option("#axis-y", "log10_krisc")
    page.locator("#scatter").scroll_into_view_if_needed()
    boxes = page.locator("#scatter .points circle").evaluate_all(
        "dots => dots.map(dot => dot.getBoundingClientRect()).map(box => [box.x + 5, box.y + 5])"
    )
    reddest = table.loc[table["emission_nm"].idxmax(), "id"]
    page.mouse.move(*max(boxes))
    expect(page.locator("#tip h3")).to_contain_text(reddest)
    page.mouse.click(*max(boxes))
    expect(page.locator("#molecule h2")).to_contain_text(reddest)
    page.keyboard.press("Escape")

    page.mouse.move(*np.min(boxes, axis=0))
    page.mouse.down()
    page.mouse.move(*np.mean(boxes, axis=0))
    page.mouse.up()
    (x_from, x_to), (y_from, y_to) = (
        [float(page.get_by_label(f"{name} {side}").input_value()) for side in ("from", "to")]
        for name in ("Emission", "log k_RISC")
    )
    assert x_to == pytest.approx(table["emission_nm"].mean(), abs=2)
    inside = table["emission_nm"].between(x_from, x_to) & table["log10_krisc"].between(y_from, y_to)
    expect(listed(page)).to_have_text(table["id"][inside].tolist())
    listed(page).first.hover()
    expect(page.locator("#scatter .ring")).to_be_visible()


def test_pinned_candidates_are_compared_and_exported_as_text(page, contents, table, tmp_path):
    for row in (4, 0, 2, 3, 6):
        page.locator("#list .pin").nth(row).click()
    pinned = contents.table.loc[[0, 2, 3, 4, 6]]
    page.get_by_role("button", name="Compare").click()
    expect(page.locator("#comparison .name")).to_have_text(pinned["id"].tolist())
    line = page.locator("#comparison tr", has_text="±15.2 %")
    expect(line.locator("b")).to_have_text(pinned["plqy_percent"].tolist())
    expect(line.locator(".best b")).to_have_text("92.5")
    page.keyboard.press("Escape")

    write_table(pinned, tmp_path / "written.csv")
    texts = exported(page, "CSV"), (tmp_path / "written.csv").read_text("utf-8-sig")
    cells, written = (list(csv.reader(io.StringIO(text))) for text in texts)
    assert cells == written and cells[3][0] == f"'{FORMULA}"
    lines = [line.split(" ", 1) for line in exported(page, "SMILES").splitlines()]
    assert lines == pinned[["smiles", "id"]].to_numpy().tolist()

    mols = list(Chem.ForwardSDMolSupplier(io.BytesIO(exported(page, "SDF").encode())))
    assert [mol.GetProp("_Name").strip() for mol in mols] == pinned["id"].tolist()
    assert [Chem.MolToSmiles(mol) for mol in mols[1:]] == pinned["smiles"].tolist()[1:]
    assert mols[0].GetProp("note") == "two lines $$$$"
    for atom, position in zip(
        mols[0].GetAtoms(), mols[0].GetConformer().GetPositions(), strict=True
    ):
        assert position == pytest.approx(POSITIONS[atom.GetSymbol()])


def test_every_molecule_opens_with_next_previous_and_its_own_link(page):
    go_to(page, "molecule=M69")
    expect(page.locator("#molecule .thinned")).to_contain_text("best 1 candidates only")
    for title in ("States", "Emission band", "CIE 1931"):
        expect(page.locator("#molecule .panel", has_text=title).locator("svg")).to_be_visible()
    page.get_by_role("button", name="Next").click()
    expect(page.locator("#molecule h2")).to_contain_text("M70")
    expect(page.get_by_role("button", name="Next")).to_be_disabled()

    go_to(page, "molecule=$$$$")
    page.get_by_role("button", name="Previous").click()
    expect(page.locator("#molecule h2")).to_contain_text(FORMULA)
    link = page.locator("#link").get_attribute("href")
    page.keyboard.press("Escape")
    go_to(page, link)
    expect(page.locator("#molecule h2")).to_contain_text(FORMULA)
    expect(page.locator("#molecule")).to_be_visible()


def test_the_3d_view_is_no_mirror_image_and_details_are_shown(page):
    go_to(page, "molecule=chiral")
    pixels = imread(io.BytesIO(page.locator(".stage canvas").screenshot()))[..., :3]
    red, green, blue = np.moveaxis(pixels, -1, 0)
    bromine = (red > 0.2) & (red > 3 * green) & (green < 1.3 * blue + 0.02)
    chlorine = (green > 0.3) & (green > 4 * red)
    fluorine = (green > 1.3 * red) & (red > 1.4 * blue) & (blue > 0.1)
    front, right, above = (np.argwhere(one).mean(axis=0) for one in (bromine, chlorine, fluorine))
    assert bromine[tuple(front.astype(int))]  # not hidden by the carbon
    assert right[1] > front[1] + 20 and above[0] < front[0] - 20

    expect(page.locator(".orbitals .structure svg")).to_have_count(4)
    for words in ("F to C. It is twisted", "3.00localacridan0.74", "confines the triplet", MARKUP):
        expect(page.locator("#molecule .body")).to_contain_text(words)
    expect(page.locator("#molecule .body a")).to_have_count(0)

    at_rest = page.locator(".stage canvas").screenshot()
    page.get_by_role("button", name="1100 cm⁻¹").click()
    frames = (page.locator(".stage canvas").screenshot() for _ in range(5))
    moving = next(frames)
    assert moving != at_rest and any(frame != moving for frame in frames)
    page.keyboard.press("Escape")  # without a graphics card, the motion is costly


def test_everything_works_by_keyboard(page):
    page.evaluate(
        "addEventListener('keydown', event => window.cancelled ||= event.defaultPrevented)"
    )
    page.locator("#list thead button").last.focus()
    page.keyboard.press("Tab")
    page.keyboard.press("Space")
    expect(page.locator("#tray")).to_contain_text("1 pinned")
    page.keyboard.press("Tab")
    page.keyboard.press("Control+f")
    page.keyboard.press("Enter")
    mode = page.get_by_role("button", name="1100 cm⁻¹")
    mode.press("Enter")
    expect(mode).to_have_attribute("aria-pressed", "true")
    page.keyboard.press("Escape")
    expect(page.locator("#molecule")).to_be_hidden()
    expect(listed(page).first).to_be_focused()

    page.keyboard.press("Enter")
    expect(page.locator("#molecule")).to_be_visible()
    page.keyboard.press("ArrowRight")
    expect(page.locator("#molecule h2")).to_contain_text("boron one")
    page.go_back()
    expect(page.locator("#molecule")).to_be_hidden()
    assert not page.evaluate("window.cancelled")


@pytest.mark.parametrize("width", [800, 360])
def test_a_narrow_window_keeps_every_column_and_whole_ids(page, width):
    page.set_viewport_size({"width": width, "height": 700})
    expect(page.locator("#list")).to_have_class("stacked")
    row = page.locator("#list tbody tr").nth(1)
    assert row.locator(".name").bounding_box()["height"] < 30  # one line
    boxes = [cell.bounding_box() for cell in row.locator(".value").all()]
    assert len(boxes) == 8 and all(box["x"] + box["width"] <= width for box in boxes)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    go_to(page, "molecule=boron one")
    expect(page.locator("#molecule")).to_be_visible()
    assert page.locator("#molecule").evaluate("one => one.scrollWidth <= one.clientWidth")


def test_an_a4_pdf_holds_the_shown_rows_whole(page, table, tmp_path):
    go_to(page, "range=plqy_percent:35:")
    wanted = table.query("plqy_percent >= 35")
    assert 50 < len(wanted) < len(table)
    page.pdf(path=tmp_path / "a4.pdf", format="A4")
    command = ["pdftotext", "-layout", tmp_path / "a4.pdf", "-"]
    text = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    for row in wanted.itertuples():
        last_columns = rf"{row.log10_krisc:.2f} +{row.batch} +(n\.d\.|{row.Index})"
        assert re.search(rf"{row.fwhm_nm:.0f} +{last_columns}", text), row.id
    assert len(re.findall(r"lot-\d", text)) == len(wanted)
    assert all("FWHM" in sheet for sheet in text.split("\f") if "lot-" in sheet)
    page.emulate_media(media="print")
    bar = page.locator("#list .interval").first
    assert bar.evaluate("bar => getComputedStyle(bar).printColorAdjust") == "exact"
    page.emulate_media(media="null")


def test_columns_are_defined_with_their_errors_and_measurements_are_plotted(page):
    line = page.locator("#trust tr", has_text="photoluminescence quantum yield")
    expect(line.locator("td")).to_contain_text(["15.2", "21.0", "79%"])
    expect(page.locator("#list thead th", has_text="PLQY")).to_contain_text("±15.2")
    expect(page.locator("#parity circle")).to_have_count(3)
    expect(page.locator("#parity")).to_contain_text("Mean error 7.0 % on the 2")


def test_a_report_without_a_good_row_says_why(browser, tmp_path):
    write_page(made_up(2, rejected=[0, 1]), tmp_path / "report.html")
    with opened(browser, tmp_path / "report.html") as page:
        expect(page.locator("#first")).to_contain_text("No row could be ranked")
        expect(page.locator("#problem-rows tbody tr").last).to_be_in_viewport()


def test_5000_rows_and_a_new_target_need_no_change(browser, tmp_path, monkeypatch):
    new = targets.Target("tg_k", "Tg", "K", "The glass transition.", "measured", (300, 500), 0)
    monkeypatch.setitem(targets.TARGETS, new.name, new)
    write_page(made_up(5010), tmp_path / "report.html")
    assert (tmp_path / "report.html").stat().st_size < 30e6
    with opened(browser, tmp_path / "report.html") as page:
        expect(page.locator("#explore .thinned")).to_contain_text("best 5,000 of 5,010")
        page.fill("#search", "M5000")
        listed(page).click()
        expect(page.locator("#molecule .explained").last).to_contain_text("The glass transition.")


def test_the_marked_bond_is_the_donor_s_in_a_deuterated_molecule_too():
    structure = Chem.CanonSmiles("[2H]c1c([2H])c(-n2c3ccccc3c3ccccc32)ccc1C#N")
    found, none = bonds([structure, DABNA])
    bond = Chem.MolFromSmiles(structure).GetBondWithIdx(found["index"])
    assert {bond.GetBeginAtom().GetSymbol(), bond.GetEndAtom().GetSymbol()} == {"C", "N"}
    assert bond.GetBondType() == Chem.BondType.SINGLE and not bond.IsInRing()
    assert {bond.GetBeginAtomIdx(), bond.GetEndAtomIdx()} == set(found["atoms"]) and none is None


def test_own_measurements_are_compared_without_the_molecules_in_training():
    rows = pd.DataFrame({"id": list("abcd"), "smiles": DABNA, "PLQY (%)": ["90", "50", "", "70"]})
    in_training = ["False", "True", "False", "False"]
    table = pd.DataFrame(
        {"plqy_percent": ["80.0", "50.0", "1.0", "74.0"], "in_training": in_training}
    )
    expected = {"values": {0: 90, 1: 50, 3: 70}, "mae": 7, "count": 2}
    assert own_measurements(rows, table) == {"plqy_percent": expected}


def test_the_states_are_onsets_as_published_tables_give_them():
    """DMAC-DPS peaks at 464 nm, about 80 wide, and its triplet's onset is at 2.91 eV."""
    found = made_up(1)
    row = found.table.assign(emission_nm="464", fwhm_nm="80", delta_est_ev="0.09")
    checked = found.facts.assign(phase="film", host="", doping_wt_percent=np.nan, condition="")
    facts = listing(row, checked, 0, brief.parse(), "molecules.csv").facts
    assert facts["t1_ev"][0] == pytest.approx(2.91, abs=0.1)
