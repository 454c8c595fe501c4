"""The opt-in label stage: Bu and Peng's B3LYP/6-31G(d) optimisation and TD-DFT, in PySCF."""

from numpy.typing import NDArray
from pyscf import dft, gto
from rdkit import Chem

from tadflow.chemistry import twist
from tadflow.chemistry.engines.gfnff import ForceField
from tadflow.chemistry.internals import Internals
from tadflow.chemistry.optimiser import Relaxation
from tadflow.chemistry.records import Conformer, ExcitedStates, Labels
from tadflow.chemistry.structure import atomic_numbers
from tadflow.chemistry.units import BOHR_ANGSTROM, HARTREE_EV, HARTREE_KCAL_MOL
from tadflow.errors import CalculationError

CONVERGED_KCAL_MOL = 0.005
STATES = 3


def compute(mol: Chem.Mol, conformer: Conformer, cheap: ExcitedStates) -> Labels:
    start = conformer.positions_angstrom
    atoms = list(zip(atomic_numbers(mol).tolist(), start, strict=True))
    # Six Cartesian d functions, as in Gaussian's 6-31G(d).
    system = gto.M(atom=atoms, basis="6-31g*", cart=True)
    scanner = dft.RKS(system, xc="b3lyp").density_fit().nuc_grad_method().as_scanner()

    def surface(positions_angstrom: NDArray) -> tuple[float, NDArray]:
        energy, gradient = scanner(system.set_geom_(positions_angstrom, inplace=False))
        if not scanner.converged:
            raise CalculationError("the B3LYP SCF did not converge")
        return energy * HARTREE_KCAL_MOL, gradient * HARTREE_KCAL_MOL / BOHR_ANGSTROM

    relaxation = Relaxation(
        surface, Internals(mol, start), start, ForceField(mol, start).hessian(start)
    )
    positions = relaxation.finish(CONVERGED_KCAL_MOL, mol, "B3LYP").positions_angstrom
    scanner.base(system.set_geom_(positions, inplace=False))
    singlets, triplets = (
        scanner.base.TDDFT().run(nstates=STATES, singlet=singlet, conv_tol=1e-3)
        for singlet in (True, False)
    )
    if not (singlets.converged[0] and triplets.converged[0]):
        raise CalculationError("TD-DFT did not converge")
    s1_ev, t1_ev = singlets.e[0] * HARTREE_EV, triplets.e[0] * HARTREE_EV
    angle = twist.twist_deg(mol, positions, cheap.da_bond) if cheap.da_bond else None
    return Labels(s1_ev, t1_ev, s1_ev - t1_ev, singlets.oscillator_strength()[0], angle)
