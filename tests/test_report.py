"""The awkward molecules through the whole workflow, and their report in a real browser."""

import shutil
from pathlib import Path

import pandas as pd
import pytest
from playwright.sync_api import expect, sync_playwright
from rdkit import Chem

AWKWARD = pd.read_csv(
    Path(__file__).parent / "data/awkward_molecules.csv", keep_default_na=False, dtype=str
)
BROWSER = shutil.which("chromium") or shutil.which("chromium-browser")


@pytest.fixture(scope="module")
def results(tadflow, tmp_path_factory, shared_cache):
    folder = tmp_path_factory.mktemp("awkward")
    # The dendron takes a minute; that such molecules embed is tested with the conformers.
    AWKWARD[AWKWARD["id"] != "crowded dendron"].to_csv(folder / "in.csv", index=False)
    tadflow(folder, "predict", "in.csv", "--html", "--config", f"cache={shared_cache}")
    return folder / "results"


def test_each_row_has_its_expected_outcome(results):
    table = pd.read_csv(results / "plqy_predictions.csv", keep_default_na=False, dtype=str)
    assert all(row.status in row.expected.split(" or ") for row in table.itertuples())
    assert ((table["status"] == "ok") == (table["plqy_percent"] != "")).all()
    assert {"NA", "007", "'=1+1", "../4Cz IPN/α"} <= set(table["id"])
    numbers = table.set_index("id").loc[:, "plqy_percent":"da_angle_deg"].apply(tuple, axis=1)
    assert numbers["CzBN"] == numbers["CzBN kekule"] == numbers["CzBN mapped"] != numbers["CzBN-d8"]
    assert numbers["borate chelate"] == numbers["borate chelate dative"]
    assert numbers["DABNA-1"][-1] == ""
    written = [mol.GetProp("_Name") for mol in Chem.SDMolSupplier(str(results / "geometries.sdf"))]
    assert len(written) == (table["status"] == "ok").sum() and "=1+1" in written


@pytest.mark.skipif(not BROWSER, reason="Chromium is not installed")
def test_the_report_sorts_searches_and_opens_molecules_offline(results):
    address, errors, requests = (results / "report.html").as_uri(), [], []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=BROWSER).new_page()
        page.on("console", lambda message: errors.append(message.text))
        page.on("pageerror", lambda error: errors.append(error))
        page.on("request", lambda request: requests.append(request.url))
        page.goto(address)
        rows = page.locator("#candidates tbody tr")

        for descending in (False, True):
            page.get_by_role("button", name="ΔEst").click()
            gaps = [float(text) for text in rows.locator("td:nth-child(6)").all_inner_texts()]
            assert len(set(gaps)) > 5 and gaps == sorted(gaps, reverse=descending)

        page.fill("#search", "<b>")
        expect(rows.locator("td:nth-child(3)")).to_have_text(["<b>x</b>"])
        page.fill("#search", "czbn")
        expect(rows).to_have_count(4)

        rows.first.click()
        expect(page.locator("#orbitals img")).to_have_count(4)
        page.locator("#modes tbody tr").nth(4).click()
        expect(page.locator(".playing")).to_have_count(1)
        assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
        page.get_by_role("button", name="Close").click()
        expect(page.locator("#problems")).to_contain_text("contains the metal Ir")
    assert not errors
    assert [url for url in requests if not url.startswith("data:")] == [address]
