"""The built-in kinds in teaching order, and the phrases that show that a note teaches one.

Every build reads this, so it imports no NumPy. A kind's mathematics is in `kinds/`.
"""

from typing import NamedTuple

from drillbook.problems import DrillbookError, suggestion


class Listing(NamedTuple):
    """A note teaches the kind if it dwells on one of `topics`, and also uses one of the words in `field`."""

    title: str
    levels: tuple[str, str, str]
    topics: tuple[str, ...]
    field: tuple[str, ...]


_MATRICES = ("matrix", "matrices", "matricer", "bmatrix", "pmatrix")
_REGRESSION = ("regression", "least square", "least-square")

CATALOGUE = {
    "singularity": Listing(
        "Singular or invertible?",
        ("2×2", "3×3", "a Gram matrix"),
        ("singular matri", "is singular", "non-singular", "nonsingular", "invertible", "invertibility", "determinant"),
        _MATRICES,
    ),
    "normal-equation": Listing(
        "The normal equation",
        ("three points", "four points", "two features"),
        ("normal equation", "least square", "least-square", "linear regression"),
        (*_MATRICES, *_REGRESSION, "x^t"),
    ),
    "top-eigenvector": Listing(
        "The top eigenvector",
        ("2×2", "2×2, larger numbers", "3×3"),
        ("eigenvector", "eigenvalue", "eigen vector", "eigen value", "eigen-v", "principal component"),
        (*_MATRICES, "vector", "variance"),
    ),
}


def require_kind(name: str) -> str:
    if name not in CATALOGUE:
        raise DrillbookError(f'There is no drill "{name}". {suggestion(name, CATALOGUE)}')
    return name
