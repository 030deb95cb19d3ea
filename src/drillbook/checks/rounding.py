"""Whether two values that differ may differ only by rounding."""

import re
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from drillbook.maths.evaluate import Evaluator
from drillbook.maths.exact import cells
from drillbook.maths.expression import Node, NotUnderstood, TooLarge, number_of
from drillbook.maths.operations import Mismatch, differences
from drillbook.maths.surds import approximate

_MOST_DECIMALS = 30
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}\.[0-9]{3}")
_CARRIED_ERROR = Fraction(3, 100)


def is_literal(node: Node) -> bool:
    """It is written as a value, with nothing to compute."""
    if node.op in ("fraction", "product"):
        return node.text in ("", "/") and all(is_literal(part) and part.op != "matrix" for part in node.parts)
    return node.op in ("number", "negative", "group", "percent", "matrix", "row", "list") and all(
        map(is_literal, node.parts)
    )


def rounded_inputs(node: Node) -> list[Node]:
    """A decimal with one significant digit, such as 0.5, is taken to be exact."""
    decimals = {part for part in node.walk() if part.op == "number" and "." in part.text}
    return sorted(part for part in decimals if len(part.text.replace(".", "").lstrip("0")) > 1)


def _step(number: Node) -> Fraction:
    return Fraction(1, 10 ** len(number.text.partition(".")[2]))


def may_be_rounded(left: Node, right: Node, known: Mapping[Node, Any], carries_error: bool) -> bool:
    """`carries_error`: a name in it stands for a rounded number."""

    def gaps(changed: Mapping[Node, Fraction]) -> list[Fraction]:
        evaluator = Evaluator({**known, **changed})
        return [approximate(gap) for gap in differences(evaluator.value(left), evaluator.value(right))]

    decimals = [node for side in (left, right) for node in side.walk() if node.op == "number" and "." in node.text]
    if len(decimals) > _MOST_DECIMALS:
        return True
    computed, result = (
        (left, right) if is_literal(right) and not (is_literal(left) and left in decimals) else (right, left)
    )
    # A result may be cut off as well as rounded, so it may be a whole step out.
    nudges = {node: _step(node) / 2 for node in rounded_inputs(computed)}
    nudges.update((node, _step(node)) for node in result.walk() if node in decimals)
    try:
        found = gaps({})
        sizes = [abs(approximate(cell)) for cell in cells(Evaluator(known).value(computed))]
        slack = [size * _CARRIED_ERROR * carries_error for size in sizes * len(found)][: len(found)]
        for node, nudge in nudges.items():
            moved = gaps({node: number_of(node) + nudge})
            slack = [so_far + abs(gap - other) for so_far, gap, other in zip(slack, found, moved, strict=True)]
        thousands = {node: 1000 * number_of(node) for node in decimals if _THOUSANDS.fullmatch(node.text)}
        if thousands and not any(gaps(thousands)):
            return True
    except (NotUnderstood, Mismatch, TooLarge, ArithmeticError):
        return True
    if len(found) == 1 and _rounds_to_a_whole(result, sizes[0], found[0], bool(decimals) or carries_error):
        return True
    return all(abs(gap) < allowed or not gap for gap, allowed in zip(found, slack, strict=True))


def _rounds_to_a_whole(result: Node, size: Fraction, gap: Fraction, from_decimals: bool) -> bool:
    """Such as 1000/3 = 333, 9.82 · 70 = 690 and 1/8 = 13%."""
    numbers = [node.text for node in result.walk() if node.op == "number"]
    if not is_literal(result) or len(numbers) != 1 or "." in numbers[0]:
        return False
    scale = 100 if result.op == "percent" else 1
    size, gap = size * scale, abs(gap) * scale
    if size.denominator == 1 or not (from_decimals or size >= 10):
        return False
    zeros = len(numbers[0]) - max(2, len(numbers[0].rstrip("0")))
    return gap < 1 if size >= 10 and zeros <= 0 else gap <= Fraction(10 ** max(0, zeros), 2)
