"""The best candidates of a run, as inputs for other programs."""

import re
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import jinja2
import pandas as pd
from jinja2.sandbox import SandboxedEnvironment
from rdkit import Chem

from tadflow.errors import TadflowError
from tadflow.features.emitter_class import INVERTED_GAP, MULTI_RESONANCE
from tadflow.inputs.structures import check
from tadflow.inputs.tables import read_table
from tadflow.paths import write_text

SUFFIXES = {"orca": ".inp", "gaussian": ".gjf", "xyz": ".xyz", "molden": ".molden"}
# The table of each kind of run. Its conformers are in the geometries.sdf beside it.
TABLES = {"predict": "results/plqy_predictions.csv", "funnel": "results/funnel/ranked.csv"}
TEMPLATES = Path(__file__).with_name("templates")
LONGEST_ID = 40

Writer = Callable[
    [str, str, Chem.Mol], str
]  # from a name, a class and a conformer to a file's text


def export_best(
    table: Path, top: int, format: str, folder: Path, template: Path | None = None
) -> pd.DataFrame:
    """Write a file for each of the `top` best rows that have a conformer, and list them.

    Nothing is written if a file of the same name holds something else.
    """
    if format not in SUFFIXES:
        raise TadflowError(f"cannot export {format!r}: choose among {', '.join(SUFFIXES)}")
    if top < 1:
        raise TadflowError(f"cannot export the best {top}: ask for 1 or more")
    write = _writer(format, template)
    best = _with_conformers(table).nsmallest(top, "rank")
    names = [file_name(row.rank, row.id) for row in best.itertuples()]
    texts = {
        folder / f"{name}{SUFFIXES[format]}": write(name, row.emitter_class, row.conformer)
        for name, row in zip(names, best.itertuples(), strict=True)
    }
    for path, text in texts.items():
        if path.exists() and path.read_bytes() != text.encode():
            raise TadflowError(f"{path} exists, and differs: remove it, or name another folder")
    for path, text in texts.items():
        write_text(path, text)
    listed = best[["rank", "id", "smiles", "emitter_class"]].reset_index(drop=True)
    return listed.assign(file=list(map(str, texts)))


def results_table(workdir: Path, source: str | None = None) -> Path:
    """That of `predict` or of `funnel`. With both in the folder, the user must say which."""
    if source not in (None, *TABLES):
        raise TadflowError(f"cannot export from {source!r}: choose {' or '.join(TABLES)}")
    wanted = [workdir / path for name, path in TABLES.items() if source in (None, name)]
    match [path for path in wanted if path.exists()]:
        case [table]:
            return table
        case []:
            raise TadflowError(
                f"there is no {' or '.join(map(str, wanted))}: run `tadflow predict` or "
                "`tadflow funnel` first, and give the same --workdir"
            )
    raise TadflowError(f"{workdir} has results of both: add --from predict or --from funnel")


def file_name(rank: int, identifier: str) -> str:
    """Of characters that mean nothing to a shell, a file system, ORCA or Gaussian."""
    plain = re.sub(r"[^A-Za-z0-9]+", "_", identifier)[:LONGEST_ID]
    return f"{rank:03d}_{plain.strip('_')}".rstrip("_")


def _with_conformers(table: Path) -> pd.DataFrame:
    geometries = table.with_name("geometries.sdf")
    rows = read_table(table)
    if "rank" not in rows or not geometries.exists():
        raise TadflowError(f"{table} has no ranks, or no geometries.sdf beside it: run it again")
    rows = rows[(rows["status"] == "ok") & (rows["rank"] != "")].astype({"rank": int})
    if rows.empty:
        raise TadflowError(f"{table} has no row that was computed: see its messages")
    records = defaultdict(list)
    for mol in Chem.ForwardSDMolSupplier(str(geometries), removeHs=False):
        records[_key(mol.GetProp("_Name"), mol.GetProp("smiles"))].append(mol)
    try:
        # Rows that share a key have their records in the same order.
        keys = map(_key, rows["id"], rows["smiles"], strict=True)
        return rows.assign(conformer=[records[key].pop(0) for key in keys])
    except IndexError:
        raise TadflowError(
            f"{geometries} is not of the same run as {table}: run it again"
        ) from None


def _key(identifier: str, smiles: str) -> tuple[str, str]:
    return "".join(identifier.split()), check(smiles).smiles


def _writer(format: str, template: Path | None) -> Writer:
    if format == "molden":
        from tadflow.design.molden import molden_text  # PySCF is slow to import

        if template:
            raise TadflowError("a Molden file has no template: leave out --template")
        return lambda name, emitter_class, mol: molden_text(mol)

    path = template or TEMPLATES / f"{format}{SUFFIXES[format]}"
    environment = SandboxedEnvironment(
        undefined=jinja2.StrictUndefined, trim_blocks=True, keep_trailing_newline=True
    )

    def write(name: str, emitter_class: str, mol: Chem.Mol) -> str:
        atoms = zip(mol.GetAtoms(), mol.GetConformer().GetPositions(), strict=True)
        lines = [f"{atom.GetSymbol():2} {x:12.5f} {y:12.5f} {z:12.5f}" for atom, (x, y, z) in atoms]
        coordinates = "\n".join(lines)
        try:
            text = environment.from_string(path.read_text("utf-8-sig")).render(
                name=name,
                smiles=mol.GetProp("smiles"),
                emitter_class=emitter_class,
                # TD-DFT has no double excitations, and puts these classes' gaps 0.3 eV too high.
                needs_doubles=emitter_class in (MULTI_RESONANCE, INVERTED_GAP),
                atom_count=len(lines),
                coordinates=coordinates,
            )
        except (jinja2.TemplateError, UnicodeError) as error:
            raise TadflowError(f"the template {path}: {error}") from error
        if coordinates not in text:
            raise TadflowError(f"the template {path} has no {{{{ coordinates }}}} for the atoms")
        return text

    return write
