"""Whether two values that differ may differ only by rounding."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction

from drillbook.maths.evaluation.evaluate import number_of
from drillbook.maths.evaluation.operations import paired
from drillbook.maths.evaluation.values import Identity, Value, precise
from drillbook.maths.syntax.tree import (
    Call,
    Function,
    Group,
    Matrix,
    Negative,
    Node,
    Number,
    Power,
    Product,
    Quotient,
    Row,
    Sign,
    is_call,
)

Evaluate = Callable[[Mapping[Node, Fraction]], list[Value]]  # both sides, with some numbers replaced
_MOST_DECIMALS = 30
_CARRIED_ERROR = 0.03


def is_literal(node: Node) -> bool:
    """Whether a side is written as a value, with nothing to compute."""
    match node:
        case Number():
            return True
        case Product((Number(), Power(Number("10"), exponent))):
            return is_literal(exponent)
        case Product(_, signs) if set(signs) != {Sign.SLASH}:
            return False
        case Product() | Quotient():
            return all(is_literal(part) and not isinstance(part, Matrix) for part in node.parts())
        case Call():
            return is_call(node, Function.PERCENT, Function.DEGREES) and is_literal(node.arguments[0])
    return isinstance(node, Negative | Group | Matrix | Row) and all(map(is_literal, node.parts()))


def _places(number: Number, thousands: str) -> int:
    """After the decimal mark."""
    is_whole = number_of(number.text, thousands) == int(digits := number.text.replace(",", "").replace(".", ""))
    if number.text.isdigit() or (is_whole and int(digits)):
        return 0
    return len(number.text.replace(",", ".").rpartition(".")[2])


def decimals(node: Node, thousands: str = ",") -> list[Number]:
    """The numbers in a side that have decimal places, each once."""
    numbers = (part for part in node.walk() if isinstance(part, Number) and not part.text.isdigit())
    return [number for number in dict.fromkeys(numbers) if _places(number, thousands)]


def may_be_inexact(number: Number) -> bool:
    """Whether a decimal may be rounded. One with one significant digit, such as 0.5, is taken to be exact."""
    return len(number.text.replace(".", "").replace(",", "").lstrip("0")) > 1


def gaps(values: Sequence[Value]) -> list[tuple[complex, float]]:
    """For each entry, how far the sides are apart, and the size of the larger."""
    pairs = ((precise(one), precise(other)) for one, other in paired(*values))
    return [(one - other, max(abs(one), abs(other))) for one, other in pairs]


def may_be_rounded(
    left: Node, right: Node, values: list[Value], evaluate: Evaluate, thousands: str, carries_error: bool
) -> bool:
    """Whether rounding explains the gap. `carries_error`: a name in a side stands for a rounded number."""
    on_left, on_right = decimals(left, thousands), decimals(right, thousands)
    if len(on_left) + len(on_right) > _MOST_DECIMALS:
        return True
    result = right if is_literal(right) and not (is_literal(left) and on_left and not on_right) else left
    inputs, results = (on_left, on_right) if result is right else (on_right, on_left)
    if not is_literal(result):
        # What is new on the right has been computed, and may be rounded however short it is.
        inputs, results = on_left, [number for number in on_right if number not in on_left]
    # A result may be cut off as well as rounded, so it may be a whole step out.
    nudges = {number: Fraction(1, 2) for number in inputs if may_be_inexact(number)}
    nudges |= dict.fromkeys(results, Fraction(1))
    found = gaps(values)
    slack = [size * _CARRIED_ERROR if carries_error else 0.0 for _, size in found]
    if nudges and not results and is_literal(result):  # a whole number from rounded inputs is rounded too
        slack = [each + 0.5 for each in slack] if len(found) == 1 and found[0][1] >= 10 else slack
    for number, steps in nudges.items():
        moved = gaps(evaluate({number: number_of(number.text, thousands) + steps / 10 ** _places(number, thousands)}))
        slack = [so_far + abs(gap - other) for so_far, (gap, _), (other, _) in zip(slack, found, moved, strict=True)]
    is_from_decimals = bool(inputs) or carries_error
    if len(found) == 1 and _rounds_to_a_whole(result, values, result is right, found[0][0], is_from_decimals):
        return True
    return all(
        abs(gap) < allowed * (1 - 1e-9) or abs(gap) <= 1e-30 * size
        for (gap, size), allowed in zip(found, slack, strict=True)
    )


def _rounds_to_a_whole(result: Node, values: list[Value], is_right: bool, gap: complex, is_from_decimals: bool) -> bool:
    """Such as 1000/3 = 333, 9.82 · 70 = 690 and 1/8 = 13%."""
    numbers = [node.text.replace(",", "") for node in result.walk() if isinstance(node, Number)]
    if not is_literal(result) or len(numbers) != 1 or decimals(result) or isinstance(values[0], Identity):
        return False
    # A percentage or an angle is rounded in its own unit.
    written = abs(precise(values[is_right]))
    scale = int(numbers[0]) / written if written else 1
    size, out_by = abs(precise(values[not is_right])) * scale, abs(gap) * scale
    if abs(size - round(size)) < 1e-20 or not (is_from_decimals or size >= 10 or is_call(result, Function.PERCENT)):
        return False
    zeros = len(numbers[0]) - max(2, len(numbers[0].rstrip("0")))
    return bool(out_by < 1 if size >= 10 and zeros <= 0 else out_by <= 10 ** max(0, zeros) / 2)
