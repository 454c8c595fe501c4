"""What surrounds the emitter: a doped film, a solution, or only more of itself."""

import logging
import re

import pandas as pd

from tadflow.inputs import columns
from tadflow.inputs.numbers import NOT_MEASURED
from tadflow.inputs.structures import Rejected

DEFAULT_MEDIUM = "film"

_SOLVENTS = (
    "toluene|tol|phme|benzene|xylene|chlorobenzene|(cyclo|methylcyclo)?hexanes?|heptane|mch|dcm"
    "|dichloromethane|ch2cl2|chloroform|chcl3|(2 ?)?(me)?thf|(methyl)?tetrahydrofuran|dioxane"
    "|ether|et2o|ethyl acetate|etoac|acetone|acetonitrile|mecn|acn|ch3cn|dmf|dimethylformamide"
    "|dmso|dimethyl ?sulfoxide|methanol|meoh|ethanol|etoh|(iso)?propanol|water|h2o"
)
_HOSTS = (
    "m?cbp|mcp|mcpcn|mcbpcn|dpepo|ppf|ppt|tcta|tpbi|tapc|czsi|tspo1|mcppy2po|phczbcz|(26)?dczppy"
    "|dmic ?trz|sf3 ?trz|bcpo|ugh[23]|bepp2|pvk|pmma|ps|polystyrene|zeonex|zeonor"
)
# In order, for "neat film" is neat and "solution-processed film" is a film.
_WORDS = (
    ("neat", "neat|(non|un) ?doped|pristine|pure (film|solid)|powder|crystal(s|line)?"),
    ("film", f"(thin ?)?films?|doped|host|matrix|blend|{_HOSTS}"),
    ("solution", f"solutions?|soln?|solvent|liquid|{_SOLVENTS}"),
    ("neat", "pure|solid( state)?$"),
)
_RELATED_HEADERS = ("(.* )?(medium|media|solvent|host|matrix|phase|state|environment)( .*)?",)

logger = logging.getLogger(__name__)


def medium_cells(table: pd.DataFrame) -> pd.Series:
    """The `medium` column, or empty cells if there is none."""
    if column := columns.find(table.columns, columns.MEDIUM):
        return table[column]
    if related := columns.find(table.columns, _RELATED_HEADERS):
        logger.warning(
            "every row is taken as a doped film; to use the column %r, head it `medium`", related
        )
    return pd.Series("", index=table.index)


def parse_medium(text: str) -> str:
    """film, solution or neat, from its name, a synonym, or a solvent or host. Raises `Rejected`."""
    if text.strip().casefold() in NOT_MEASURED:
        return DEFAULT_MEDIUM
    spelled = columns.words(text)
    for medium, pattern in _WORDS:
        if re.search(rf"\b({pattern})\b", spelled):
            return medium
    raise Rejected(f"unknown medium {text[:40]!r}: write film (doped), solution or neat")
