"""The user's brief, a range for any target, and the one order of candidates that follows."""

from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from math import inf, isinf, isnan
from typing import TYPE_CHECKING, Any

from tadflow.errors import TadflowError
from tadflow.targets import TARGETS, Target, of_kind

if TYPE_CHECKING:
    import pandas as pd

    from tadflow.learning.model import Model

Brief = dict[str, tuple[float, float]]  # by target, in its unit; an open end is infinite
Want = str | Sequence[str] | Mapping[str, Any] | None

DEFAULT: Brief = {"delta_est_ev": (-inf, 0.2), "plqy_percent": (80, inf)}
_EXAMPLE = "as in emission_nm=450:470 fwhm_nm=:30 plqy_percent=80:"


def parse(want: Want = None) -> Brief:
    """The default brief, with these ranges added or put in place of its own.

    `want` is texts such as "fwhm_nm=:30", or a mapping to ":30" or to (None, 30). A range with
    neither end, "plqy_percent=:", lifts the default. A brief that is parsed again stays the same.
    """
    if isinstance(want, Mapping):
        pairs = list(want.items())
    else:
        texts = [want] if isinstance(want, str) else want or []
        words = [word for text in texts for word in str(text).split()]
        pairs = [word.partition("=")[::2] for word in words]
    ranges: Brief = {}
    for name, limits in pairs:
        target = _target(str(name))
        if target.name in ranges:
            raise TadflowError(f"the brief names {target.name} twice: give one range, LOW:HIGH")
        ranges[target.name] = _range(target, limits)
    if not demands(DEFAULT | ranges):
        raise TadflowError(f"the brief asks for nothing: give a range, {_EXAMPLE}")
    return DEFAULT | ranges


def demands(brief: Brief) -> Brief:
    """The ranges that have an end."""
    return {name: ends for name, ends in brief.items() if ends != (-inf, inf)}


def as_texts(brief: Brief) -> list[str]:
    """As `--want` takes it."""
    return [
        f"{name}=" + ":".join("" if isinf(end) else f"{end:g}" for end in ends)
        for name, ends in brief.items()
    ]


def in_words(brief: Brief) -> str:
    """Such as "ΔEst ≤ 0.2 eV, Emission 450 to 470 nm"."""
    parts = []
    for name, (low, high) in demands(brief).items():
        span = f"{low:g} to {high:g}"
        if isinf(low) or isinf(high):
            span = f"≤ {high:g}" if isinf(low) else f"≥ {low:g}"
        parts.append(f"{TARGETS[name].label} {span} {TARGETS[name].unit}".strip())
    return ", ".join(parts)


def rank(predicted: pd.DataFrame, want: Brief, model: Model) -> pd.DataFrame:
    """`rank` (1 is best) and `p_meets_brief` of each row of predictions with their verdicts."""
    import pandas as pd  # the command line checks a brief before anything heavy is imported

    chance = pd.Series(model.probability(predicted, demands(want)), predicted.index, dtype=float)
    return pd.DataFrame({"rank": order(predicted, chance, want), "p_meets_brief": chance})


def order(predicted: pd.DataFrame, chance: pd.Series, want: Brief) -> pd.Series:
    """Ranks by the chance of meeting the brief, with the `unlikely` after all others.

    Equal chances, as when no candidate comes near, go by how far the values miss their ranges.
    """
    miss = 0 * chance.fillna(0)
    for name, (low, high) in demands(want).items():
        if name in predicted:
            values = predicted[name].astype(float)
            miss += ((values - values.clip(low, high)).abs() / values.std()).fillna(0)
    keys = predicted[[]].assign(last=predicted["verdict"] == "unlikely", risk=-chance, miss=miss)
    best_first = keys.sort_values(["last", "risk", "miss"], kind="stable")
    return best_first.assign(rank=range(1, len(keys) + 1))["rank"].reindex(keys.index)


def _target(name: str) -> Target:
    """By its column, or by that without the unit."""
    targets = of_kind("measured", "calculated")
    for target in targets:
        if name.lower() in (target.name, target.stem or target.name):
            return target
    names = [target.name for target in targets]
    close = get_close_matches(name, names, n=1)
    advice = f"did you mean {close[0]}?" if close else f"choose among {', '.join(names)};"
    raise TadflowError(f"the brief names no target in {name!r}: {advice} Write it {_EXAMPLE}")


def _range(target: Target, limits: Any) -> tuple[float, float]:
    ends = limits.split(":") if isinstance(limits, str) else limits
    try:
        low, high = (
            open_end if end in (None, "") else float(end)
            for end, open_end in zip(ends, (-inf, inf), strict=True)
        )
    except TypeError, ValueError:
        # Unquoted, YAML reads 20:30 as the number 1230.
        raise TadflowError(
            f"the brief's {target.name} is {limits!r}, not a range LOW:HIGH {_EXAMPLE} "
            "(in a YAML file, put the range in quotes)"
        ) from None
    if isnan(low) or isnan(high) or low >= high:
        raise TadflowError(f"the brief's {target.name} is empty: {low:g} is not below {high:g}")
    if target.unit == "%" and 0 < low < 1:
        raise TadflowError(f"the brief's {target.name} is in percent: write {100 * low:g}:")
    least, most = target.limits
    is_in_mev = target.unit == "eV" and most < high < inf
    if low >= most or high <= least or is_in_mev:
        raise TadflowError(
            f"the brief's {target.name} lies outside {least:g} to {most:g} {target.unit}: "
            "check the unit"
        )
    return low, high
