"""The likely slips in recalling a formula: a lost square, root or factor, and a wrong sign."""

from collections.abc import Iterator
from typing import NamedTuple

from drillbook.drills.from_notes.formulas.quantities import is_a_quantity
from drillbook.maths.syntax.edits import Edit, Slip, paths
from drillbook.maths.syntax.printer import tex_of
from drillbook.maths.syntax.tree import Function, Negative, Node, Number, Power, Product, Quotient, Sign, Sum, is_call

_MOST = 4


class LikelySlip(NamedTuple):
    """A right side as it may be misremembered, with what the card then says."""

    message: str
    right: Node


def slips_in(right: Node) -> list[LikelySlip]:
    """The first of each sort comes first."""
    found: dict[Slip, list[LikelySlip]] = {Slip.EXPONENT: [], Slip.FACTOR: [], Slip.SIGN: []}
    for path in paths(right, {node for node in right.walk() if is_a_quantity(node)}):
        for slip, message, new in _of(path[-1], path[-2] if path[1:] else None):
            found[slip].append(LikelySlip(message, Edit(slip, path, new).applied()))
    ranked = ((at, each) for group in found.values() for at, each in enumerate(group))
    return [each for _, each in sorted(ranked, key=lambda pair: pair[0])][:_MOST]


def _is_a_coefficient(node: Node) -> bool:
    return isinstance(node, Number) or (isinstance(node, Quotient) and node.top == Number("1"))


def _of(node: Node, parent: Node | None) -> Iterator[tuple[Slip, str, Node]]:
    match node:
        case Power(base, Number("2")):
            yield Slip.EXPONENT, f"You left out the square in ${tex_of(node)}$.", base
        case Negative(inner):
            where = f"before ${tex_of(inner)}$" if parent else "in front"
            yield Slip.SIGN, f"You lost the minus sign {where}.", inner
        case Sum((first, second)) if not isinstance(second, Negative):
            yield Slip.SIGN, f"You subtracted in ${tex_of(node)}$.", Sum((first, Negative(second)))
        case Product((first, *rest), (sign, *signs)) if _is_a_coefficient(first) and sign is not Sign.SLASH:
            remainder = Product(tuple(rest), tuple(signs)) if signs else rest[0]
            yield Slip.FACTOR, f"You left out the factor ${tex_of(first)}$.", remainder
        case Quotient(top, Number() as bottom) if top != Number("1"):
            yield Slip.FACTOR, f"You did not divide by ${tex_of(bottom)}$.", top
        case _ if is_call(node, Function.ROOT):
            yield Slip.EXPONENT, "You left out the root.", node.parts()[0]
