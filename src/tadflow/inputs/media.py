"""What surrounds the emitter: a doped film, a solution, or only more of itself."""

import re

from tadflow.inputs.columns import words
from tadflow.inputs.numbers import NOT_MEASURED
from tadflow.inputs.structures import Rejected

MEDIA = ("film", "solution", "neat")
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


def parse_medium(text: str) -> str:
    """One of `MEDIA`, from its name, a synonym, or a solvent or host. Raises `Rejected`."""
    if text.strip().casefold() in NOT_MEASURED:
        return DEFAULT_MEDIUM
    spelled = words(text)
    for medium, pattern in _WORDS:
        if re.search(rf"\b({pattern})\b", spelled):
            return medium
    raise Rejected(f"unknown medium {text[:40]!r}: write film (doped), solution or neat")
