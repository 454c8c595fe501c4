"""The public PLQY measurements: the TADF emitters in Deep4Chem (Joung et al., CC BY 4.0)."""

import re
from pathlib import Path

import pandas as pd
import pooch
from rdkit import Chem, rdBase

from tadflow.errors import TadflowError
from tadflow.inputs.structures import check
from tadflow.paths import SHIPPED

URL = "https://ndownloader.figshare.com/files/49887156"
SHA256 = "f92a55144c46ca0a0ef063c5ea82996161d65ea5c21643796cdeb897e173994c"
FILE_NAME = "chromophores_rev03.csv"
EMITTERS = SHIPPED / "tadf_inchikeys.txt"  # a model-labelled choice
LARGEST_SOLVENT_ATOMS = 12  # anything larger is a host


def fetch(local_folder: Path | None, downloads: Path, url: str = URL, sha256: str = SHA256) -> Path:
    """The data file, from the local folder if one is given; its checksum holds either way."""
    if local_folder:
        for path in local_folder.rglob("*.csv"):
            if pooch.file_hash(str(path)) == sha256:
                return path
        raise TadflowError(f"{local_folder} has no CSV file with the checksum of {url}")
    try:
        return Path(pooch.retrieve(url, sha256, FILE_NAME, downloads))
    except (OSError, ValueError) as error:
        raise TadflowError(
            f"cannot fetch {url} ({type(error).__name__}): download it elsewhere, "
            "and name its folder as training.deep4chem_folder"
        ) from error


def read_labels(path: Path) -> pd.DataFrame:
    """A row for each measurement: structure, plqy_percent, medium and group."""
    rows = pd.read_csv(path).dropna(subset="Quantum yield")
    wanted = set(EMITTERS.read_text().split())
    with rdBase.BlockLogs():
        structures = {
            smiles: check(smiles).smiles
            for smiles in rows["Chromophore"].unique()
            if (mol := Chem.MolFromSmiles(smiles)) and Chem.MolToInchiKey(mol) in wanted
        }
    rows = rows[rows["Chromophore"].isin(structures)]
    labels = {
        "structure": rows["Chromophore"].map(structures),
        "plqy_percent": (100 * rows["Quantum yield"]).round(6),
        "medium": list(
            map(_medium, rows["Chromophore"], rows["Solvent"].fillna(rows["Chromophore"]))
        ),
        "group": rows["Reference"].map(_papers),
    }
    return pd.DataFrame(labels).reset_index(drop=True)


def _medium(emitter: str, surroundings: str) -> str:
    if Chem.CanonSmiles(surroundings) == Chem.CanonSmiles(emitter):
        return "neat"
    atoms = Chem.MolFromSmiles(surroundings).GetNumHeavyAtoms()
    return "solution" if atoms <= LARGEST_SOLVENT_ATOMS else "film"


def _papers(references: str) -> str:
    """Each DOI's suffix, which is all that the malformed references have in common."""
    return "|".join(
        re.sub(r".*10\.\d{4}/", "", one).strip().lower() for one in references.split(",")
    )
