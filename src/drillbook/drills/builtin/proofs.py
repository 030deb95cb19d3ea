"""Exact tests for the proofs. They go by minors, and share no code with the elimination that the solvers use."""

from itertools import combinations
from typing import Any

import numpy as np


def _expand(rows: list[list[Any]]) -> Any:
    if len(rows) == 1:
        return rows[0][0]
    minors = (_expand([row[:column] + row[column + 1 :] for row in rows[1:]]) for column in range(len(rows)))
    return sum(
        (-cell if column % 2 else cell) * minor
        for column, (cell, minor) in enumerate(zip(rows[0], minors, strict=True))
    )


def determinant(matrix: Any) -> Any:
    return _expand(matrix.tolist())


def largest_minor(matrix: Any) -> int:
    """The size of the largest non-zero minor, which is the rank."""
    rows = matrix.tolist()
    for size in range(min(matrix.shape), 0, -1):
        for chosen in combinations(rows, size):
            for columns in combinations(range(matrix.shape[1]), size):
                if _expand([[row[column] for column in columns] for row in chosen]):
                    return size
    return 0


def is_semidefinite(matrix: Any) -> bool:
    rows, size = matrix.tolist(), len(matrix)
    subsets = (subset for count in range(1, size + 1) for subset in combinations(range(size), count))
    return equal(matrix, matrix.T) and all(
        _expand([[rows[i][j] for j in subset] for i in subset]) >= 0 for subset in subsets
    )


def is_zero(value: Any) -> bool:
    return not any(np.ravel(value))


def equal(left: Any, right: Any) -> bool:
    return np.shape(left) == np.shape(right) and is_zero(left - right)


def is_null_vector(matrix: Any, vector: Any) -> bool:
    """The vector spans the null space, so its multiples are all the right answers."""
    return not is_zero(vector) and is_zero(matrix @ vector) and largest_minor(matrix) == len(vector) - 1


def is_top_eigenpair(matrix: Any, value: Any, vector: Any) -> bool:
    gap = np.diag([value] * len(matrix)).astype(object) - matrix
    return is_null_vector(gap, vector) and is_semidefinite(gap)
