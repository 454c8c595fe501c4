"""What surrounds an emitter. Any part of it may be unknown."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Environment:
    phase: str = ""  # film, solution or neat; empty if unstated
    host: str = ""  # or solvent: its name in the table of hosts, else the user's SMILES or name
    doping_wt_percent: float = math.nan
    condition: str = ""  # degassed, aerated or cold; empty if unstated

    def __eq__(self, other: object) -> bool:
        """Unstated doping equals itself in a dict, but not in a dataclass's own comparison."""
        return isinstance(other, Environment) and vars(self) == vars(other)


def refined(first: Environment, *others: Environment) -> Environment:
    """The first, with its gaps filled from those of the others that do not contradict it."""
    for other in others:
        if _agree(first.phase, other.phase) and _agree(first.host, other.host):
            doping = first.doping_wt_percent
            first = Environment(
                first.phase or other.phase,
                first.host or other.host,
                other.doping_wt_percent if math.isnan(doping) else doping,
                first.condition or other.condition,
            )
    return first


def _agree(first: str, second: str) -> bool:
    return first == second or not (first and second)
