"""Named settings of ESIN."""

from dataclasses import dataclass

from tadflow.config import Variant


@dataclass(frozen=True)
class Design:
    variant: Variant
    atom_width: int
    fingerprint_width: int
    orbital_width: int
    readout_width: int
    knows_medium: bool
    dropout: float
    l2: float
    learning_rate: float
    batch_size: int
    epochs: int


def paper(variant: Variant) -> Design:
    """The published optimiser, rate and batch, with widths that give the published sizes."""
    transformer = variant == "transformer"
    return Design(
        variant,
        atom_width=32,
        fingerprint_width=128,
        orbital_width=640 if transformer else 192,
        readout_width=384 if transformer else 64,
        knows_medium=False,
        dropout=0.0,
        l2=1e-4,
        learning_rate=0.01,
        batch_size=32,
        epochs=20,
    )


def small(variant: Variant) -> Design:
    """The member of the default blend: sized and regularised for a few hundred emitters."""
    return Design(
        variant,
        atom_width=12,
        fingerprint_width=24,
        orbital_width=32,
        readout_width=32,
        knows_medium=True,
        dropout=0.2,
        l2=1e-4,
        learning_rate=0.003,
        batch_size=32,
        epochs=15,
    )
