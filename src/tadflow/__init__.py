"""Which TADF emitters are worth synthesising: `predict` and `screen` return DataFrames."""

from tadflow.api import predict, screen

__all__ = ["predict", "screen"]
