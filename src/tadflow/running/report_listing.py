"""The rows that the report lists, with the colours and state energies that their numbers imply."""

from datetime import date

import numpy as np
import pandas as pd

from tadflow.chemistry import colour
from tadflow.design.brief import Brief, demands
from tadflow.design.levels import singlet_onset_ev, triplet_onset_ev
from tadflow.design.precedents import medium_in_words
from tadflow.features.samples import ENVIRONMENT_COLUMNS
from tadflow.report.contents import Contents
from tadflow.targets import TARGETS

MOST_ROWS = 5000  # of candidates, and of problems; with more, filtering is no longer instant
INTERVAL_POINTS = 5
BAND_WIDTHS = np.linspace(-1.2, 3.6, 61)  # outside these the band is under 0.1% of its peak


def listing(
    table: pd.DataFrame, checked: pd.DataFrame, own_count: int, brief: Brief, input_name: str
) -> Contents:
    """`table` is the written table as text, whose last `own_count` columns are the user's.

    It and `checked` are indexed by input row. The listed rows come best first.
    """
    ranks = numbers(table["rank"]).dropna().sort_values()
    problems = table.index[table["status"] != "ok"]
    listed = ranks.index[:MOST_ROWS].append(problems[:MOST_ROWS]).unique()
    return Contents(
        table=table.loc[listed],
        own_columns=list(table.columns[table.shape[1] - own_count :]),
        facts=_facts(table.loc[listed], checked.loc[listed]),
        counts={**table["status"].value_counts().to_dict(), "ranked": len(ranks)},
        brief=demands(brief),
        input_name=input_name,
        written_on=date.today(),
        band=np.column_stack([BAND_WIDTHS, colour.band(BAND_WIDTHS)]).round(3).tolist(),
        spectral_locus=colour.spectral_locus().round(4).tolist(),
    )


def numbers(cells: pd.Series) -> pd.Series:
    return pd.to_numeric(cells, errors="coerce").astype(float)


def _facts(table: pd.DataFrame, checked: pd.DataFrame) -> pd.DataFrame:
    predicted = table[["emission_nm", "fwhm_nm", "delta_est_ev"]].apply(numbers)
    peak_nm, fwhm_nm, low_nm, high_nm = (
        numbers(table[name]).to_numpy()
        for name in ("emission_nm", "fwhm_nm", *TARGETS["emission_nm"].interval_columns)
    )
    xy = colour.chromaticity(peak_nm, fwhm_nm)
    along = [
        colour.chromaticity(nm, fwhm_nm) for nm in np.linspace(low_nm, high_nm, INTERVAL_POINTS)
    ]
    return checked[["line", "structure"]].assign(
        medium=[medium_in_words(*row) for row in checked[ENVIRONMENT_COLUMNS].to_numpy()],
        colour=colour.screen_colours(xy),
        cie_x=xy[:, 0].round(2),
        cie_y=xy[:, 1].round(2),
        cie_interval=np.stack(along, axis=1).round(3).tolist(),
        s1_ev=singlet_onset_ev(predicted).round(2),
        t1_ev=triplet_onset_ev(predicted).round(2),
    )
