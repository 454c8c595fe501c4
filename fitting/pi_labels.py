"""The labels to which the π-electron model is fitted. None is of a molecule that a test scores."""

from pathlib import Path

import numpy as np
import pandas as pd
from rdkit import Chem

from tadflow.chemistry.units import HC_EV_NM
from tadflow.data.measurements import molecule_key
from tadflow.features.environment import describe
from tadflow.learning.property_training import RESERVED, drawing_order

MOST_HEAVY_ATOMS = 80  # larger ones cost much, and teach the same
INVERTED_MOLECULES = 100
# How many of a paper's dyes are taken, if they share a motif with TADF emitters.
FAVOURED = {
    Chem.MolFromSmarts("[BX3,bX3]"): 6,
    Chem.MolFromSmarts("[#7X3;R](c)(c)c"): 2,
}
PROTON_TRANSFER = Chem.MolFromSmarts("[OH]c")  # a phenol may emit as its tautomer or its anion
TOLUENE_POLARITY = 0.014  # Lippert's Δf
# Maxima of n→π* bands in alkanes, in nm, as textbooks of UV spectroscopy round them.
N_PI_STAR_NM = {
    "CC(C)=O": 280,
    "C=CC=O": 335,
    "CC(=O)c1ccccc1": 320,
    "O=C1C=CC(=O)C=C1": 455,
    "O=C1c2ccccc2C(=O)c2ccccc21": 400,
    "c1ccncc1": 270,
    "c1cncnc1": 300,
    "c1cnccn1": 325,
    "c1ccnnc1": 340,
    "c1ncncn1": 270,
    "c1ccc2nccnc2c1": 345,
    "c1ccc(N=Nc2ccccc2)cc1": 445,
    "S=C(c1ccccc1)c1ccccc1": 600,
}


def collect(public: pd.DataFrame, data: Path, panel: Path) -> pd.DataFrame:
    """Rows of structure, molecule, source, label, value and the solvent's polarity."""
    b3lyp = public[(public["source"] == "tadf_design") & (public["weight"] > 0)]
    bu_peng = (data / "bu-peng/smis.txt").read_text().split()
    reserved = [molecule_key(bu_peng[row]) for row in drawing_order(len(bu_peng))[-RESERVED:]]
    is_bu_peng, is_reserved = public["source"] == "bu_peng", public["molecule"].isin(reserved)

    firefly = pd.read_csv(data / "firefly/all_data_with_smiles.csv")["TADF_SMILES"]
    references = [data / f"reference-gaps/{name}.csv" for name in ("triangulenes", "quest")]
    listed = pd.concat([firefly, *(pd.read_csv(path)["smiles"] for path in [panel, *references])])
    tested = {molecule_key(text) for text in listed.dropna().unique() if Chem.MolFromSmiles(text)}
    is_tested = public["source"].isin(["firefly", "tadf_design"]) & ~public.index.isin(b3lyp.index)
    tested |= set(public["molecule"][is_tested | (is_bu_peng & ~is_reserved)])

    calculated = pd.concat([b3lyp, public[is_bu_peng & is_reserved]])
    labels = pd.concat(
        [calculated.assign(label=calculated["target"]), _dyes(public, tested), _inverted(data)]
    )
    anchors = pd.DataFrame({"structure": N_PI_STAR_NM.keys(), "value": N_PI_STAR_NM.values()})
    anchors = anchors.assign(
        value=HC_EV_NM / anchors["value"],
        molecule=anchors["structure"].map(molecule_key),
        source="textbook",
        label="n_pi_star_ev",
    )
    labels = pd.concat([labels[~labels["molecule"].isin(tested)], anchors], ignore_index=True)
    sizes = {text: Chem.MolFromSmiles(text).GetNumAtoms() for text in labels["structure"].unique()}
    labels = labels[labels["structure"].map(sizes) <= MOST_HEAVY_ATOMS]
    columns = ["structure", "molecule", "source", "label", "value", "polarity"]
    return labels[columns].fillna({"polarity": 0}).reset_index(drop=True)


def _dyes(public: pd.DataFrame, tested: set[str]) -> pd.DataFrame:
    """A few molecules from each paper that Firefly lacks, each in its least polar solvent."""
    papers = set(public.loc[public["source"] == "firefly", "group"].str.split("|").explode())
    rows = public[public["source"].str.startswith("deep4chem") & (public["phase"] == "solution")]
    rows = rows[rows["target"].isin(["absorption_nm", "emission_nm"])]
    in_firefly = rows["group"].str.split("|").map(lambda found: not papers.isdisjoint(found))
    rows = rows[~rows["molecule"].isin(tested | set(rows["molecule"][in_firefly]))]
    rows = rows.assign(polarity=describe(rows)["host_polarity"] - TOLUENE_POLARITY)
    rows = rows[rows["host"] != "water"].sort_values("polarity", kind="stable")
    rows = rows.drop_duplicates(["molecule", "target"])

    emitters = rows[rows["target"] == "emission_nm"].sample(frac=1, random_state=0)
    mols = emitters["structure"].map(Chem.MolFromSmiles)
    allowance = np.select(
        [
            mols.map(lambda mol: mol.HasSubstructMatch(PROTON_TRANSFER)),
            emitters["source"] == "deep4chem",
            *(mols.map(lambda mol, p=pattern: mol.HasSubstructMatch(p)) for pattern in FAVOURED),
        ],
        [0, np.inf, *FAVOURED.values()],
        np.arange(len(emitters)) % 2,  # of other dyes, one from every second paper or so
    )
    kept = emitters.groupby("group").cumcount() < allowance
    rows = rows[rows["molecule"].isin(emitters["molecule"][kept])]
    return rows.assign(
        label=rows["target"].str.replace("_nm", "_ev"), value=HC_EV_NM / rows["value"]
    )


def _inverted(data: Path) -> pd.DataFrame:
    table = pd.read_csv(data / "reference-gaps/inverted_adc2.csv")
    table = table.iloc[np.random.default_rng(0).permutation(len(table))[:INVERTED_MOLECULES]]
    table = table.rename(
        columns={"smiles": "structure", "s1_ev": "adc2_s1_ev", "delta_est_ev": "adc2_gap_ev"}
    )
    rows = table.melt("structure", ["adc2_s1_ev", "adc2_gap_ev"], "label")
    return rows.assign(molecule=rows["structure"].map(molecule_key), source="inverted_adc2")
