"""Matplotlib figures."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray
from scipy import stats

from tadflow.models.properties import signed_root
from tadflow.models.records import ATTENTION

ORBITAL_LABELS = ("HOMO−1", "HOMO", "LUMO", "LUMO+1")
BLUE, GREY = "#2563a8", "#8a94a0"
NAMED_POINTS = 8
ROOT_TICKS = (0, 0.02, 0.1, 0.25, 0.5, 1, 2)
ABOVE: dict = {"frameon": False, "loc": (0, 1), "ncols": 2}


def trade_off(candidates: pd.DataFrame) -> Figure:
    """ΔEst against f, coloured by PLQY. The first rows are named."""
    figure, (axes,) = _panels(1)
    x, y = candidates["delta_est_ev"], candidates["oscillator_strength"]
    many = len(candidates) > 300
    points = axes.scatter(
        x[::-1], y[::-1], 10 if many else 60, candidates["plqy_percent"][::-1],
        vmin=0, vmax=100, rasterized=many,
    )  # fmt: skip
    front = candidates.sort_values(["delta_est_ev", "oscillator_strength"])
    axes.step(
        front["delta_est_ev"], front["oscillator_strength"].cummax(),
        where="post", color=GREY, linewidth=0.8, zorder=0, label="best trade-off",
    )  # fmt: skip
    room = [0.2, 0.05] * signed_root([x.max(), y.max()])
    named: list[tuple[float, float]] = []
    for name, *point in zip(candidates["id"][:NAMED_POINTS], x, y, strict=False):
        if all((abs(signed_root(point) - signed_root(other)) > room).any() for other in named):
            named.append((point[0], point[1]))
            axes.annotate(
                name[:20], named[-1], (6, 4), textcoords="offset points", size=8, parse_math=False
            )
    # Good emitters crowd near zero on both axes, and square roots spread them out.
    axes.set_xscale("function", functions=(signed_root, _square))
    axes.set_yscale("function", functions=(signed_root, _square))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_ticks(ROOT_TICKS, [f"{tick:g}" for tick in ROOT_TICKS])
    axes.autoscale()
    axes.margins(0.12)
    axes.set(xlabel="ΔEst (eV)", ylabel="oscillator strength")
    axes.legend(**ABOVE)
    figure.colorbar(points, label="PLQY (%)")
    return figure


def funnel(screened: pd.DataFrame, finalists: pd.DataFrame) -> Figure:
    """The finalists by rank, after quantum chemistry, over the library as the screen saw it."""
    figure = trade_off(finalists.assign(id=[f"#{rank + 1}" for rank in range(len(finalists))]))
    library = screened["delta_est_ev"], screened["oscillator_strength"]
    figure.axes[0].scatter(*library, 2, "#d5dae0", zorder=-1, label="library, screened")
    figure.axes[0].legend(**ABOVE)
    return figure


def parity(truth: NDArray, predicted: NDArray, name: str) -> Figure:
    figure, (axes,) = _panels(1)
    axes.scatter(truth, predicted, 6, BLUE, alpha=0.4)
    axes.axline((0, 0), slope=1, color=GREY, linewidth=0.8)
    axes.set(xlabel=f"{name}, label", ylabel="predicted, held out")
    return figure


def reliability(bins: pd.DataFrame) -> Figure:
    figure, (axes,) = _panels(1)
    x = bins["predicted"]
    axes.axline((0, 0), slope=1, color=GREY, linewidth=0.8, linestyle="--", label="perfect")
    axes.vlines(x, bins["low"], bins["high"], BLUE, linewidth=1, label="80% of emitters")
    axes.vlines(x, bins["lower_quartile"], bins["upper_quartile"], BLUE, linewidth=6, label="50%")
    axes.plot(x, bins["median"], "o", color="white", markeredgecolor=BLUE, label="median")
    axes.set(
        xlim=(0, 100),
        ylim=(0, 102),
        xlabel="predicted PLQY (%), paper held out",
        ylabel="measured PLQY (%)",
    )
    axes.legend(frameon=False, loc="upper left")
    return figure


def attention(table: pd.DataFrame) -> Figure:
    """The weights over the training set; and, for a series, their variance against PLQY."""
    figure, (spread, trend) = _panels(2)
    spread.violinplot(table[list(ATTENTION[:4])], showmedians=True, showextrema=False)
    spread.set_xticks(range(1, 5), ORBITAL_LABELS)
    spread.set(ylabel="attention weight", title=f"{len(table)} training emitters")
    x, y = table.loc[
        table["in_series"], ["attention_variance", "measured_plqy_percent"]
    ].T.to_numpy()
    line = stats.linregress(x, y)
    trend.scatter(x, y, color=BLUE)
    trend.plot(np.sort(x), line.intercept + line.slope * np.sort(x), color=GREY)
    title = (
        f"series of {len(x)}: slope {line.slope:.0f}, r = {line.rvalue:.2f}, p = {line.pvalue:.1g}"
    )
    trend.set(xlabel="variance of the four weights", ylabel="measured PLQY (%)", title=title)
    return figure


def _square(roots: NDArray) -> NDArray:
    return roots * np.abs(roots)


def _panels(count: int) -> tuple[Figure, list[Axes]]:
    figure = Figure((5.4 * count, 3.8), layout="constrained")
    panels = list(figure.subplots(1, count, squeeze=False)[0])
    for axes in panels:
        axes.spines[["top", "right"]].set_visible(False)
    return figure, panels
