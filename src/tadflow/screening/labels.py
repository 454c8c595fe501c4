"""Labels of ΔEst, f and the angle: Bu and Peng's files, or a table of one's own."""

import logging
import math
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from tadflow.errors import TadflowError
from tadflow.inputs import columns
from tadflow.inputs.numbers import name_lines, parse_column, raise_for_lines
from tadflow.inputs.structures import Rejected, check
from tadflow.inputs.tables import read_table
from tadflow.inputs.text import read_text
from tadflow.screening import TARGETS

URL = "https://paddle-org.bj.bcebos.com/paddlescience/datasets/TADF"
PUBLISHED_ROWS = 5136
SMILES_FILE = "smis.txt"
FILES = dict(zip(TARGETS, ("Est.dat", "f.dat", "angle.dat"), strict=True))
# Wide enough for any real value, narrow enough to catch meV or a column in the wrong place.
RANGES = dict(zip(TARGETS, ((-1, 5), (0, 10), (0, 180)), strict=True))
PUBLISHED_MAXIMA = dict(zip(TARGETS, ((1, 3), (1, 3), (80, 90)), strict=True))
HEADERS = {
    "delta_est_ev": ("delta est ev", "(delta|δ|d)? ?e ?st( in)?( ev)?"),
    "oscillator_strength": ("oscillator strength", "f|fosc|f osc|osc strength"),
    "da_angle_deg": ("da angle deg", "(d ?a )?(dihedral|angle|dihedral angle)( deg| degrees)?"),
}

logger = logging.getLogger(__name__)


def read_labels(source: Path) -> pd.DataFrame:
    """Canonical `smiles` and the three targets, NaN where unknown, from a folder or a table."""
    smiles, cells = _folder(source) if source.is_dir() else _table(source)
    labels = pd.DataFrame({"smiles": smiles.map(_canonical)})
    for target in TARGETS:
        labels[target] = _values(*cells[target], *RANGES[target]) if target in cells else math.nan
    # A dihedral of 120° is a twist of 60°.
    angle = labels["da_angle_deg"]
    labels["da_angle_deg"] = angle.mask(angle > 90, 180 - angle)

    labelled = labels[list(TARGETS)].notna().any(axis=1)
    usable = labels["smiles"] != ""
    for skipped, why in ((~labelled, "a label"), (labelled & ~usable, "a usable SMILES")):
        if skipped.any():
            lines = name_lines(labels.index[skipped])
            logger.warning("%s: skipping %s, without %s", source, lines, why)
    if not (labelled & usable).any():
        raise TadflowError(f"{source}: no row has both a usable SMILES and a label")
    return labels[labelled & usable].reset_index(drop=True)


def fetch(folder: Path, url: str = URL) -> Path:
    """Download Bu and Peng's files unless `folder` has them. They have no published checksum."""
    import pooch  # slow to import, and seldom needed

    addresses = {SMILES_FILE: f"{url}/{SMILES_FILE}"}
    addresses |= {name: f"{url}/{Path(name).stem}/{name}" for name in FILES.values()}
    if all((folder / name).is_file() for name in addresses):
        _check_published(folder, str(folder))
        return folder
    try:
        folder.mkdir(parents=True, exist_ok=True)
        # Staged, so that a wrong download is not taken for the data next time.
        with TemporaryDirectory(dir=folder) as staging:
            paths = [pooch.retrieve(at, None, name, staging) for name, at in addresses.items()]
            _check_published(Path(staging), url)
            for path in map(Path, paths):
                path.replace(folder / path.name)
    except (OSError, ValueError) as error:
        raise TadflowError(
            f"cannot fetch {url} ({type(error).__name__}): download {', '.join(addresses)} "
            f"elsewhere, and put them in {folder}"
        ) from error
    return folder


def _check_published(folder: Path, origin: str) -> None:
    smiles, cells = _folder(folder)
    if len(smiles) != PUBLISHED_ROWS:
        raise TadflowError(f"{origin} has {len(smiles):,} molecules, not {PUBLISHED_ROWS:,}")
    for target, (low, high) in PUBLISHED_MAXIMA.items():
        values = _values(*cells[target], 0, high)
        if values.isna().any() or values.max() < low:
            raise TadflowError(f"{origin}: {FILES[target]} does not hold the published values")


def _folder(folder: Path) -> tuple[pd.Series, dict[str, tuple[Path, pd.Series]]]:
    paths = {target: folder / name for target, name in FILES.items() if (folder / name).is_file()}
    if not paths or not (folder / SMILES_FILE).is_file():
        raise TadflowError(f"{folder} needs {SMILES_FILE} and any of {', '.join(FILES.values())}")
    smiles = _lines(folder / SMILES_FILE, "smiles")
    cells = {target: (path, _lines(path, target)) for target, path in paths.items()}
    for path, lines in cells.values():
        if len(lines) != len(smiles):
            raise TadflowError(
                f"{path} has {len(lines):,} lines and {SMILES_FILE} has {len(smiles):,}: "
                "give one value for each molecule, with `nan` for an unknown one"
            )
    return smiles, cells


def _lines(path: Path, name: str) -> pd.Series:
    """Blank lines inside the file keep their place, or every later label would shift."""
    lines = read_text(path).rstrip().splitlines()
    return pd.Series(lines, index=range(1, len(lines) + 1), name=name, dtype="str")


def _table(path: Path) -> tuple[pd.Series, dict[str, tuple[Path, pd.Series]]]:
    table = read_table(path, extra_cells=False)
    found = {target: columns.find(table.columns, HEADERS[target]) for target in TARGETS}
    if not any(found.values()):
        raise TadflowError(f"{path} has no column of labels; head one {' or '.join(TARGETS)}")
    cells = {target: (path, table[header]) for target, header in found.items() if header}
    return table[columns.find(table.columns, columns.SMILES)], cells


def _values(path: Path, cells: pd.Series, low: float, high: float) -> pd.Series:
    values = parse_column(path, cells, below_1000=True)
    outside = cells[(values < low) | (values > high)].items()
    problem = f"is outside {low} to {high}; check its unit"
    raise_for_lines(path, [(line, f"{cells.name} {text!r} {problem}") for line, text in outside])
    return values


def _canonical(text: str) -> str:
    try:
        return check(text).smiles
    except Rejected:
        return ""
