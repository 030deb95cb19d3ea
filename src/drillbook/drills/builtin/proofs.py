"""Exact tests for the proofs. They go by minors, and share no code with the elimination that the solvers use."""

from itertools import combinations

import numpy as np

from drillbook.drills.kind import NumberOrArray
from drillbook.maths.evaluation.exact import Array, Number, cells


def _expand(rows: list[list[Number]]) -> Number:
    if len(rows) == 1:
        return rows[0][0]
    if len(rows) == 2:
        return rows[0][0] * rows[1][1] - rows[0][1] * rows[1][0]
    minors = (_expand([row[:column] + row[column + 1 :] for row in rows[1:]]) for column in range(len(rows)))
    return sum(
        (-cell if column % 2 else cell) * minor
        for column, (cell, minor) in enumerate(zip(rows[0], minors, strict=True))
    )


def determinant(matrix: Array) -> Number:
    """By expansion along the first row."""
    return _expand(matrix.tolist())


def largest_minor(matrix: Array) -> int:
    """The size of the largest non-zero minor, which is the rank."""
    rows = matrix.tolist()
    for size in range(min(matrix.shape), 0, -1):
        for chosen in combinations(rows, size):
            for columns in combinations(range(matrix.shape[1]), size):
                if _expand([[row[column] for column in columns] for row in chosen]):
                    return size
    return 0


def is_semidefinite(matrix: Array) -> bool:
    rows, size = matrix.tolist(), len(matrix)
    subsets = (subset for count in range(1, size + 1) for subset in combinations(range(size), count))
    return equal(matrix, matrix.T) and all(
        _expand([[rows[i][j] for j in subset] for i in subset]) >= 0 for subset in subsets
    )


def is_zero(value: NumberOrArray) -> bool:
    return not any(cells(value))


def equal(left: NumberOrArray, right: NumberOrArray) -> bool:
    """Whether two numbers or arrays have the same shape and entries."""
    return getattr(left, "shape", ()) == getattr(right, "shape", ()) and cells(left) == cells(right)


def is_null_vector(matrix: Array, vector: Array) -> bool:
    """The vector spans the null space, so its multiples are all the right answers."""
    return not is_zero(vector) and is_zero(matrix @ vector) and largest_minor(matrix) == len(vector) - 1


def is_top_eigenpair(matrix: Array, value: Number, vector: Array) -> bool:
    """Whether it is the largest eigenvalue of a symmetric matrix, and the vector spans its eigenvectors."""
    gap = np.diag([value] * len(matrix)).astype(object) - matrix
    return is_null_vector(gap, vector) and is_semidefinite(gap)
