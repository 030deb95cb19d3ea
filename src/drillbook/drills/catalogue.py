"""The built-in kinds in teaching order, and the phrases that show that a note teaches one.

Every build reads this, so it imports no NumPy. A kind's mathematics is in `kinds/`.
"""

from typing import NamedTuple

from drillbook.problems import DrillbookError, suggestion


class Listing(NamedTuple):
    """A note teaches the kind if it dwells on one of `topics`, and also uses one of the words in `field`."""

    title: str
    levels: tuple[str, ...]
    topics: tuple[str, ...]
    field: tuple[str, ...]


def _listing(title: str, levels: str, topics: str, field: str) -> Listing:
    return Listing(title, tuple(levels.split(" / ")), tuple(topics.split(", ")), tuple(field.split(", ")))


_MATRICES = "matrices, matricer, bmatrix, pmatrix, a matrix, matrix $, linear algebra, eigenv, x^t"
_FITTING = "linear regression, least square, least-square, normal equation"
_COMPONENTS = "principal component, eigenv, singular value"
_STATISTICS = "variance, standard deviation, correlation coeffici, least square"

CATALOGUE = {
    "gram-matrix": _listing(
        "The Gram matrix",
        "X given / from points / two features",
        "gram matri, design matri, x^tx, x^t x, x^{t}x, x^{t} x, x^\\top x, x^{\\top}x, x^{\\top} x",
        f"{_FITTING}, gram matri",
    ),
    "singularity": _listing(
        "Singular or invertible?",
        "2×2 / 3×3 / a Gram matrix",
        "singular matri, is singular, non-singular, nonsingular, invertible, invertibility, determinant",
        _MATRICES,
    ),
    "rank": _listing(
        "The rank",
        "3×2 / 3×4 / a repeated row",
        "rank of, full rank, full-rank, column rank, row rank, rank-defici, rank defici, matrix rank, {rank}, rank(",
        _MATRICES,
    ),
    "projection": _listing(
        "Projection",
        "on a unit vector / on any vector / on a plane",
        "projection, projektion, projected on",
        f"dot product, inner product, column space, subspace, unit vector, enhedsvektor, prikprodukt, {_COMPONENTS}",
    ),
    "cost": _listing(
        "The least squares cost",
        "residuals given / from data / at the optimum",
        "cost function, squared error, squared residual, residual sum of squares, j(\\theta)",
        _FITTING,
    ),
    "normal-equation": _listing(
        "The normal equation", "three points / four points / two features", _FITTING, f"{_MATRICES}, {_FITTING}"
    ),
    "residual-orthogonality": _listing(
        "Residuals are orthogonal", "is it optimal? / one missing / two missing", "residual", _FITTING
    ),
    "no-intercept": _listing(
        "A fit with no intercept",
        "the slope / the residuals / the extra error",
        "intercept, bias term, bias column, column of ones, column of 1, through the origin",
        _FITTING,
    ),
    "gradient-step": _listing(
        "Gradient descent",
        "the gradient / one step / the largest rate",
        "gradient descent, learning rate",
        f"{_FITTING}, cost function, loss function, squared error",
    ),
    "multicollinearity": _listing(
        "Multicollinearity",
        "a multiple / with an offset / equal predictions",
        "collinearity, collinear feature, redundant feature, dummy variable trap",
        f"{_FITTING}, regression",
    ),
    "ridge": _listing(
        "Ridge regression",
        "one feature / a singular X / a free intercept",
        "ridge regression, ridge penalty, ridge estimat, tikhonov, l2 regulari, l_2 regulari, \\lambda i)",
        f"{_FITTING}, ridge regression",
    ),
    "pseudoinverse": _listing(
        "The pseudoinverse",
        "a column / rank one / the shortest solution",
        "pseudoinverse, pseudo-inverse, pseudo inverse, moore-penrose, moore–penrose",
        f"{_MATRICES}, {_FITTING}",
    ),
    "qr": _listing(
        "QR factorisation",
        "the first column / 3×2 / solving with it",
        "qr decomp, qr factor, qr-decomp, qr-faktor, = qr, =qr, gram-schmidt, gram–schmidt",
        f"{_MATRICES}, {_FITTING}, orthonormal",
    ),
    "condition-number": _listing(
        "The condition number",
        "from singular values / of a Gram matrix / after rescaling",
        "condition number, ill-conditioned, ill conditioned",
        f"{_MATRICES}, {_FITTING}",
    ),
    "covariance": _listing(
        "The covariance matrix",
        "centred / not centred / three features",
        "covariance, covariance matri, kovarians",
        f"{_MATRICES}, {_COMPONENTS}, covariance matri, sample",
    ),
    "correlation": _listing(
        "Correlation",
        "from a covariance matrix / from data / in new units",
        "correlation coeffici, correlation matri, pearson, correlation between, korrelationskoeff",
        _STATISTICS,
    ),
    "top-eigenvector": _listing(
        "The top eigenvector",
        "2×2 / 2×2, larger numbers / 3×3",
        "eigenvector, eigenvalue, eigen vector, eigen value, eigen-v, principal component",
        f"{_MATRICES}, vector, variance",
    ),
    "pca": _listing(
        "The first principal component",
        "centred / not centred / with scores",
        "principal component, principal axis, principal axes",
        "variance, dimension",
    ),
    "explained-variance": _listing(
        "Explained variance",
        "the share / the fewest components / Kaiser's rule",
        "explained variance, variance explained, scree plot, kaiser, of the variance, principal component",
        "principal component",
    ),
    "reconstruction-error": _listing(
        "Reconstruction error",
        "one point / a data set / the best k",
        "reconstruct, residual, projection error",
        "principal component",
    ),
}


def require_kind(name: str) -> str:
    if name not in CATALOGUE:
        raise DrillbookError(f'There is no drill "{name}". {suggestion(name, CATALOGUE)}')
    return name
