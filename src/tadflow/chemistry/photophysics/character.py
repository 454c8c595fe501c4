"""What kind of state each is, and which fragments carry it."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tadflow.chemistry.fragments import fragment_names, fragments
from tadflow.chemistry.photophysics.hamiltonian import Hamiltonian, States
from tadflow.chemistry.photophysics.record import (
    CHARGE_TRANSFER,
    LOCAL,
    N_PI_STAR,
    SHORT_RANGE,
    SIGMA,
)

MOST = 0.5  # of an electron: a state is named after what most of it does
LEAST_LONE_PAIR = 0.25  # of a σ hole, on heteroatoms; an azine's has about 0.6
RING_ANGSTROM = 2.4  # short-range charge moves no further than across a ring
SECOND_NAME = 0.3  # a second fragment is named if it has this much of the first one's share


@dataclass(frozen=True)
class Character:
    kind: str
    fragment: str  # such as "carbazole", or "acridan to benzene + triazine"
    charge_transfer: float  # electrons, between fragments


def shares(hamiltonian: Hamiltonian, states: States) -> tuple[NDArray, NDArray]:
    """Each atom's share of the hole and of the electron, (state, atom)."""
    holes = _on_atoms(states.holes, hamiltonian.holes)
    return holes, _on_atoms(states.electrons, hamiltonian.electrons)


class Characters:
    """Describes the states of one molecule."""

    def __init__(self, hamiltonian: Hamiltonian) -> None:
        self._hamiltonian = hamiltonian
        self._fragment, self._names = fragments(hamiltonian.mol), fragment_names(hamiltonian.mol)

    def of(self, states: States) -> list[Character]:
        holes, electrons = shares(self._hamiltonian, states)
        sigma = holes.copy()
        sigma[:, self._hamiltonian.heavy] -= _on_atoms(states.holes, self._hamiltonian.pi_holes)
        return list(map(self._character, holes, electrons, sigma, strict=True))

    def _character(self, hole: NDArray, electron: NDArray, sigma_hole: NDArray) -> Character:
        moved = electron - hole
        gains = np.bincount(self._fragment, moved)
        transfer = float(gains.clip(0).sum())
        lone_pairs = sigma_hole * ~np.isin(self._hamiltonian.numbers, (1, 5, 6))
        if sigma_hole.sum() > MOST:
            if lone_pairs.sum() > LEAST_LONE_PAIR:
                return Character(N_PI_STAR, self._name(lone_pairs), transfer)
            kind = SIGMA
        elif transfer > MOST:
            gaining = gains[self._fragment] > 0
            donor, acceptor = self._name(hole * ~gaining), self._name(electron * gaining)
            return Character(CHARGE_TRANSFER, f"{donor} to {acceptor}", transfer)
        elif moved.clip(0).sum() < MOST:
            kind = LOCAL
        elif np.linalg.norm(moved @ self._hamiltonian.positions_angstrom) < RING_ANGSTROM:
            kind = SHORT_RANGE
        else:  # far, within one fused frame
            kind = CHARGE_TRANSFER
        return Character(kind, self._name(hole + electron), transfer)

    def _name(self, share: NDArray) -> str:
        totals: Counter[str] = Counter()
        for atom, name in self._names.items():
            totals[name] += share[atom]
        leaders = totals.most_common(2)
        return " + ".join(name for name, total in leaders if total >= SECOND_NAME * leaders[0][1])


def _on_atoms(densities: NDArray, charges: NDArray) -> NDArray:
    return np.tensordot(densities, charges, axes=((1, 2), (1, 2)))
