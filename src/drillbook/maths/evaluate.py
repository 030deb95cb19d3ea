"""The exact value of an expression: a fraction, a sum of roots, or a matrix of them. No Python is evaluated."""

import re
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from drillbook import limits
from drillbook.maths import operations
from drillbook.maths.expression import Node, NotUnderstood, TooLarge, number_of
from drillbook.maths.operations import Identity, is_matrix

_IDENTITY = re.compile(r"(?:I|\\\w+\{I\})(?:_\{(?:([1-9])|[a-z])\})?")
_ENTRY = re.compile(r"(.+)_\{([1-9]),?([1-9])?\}")


class Undefined(NotUnderstood):
    def __init__(self, name: str) -> None:
        super().__init__(f"{name} is not defined")
        self.name = name


class Evaluator:
    """Raises NotUnderstood, TooLarge, Mismatch, or an ArithmeticError where there is no exact value.

    `known` may hold whole expressions as well as names. With `entries`, `A_{12}` is an entry of A, counted from 1.
    """

    def __init__(self, known: Mapping[Node, Any], entries: bool = False) -> None:
        self.known, self.entries = known, entries
        self.work = 0

    def value(self, node: Node) -> Any:
        try:
            value = self._compute(node)
        except Undefined:
            if node not in self.known:
                raise
            value = self.known[node]
        self.work += value.size * len(value) if is_matrix(value) else 1
        return operations.bounded(value)

    def _compute(self, node: Node) -> Any:
        if node.op == "name":
            return self.known[node] if node in self.known else self._special(node.text)
        if node.op == "number":
            return self.known.get(node, number_of(node))
        if node.op == "matrix":
            if max(len(node.parts), len(node.parts[0].parts)) > limits.MATRIX_SIDE:
                raise TooLarge(f"a matrix has more than {limits.MATRIX_SIDE} rows or columns")
            return operations.matrix([[self.value(cell) for cell in row.parts] for row in node.parts])
        values = [self.value(part) for part in node.parts]
        if node.op != "product":
            return operations.BY_NAME[node.op](*values)
        for before, value, sign, after in zip(node.parts, values, node.text, node.parts[1:], strict=False):
            if before.op == "name" and sign == " " and after.op in ("group", "list") and not is_matrix(value):
                raise NotUnderstood(f"{before.text}(…) may be a function")
        return operations.product(values, node.text)

    def _special(self, name: str) -> Any:
        if found := _IDENTITY.fullmatch(name):
            return Identity(Fraction(1)).sized(int(found[1])) if found[1] else Identity(Fraction(1))
        found = _ENTRY.fullmatch(name) if self.entries else None
        if found and is_matrix(whole := self.known.get(Node("name", text=found[1]))):
            return operations.entry(whole, [int(index) for index in found.groups()[1:] if index])
        raise Undefined(name)
