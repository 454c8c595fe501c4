"""GFN1-xTB, in process through xtb-python."""

from warnings import warn

from numpy.typing import NDArray
from rdkit import Chem
from xtb.interface import Calculator, Param, Results, XTBException
from xtb.libxtb import VERBOSITY_MUTED

from tadflow.chemistry.structure import atomic_numbers
from tadflow.chemistry.units import BOHR_ANGSTROM, HARTREE_KCAL_MOL
from tadflow.errors import CalculationError, FallbackWarning

# xtb's loosest setting: with restarted charges it moves energies by less than 0.01 kcal/mol.
ACCURACY = 1000.0
ROOM_TEMPERATURE_K, ANNEALING_TEMPERATURE_K = 300, 3000


class Gfn1:
    """The GFN1 energy surface. Each SCF starts from the one before, in memory only."""

    def __init__(self, mol: Chem.Mol, positions_angstrom: NDArray) -> None:
        positions_bohr = positions_angstrom / BOHR_ANGSTROM
        self._calculator = Calculator(Param.GFN1xTB, atomic_numbers(mol), positions_bohr)
        self._calculator.set_verbosity(VERBOSITY_MUTED)
        self._calculator.set_accuracy(ACCURACY)
        self._restart: Results | None = None

    def __call__(self, positions_angstrom: NDArray) -> tuple[float, NDArray]:
        try:
            self._calculator.update(positions_angstrom / BOHR_ANGSTROM)
            self._restart = self._converged()
        except XTBException as error:
            raise CalculationError(f"GFN1 SCF did not converge, even annealed: {error}") from error
        gradient = self._restart.get_gradient() * HARTREE_KCAL_MOL / BOHR_ANGSTROM
        return self._restart.get_energy() * HARTREE_KCAL_MOL, gradient

    def _converged(self) -> Results:
        try:
            return self._calculator.singlepoint(self._restart)
        except XTBException:
            warn("a GFN1 SCF needed thermal annealing", FallbackWarning, 2)
            # Smearing only provides the start: the answer is still GFN1's at room temperature.
            self._calculator.set_electronic_temperature(ANNEALING_TEMPERATURE_K)
            smeared = self._calculator.singlepoint()
            self._calculator.set_electronic_temperature(ROOM_TEMPERATURE_K)
            return self._calculator.singlepoint(smeared)
