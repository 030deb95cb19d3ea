"""Batches of random integers. The first axis of every array runs over the batch."""

import hashlib
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Batch = NDArray[Any]  # of integers, floats or truth values
Draws = Iterable[dict[str, Any]]  # the givens of each instance by name, before they become a kind's typed record


class Dice:
    """Random numbers that depend only on the seed. Each method draws a whole batch."""

    size = 512  # instances in a batch

    def __init__(self, *seed: object) -> None:
        # RandomState is the one generator whose stream NumPy promises never to change.
        digest = hashlib.sha256(repr(seed).encode()).digest()
        self._random = np.random.RandomState(np.frombuffer(digest, dtype="<u4"))

    def whole(self, low: int, high: int, *shape: int) -> Batch:
        """Numbers from `low` to `high`, both included. `whole(1, 6, 2, 3)` is a batch of 2×3 matrices."""
        return self._random.randint(low, high + 1, (self.size, *shape), dtype=np.int64)

    def pick(self, options: Sequence[object], *shape: int) -> Batch:
        """Some of the options, which are numbers or equally long tuples of numbers."""
        return np.array(options, dtype=np.int64)[self.whole(0, len(options) - 1, *shape)]

    def nonzero(self, limit: int, *shape: int) -> Batch:
        """Numbers from -`limit` to `limit`, other than 0."""
        return self.whole(1, limit, *shape) * self.pick((-1, 1), *shape)

    def coin(self) -> Batch:
        """A truth value for each instance."""
        return self.whole(0, 1).astype(bool)

    def distinct(self, low: int, high: int, count: int) -> Batch:
        """`count` different numbers in each row, in random order."""
        return np.argsort(self.whole(0, 2**30, high - low + 1), axis=1, kind="stable")[:, :count] + low

    def shuffled(self, batch: Batch, axis: int) -> Batch:
        """Each instance in a random order along that axis."""
        size = batch.shape[axis]
        order = self.distinct(0, size - 1, size)
        shape = [self.size] + [size if index == axis else 1 for index in range(1, batch.ndim)]
        return np.take_along_axis(batch, order.reshape(shape), axis)

    def centred(self, limit: int, rows: int, *shape: int) -> Batch:
        """Vectors or matrices in which every column sums to zero. The last row may pass `limit`."""
        free = self.whole(-limit, limit, rows - 1, *shape)
        return self.shuffled(np.concatenate([free, -free.sum(axis=1, keepdims=True)], axis=1), 1)

    def nudged(self, batch: Batch, where: Batch) -> Batch:
        """Adds ±1 to one cell of the instances that `where` selects."""
        count = batch[0].size
        change = (self.whole(0, count - 1)[:, None] == np.arange(count)) * (self.nonzero(1) * where)[:, None]
        result: Batch = batch + change.reshape(batch.shape)
        return result

    def order(self, count: int) -> list[int]:
        """The numbers below `count` in random order. This is no batch."""
        return [int(index) for index in self._random.permutation(count)]


def kept(keep: Batch, **batches: Batch) -> Draws:
    """The instances that `keep` selects, in Python's own integers, which cannot overflow."""
    columns = [batch[keep].astype(object) for batch in batches.values()]
    return (dict(zip(batches, values, strict=True)) for values in zip(*columns, strict=True))


def largest(batch: Batch) -> Batch:
    """The largest absolute entry of each instance."""
    result: Batch = np.abs(batch).reshape(len(batch), -1).max(axis=1)
    return result


def gram(batch: Batch) -> Batch:
    """XᵀX for each matrix X."""
    return batch.transpose(0, 2, 1) @ batch


def times(matrices: Batch, vectors: Batch) -> Batch:
    """Each matrix times its vector."""
    return (matrices @ vectors[:, :, None])[:, :, 0]


def dot(left: Batch, right: Batch) -> Batch:
    """The dot product of each pair of vectors."""
    result: Batch = (left * right).sum(axis=1)
    return result


def outer(left: Batch, right: Batch) -> Batch:
    """The outer product of each pair of vectors."""
    result: Batch = left[:, :, None] * right[:, None, :]
    return result


def with_ones(features: Batch) -> Batch:
    """Each vector or matrix of features, with a column of ones before it."""
    columns = features.reshape(*features.shape[:2], -1)
    return np.concatenate([np.ones_like(columns[:, :, :1]), columns], axis=2)


def determinants(batch: Batch) -> Batch:
    """The determinants of 2×2 or 3×3 matrices, in integers."""
    if batch.shape[1] == 2:
        result: Batch = batch[:, 0, 0] * batch[:, 1, 1] - batch[:, 0, 1] * batch[:, 1, 0]
        return result
    return dot(batch[:, 0], np.cross(batch[:, 1], batch[:, 2]))


def normals(batch: Batch) -> Batch:
    """For matrices with one row more than columns, the smallest whole vector orthogonal to every column."""
    rows = range(batch.shape[1])
    minors = np.stack([(-1) ** row * determinants(np.delete(batch, row, axis=1)) for row in rows], axis=1)
    result: Batch = minors // np.maximum(np.gcd.reduce(minors, axis=1), 1)[:, None]
    return result


def is_square(batch: Batch) -> Batch:
    """Whether each number is the square of a whole one."""
    result: Batch = np.rint(np.sqrt(batch)).astype(int) ** 2 == batch
    return result


def whole_lengths(dice: Dice, vectors: Sequence[Sequence[int]]) -> Batch:
    """One of the vectors, permuted and signed, which keeps its length."""
    result: Batch = dice.shuffled(dice.pick(vectors), 1) * dice.nonzero(1, len(vectors[0]))
    return result


def positive_definite(dice: Dice) -> Batch:
    """Positive definite 2×2 matrices, with whole eigenvalues that are not on the diagonal."""
    v = whole_lengths(dice, [(1, 1), (1, 2), (1, 2), (1, 3), (2, 3)])
    result: Batch = dice.whole(1, 7, 1, 1) * np.eye(2, dtype=int) + dice.whole(1, 3, 1, 1) * outer(v, v)
    return result


def has_parallel_rows(batch: Batch) -> Batch:
    products = gram(batch.transpose(0, 2, 1))
    lengths = np.einsum("bii->bi", products)
    result: Batch = (products**2 == outer(lengths, lengths)).sum(axis=(1, 2)) > batch.shape[1]
    return result
