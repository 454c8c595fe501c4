"""A Gaussian process whose kernel is a sum of given parts, weighted by marginal likelihood."""

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, optimize
from scipy.spatial.distance import cdist


def tanimoto(counts: NDArray, other_counts: NDArray) -> NDArray:
    """Σ min / Σ max between count fingerprints."""
    totals = counts.sum(axis=1)[:, None] + other_counts.sum(axis=1)
    differences = cdist(counts, other_counts, "cityblock")
    return (totals - differences) / (totals + differences)


def matern(x: NDArray, other: NDArray) -> NDArray:
    """Matérn 3/2 on standardised columns, with a range that suits their number."""
    distances = np.sqrt(3) * cdist(x, other) / np.sqrt(2 * x.shape[1])
    return (1 + distances) * np.exp(-distances)


def fit(kernels: list[NDArray], y: NDArray) -> tuple[NDArray, NDArray]:
    """The variance of each kernel, and the dual weights. White noise is added here."""
    stack = np.array([*kernels, np.eye(len(y))])

    def inverse(log_variances: NDArray) -> tuple[NDArray, float]:
        root = linalg.cholesky(np.tensordot(np.exp(log_variances), stack, 1), lower=True)
        lower = np.tril(linalg.lapack.dpotri(root, lower=True)[0])
        return lower + np.tril(lower, -1).T, 2 * np.log(np.diag(root)).sum()

    def evidence(log_variances: NDArray) -> tuple[float, NDArray]:
        precision, log_determinant = inverse(log_variances)
        dual = precision @ y
        slopes = np.tensordot(stack, precision - np.outer(dual, dual)) * np.exp(log_variances)
        return y @ dual + log_determinant, slopes

    scale = np.log(y.var() + 1e-6)
    start = np.full(len(stack), scale - np.log(len(stack)))
    bounds = [(scale - 7, scale + 3)] * len(stack)
    best = optimize.minimize(evidence, start, jac=True, bounds=bounds, tol=1e-4).x
    return np.exp(best[:-1]), inverse(best)[0] @ y
