"""Whether the training set covers a molecule and its environment. No label is consulted."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pandas as pd
from rdkit import Chem, rdBase

from tadflow.features.graphs import Flags, Integers
from tadflow.features.samples import Samples
from tadflow.learning.dataset import Dataset
from tadflow.learning.similarity import Neighbours, within
from tadflow.learning.stored import stored

UNUSUAL_SHARE = 0.03
SIZE_TAIL, SIZE_MARGIN = 0.002, 1.1
# A functional group is known from this share of the papers on: one paper's oddity teaches little.
PAPER_SHARE = 0.003
CONDITION_SHARE = 0.02  # of the samples
SAME_SIMILARITY = 0.999
FIRST_BLOCK_ONLY = "-SNon -AuxNone"  # InChI then skips stereochemistry and auxiliary output
CONDITIONS = {"aerated": "in air", "cold": "in the cold"}
PHASES = {"film": "in a doped film", "solution": "in solution", "neat": "of a neat solid"}


@stored("domain")
@dataclass(frozen=True)
class Domain:
    neighbours: Neighbours
    least_similarity: float
    heavy_atom_range: list[float]
    functional_groups: Integers
    phases: list[str]
    conditions: list[str]
    molecules: list[str]  # first InChIKey blocks

    blocks: ClassVar = ("structure_descriptors", "fingerprints", "functional_groups")

    @classmethod
    def fit(cls, data: Dataset) -> Domain:
        """A molecule must be as near the training set as 97% of its own are to other papers'."""
        _, firsts = np.unique(data.samples.index, return_index=True)
        distinct, papers = data.distinct(), data.papers[firsts]
        counts, sizes = distinct["fingerprints"], distinct["structure_descriptors"]["heavy_atoms"]
        neighbours = Neighbours.of(counts["counts"])
        elsewhere = neighbours.similarity(counts["counts"]) * (papers[:, None] != papers)
        kinds = distinct["functional_groups"].tocoo()
        papers_by_kind = pd.Series(papers[kinds.row]).groupby(kinds.col).nunique()
        smallest, largest = sizes.quantile([SIZE_TAIL, 1 - SIZE_TAIL])
        conditions = data.samples.environments["condition"].value_counts(normalize=True)
        return cls(
            neighbours,
            float(np.quantile(elsewhere.max(axis=1), UNUSUAL_SHARE)),
            [smallest / SIZE_MARGIN, largest * SIZE_MARGIN],
            papers_by_kind.index[papers_by_kind >= PAPER_SHARE * len(set(papers))].to_numpy(),
            sorted(set(data.samples.environments["phase"])),
            sorted(conditions.index[conditions >= CONDITION_SHARE]),
            sorted(set(data.origins["molecule"])),
        )

    def predict(self, samples: Samples) -> pd.DataFrame:
        """`novelty` is 1 less the similarity of the nearest training molecule."""
        distinct, places = samples.distinct()
        counts, sizes = distinct["fingerprints"], distinct["structure_descriptors"]["heavy_atoms"]
        nearest = self.neighbours.nearest(counts["counts"])
        groups = distinct["functional_groups"]
        known = within(groups, self.functional_groups).sum(axis=1)
        structural = {
            "it has a functional group that the model has hardly seen": known < groups.sum(axis=1),
            "it is smaller than the training molecules": sizes < self.heavy_atom_range[0],
            "it is larger than the training molecules": sizes > self.heavy_atom_range[1],
            "it resembles no training molecule": nearest < self.least_similarity,
        }
        reasons = np.select(list(structural.values()), list(structural), "")[places]
        unseen = self._unseen_environments(samples.environments)
        return pd.DataFrame(
            {
                "in_domain": (reasons == "") & (unseen == ""),
                "in_training": self._holds(distinct, nearest > SAME_SIMILARITY)[places],
                "novelty": (1 - nearest).clip(0, 1)[places],
                "emitter_class": samples["emitter_class"],
                "model_note": unseen,
                "_outside_because": np.where(reasons == "", unseen, reasons),
            }
        )

    def _unseen_environments(self, environments: pd.DataFrame) -> np.ndarray:
        unseen = {
            f"the model never saw a measurement {words}": environments["phase"] == phase
            for phase, words in PHASES.items()
            if phase not in self.phases
        } | {
            f"the model has hardly seen measurements {words}": environments["condition"] == name
            for name, words in CONDITIONS.items()
            if name not in self.conditions
        }
        everywhere = np.ones(len(environments), dtype=bool)
        return np.select([*unseen.values(), everywhere], [*unseen, ""], "")

    def _holds(self, samples: Samples, alike: Flags) -> Flags:
        """An InChIKey is slow, so only molecules with a training molecule's fingerprint get one."""
        mols, known, held = samples.molecules.mols, set(self.molecules), alike.copy()
        with rdBase.BlockLogs():
            keys = [Chem.MolToInchiKey(mols[at], FIRST_BLOCK_ONLY) for at in samples.index[alike]]
        held[alike] = [key[:14] in known for key in keys]
        return held
