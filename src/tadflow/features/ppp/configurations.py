"""Single excitations i→a: the low ones in full, and all others to second order."""

from collections.abc import Iterator

import numpy as np

from tadflow.features.graphs import Floats, Integers
from tadflow.features.ppp import Constants
from tadflow.features.ppp.orbitals import Orbitals

# Solved in full: this many configurations, and more where many lie within the window.
USUAL_CONFIGURATIONS, MOST_CONFIGURATIONS, WINDOW_EV = 20, 300, 1.2
# Towards the cut-off a configuration fades out and rises, so no degenerate set is ever split.
FADING_EV, FADED_RISE_EV = 0.3, 2.0
CELLS_AT_ONCE = 200_000  # molecules × chosen × filled orbitals × atoms: stays in the CPU's cache


def spaces(orbitals: Orbitals) -> Iterator[Configurations]:
    """The molecules that have any excitation, in groups whose arrays are of one shape."""
    size = orbitals.occupied.shape[1]
    filled, empty = orbitals.occupied.sum(axis=1), orbitals.empty.sum(axis=1)
    for alike in _groups((size * filled + empty) * (filled > 0) * (empty > 0)):
        lower, upper = orbitals.occupied[alike[0]], orbitals.empty[alike[0]]
        levels_ev, shares = orbitals.energies_ev[alike], orbitals.shares[alike]
        binding_ev = shares[:, lower] @ orbitals.screened_ev[alike] @ shares[:, upper].mT
        estimates_ev = levels_ev[:, None, upper] - levels_ev[:, lower, None] - binding_ev
        binding_ev, estimates_ev = (x.reshape(len(alike), -1) for x in (binding_ev, estimates_ev))
        order, fade = _choose(estimates_ev)
        counts = np.count_nonzero(fade, axis=1)
        for same in _groups(counts):
            count = counts[same[0]]
            step = 1 + CELLS_AT_ONCE // (count * filled[alike[0]] * size)
            for at in (same[start : start + step] for start in range(0, len(same), step)):
                parts = order[at, :count], fade[at], estimates_ev[at], binding_ev[at]
                yield Configurations(orbitals, alike[at], *parts)


class Configurations:
    """Of some `molecules` of a stack, which are the first axis of every array.

    `chosen` indexes those that are solved in full. The other arguments cover all configurations.
    """

    def __init__(
        self,
        orbitals: Orbitals,
        molecules: Integers,
        chosen: Integers,
        fade: Floats,
        estimates_ev: Floats,
        binding_ev: Floats,
    ) -> None:
        self.molecules, self.chosen, self.fade = molecules, chosen, fade
        self.estimates_ev, self.binding_ev = estimates_ev, binding_ev
        self.screened_ev = orbitals.screened_ev[molecules]
        self.repulsion_ev = orbitals.repulsion_ev[molecules]
        coefficients = orbitals.coefficients[molecules]
        self.filled = coefficients[:, orbitals.occupied[molecules[0]]]
        self.virtual = coefficients[:, orbitals.empty[molecules[0]]]
        self.owner = np.arange(len(molecules))[:, None]
        self.origin, self.destination = np.divmod(chosen, self.virtual.shape[1])
        self.leaves = self.filled[self.owner, self.origin]
        self.arrives = self.virtual[self.owner, self.destination]
        self.transition = self.leaves * self.arrives  # configuration, atom

    def hamiltonians(self, constants: Constants) -> tuple[Floats, Floats, Floats]:
        """Over the chosen: the matrices by spin and molecule, (ia|jb), and screened (ij|ab)."""
        owner, chosen, transition = self.owner, self.chosen, self.transition
        molecules, count, size = transition.shape
        exchange_field = constants["exchange"] * transition @ self.repulsion_ev
        singlet_field = 2 * exchange_field + constants["singlet_kernel_ev"] * transition
        triplet_field = constants["triplet_kernel_ev"] * transition
        pairs = self.leaves[:, :, None] * self.filled[:, None]
        attraction_field = pairs.reshape(molecules, -1, size) @ self.screened_ev
        # The coupling of each chosen ia with every jb, but for the last factor, orbital b.
        fields = np.array([singlet_field, triplet_field])[..., None, :] * self.filled[:, None]
        fields -= attraction_field.reshape(pairs.shape) * self.arrives[:, :, None]
        couplings = fields.reshape(2, molecules, -1, size) @ self.virtual.mT
        couplings = couplings.reshape(2, molecules, count, -1)
        matrices = np.take_along_axis(couplings, chosen[None, :, None], axis=3)
        attraction = triplet_field @ transition.mT - matrices[1]

        rows, fade = np.arange(count), self.fade[owner, chosen]
        own_ev, binding_ev = self.estimates_ev[owner, chosen], self.binding_ev[owner, chosen]
        couplings[:, owner, rows, chosen] += binding_ev  # the estimate holds that already
        matrices[..., rows, rows] += binding_ev
        # Löwdin's partitioning folds in the rest.
        shifts_ev = np.array(
            [constants["singlet_shift_ev"], constants["triplet_shift_ev"]], np.float32
        )
        distances_ev = np.maximum(self.estimates_ev[:, None] - own_ev[:, :, None], 0)
        couplings *= np.sqrt(
            (1 - self.fade[:, None] ** 2) / (distances_ev + shifts_ev[:, None, None, None])
        )
        matrices -= couplings @ couplings.mT
        matrices *= fade[:, :, None] * fade[:, None]
        matrices[..., rows, rows] += own_ev + FADED_RISE_EV * (1 - fade) ** 2
        return matrices, exchange_field @ transition.mT, attraction

    def densities(self, vectors: Floats, weights: Floats) -> tuple[Floats, Floats]:
        """Density matrices of hole and electron, for states (columns) with these weights."""
        mixture = (vectors * weights[..., None, :]) @ vectors.mT
        hole = mixture * (self.destination[:, None] == self.destination[:, :, None])
        electron = mixture * (self.origin[:, None] == self.origin[:, :, None])
        return self.leaves.mT @ hole @ self.leaves, self.arrives.mT @ electron @ self.arrives


def _groups(keys: Integers) -> list[Integers]:
    """The places of each key but 0."""
    return [np.flatnonzero(keys == key) for key in set(keys.tolist()) - {0}]


def _choose(estimates_ev: Floats) -> tuple[Integers, Floats]:
    """The configurations from the lowest up, and how fully (0 to 1) each one counts."""
    order, owner = estimates_ev.argsort(), np.arange(len(estimates_ev))[:, None]
    cut_off_ev: Floats | float = np.inf
    if order.shape[1] > USUAL_CONFIGURATIONS:
        lowest_ev, usual_ev = estimates_ev[owner, order[:, [0, USUAL_CONFIGURATIONS]]].T
        cut_off_ev = np.maximum(usual_ev, lowest_ev + WINDOW_EV)[:, None]
    fade = np.minimum(np.maximum(cut_off_ev - estimates_ev, 0) / FADING_EV, 1)
    fade[owner, order[:, MOST_CONFIGURATIONS:]] = 0
    return order, fade
