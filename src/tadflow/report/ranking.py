"""The order in which candidates are shown."""

import pandas as pd


def best_first(predictions: pd.DataFrame) -> pd.DataFrame:
    """The good rows by PLQY, those inside the model's domain first."""
    good = predictions[predictions["status"] == "ok"]
    return good.sort_values(["in_domain", "plqy_percent"], ascending=False, kind="stable")
