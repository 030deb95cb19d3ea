"""Refuses the formulas that would say something else than the note means, if each letter were given a number."""

import re

from drillbook.drills.from_notes.formulas.arrays import UNKNOWN_SHAPES, is_marked
from drillbook.drills.from_notes.formulas.quantities import Expansion
from drillbook.drills.from_notes.formulas.spelling import key_of
from drillbook.drills.from_notes.formulas.statement import Statement
from drillbook.maths.syntax.printer import tex_of
from drillbook.maths.syntax.tree import (
    Comparison,
    Function,
    Matrix,
    Node,
    Number,
    Power,
    Quotient,
    Row,
    Symbol,
    Transpose,
    is_call,
    ungrouped,
)
from drillbook.model.card import CannotMakeCard

_MOST_NODES = 130
_UNIT_LETTERS = tuple("mskgNJWVACKFHolPaezhc")
_MAY_BE_RAISED = frozenset(r"p q r V \lambda \gamma \beta \rho \phi \mu \theta x t".split())
_A_UNIT = re.compile(r"(?i)[0-9]|(?:second|met(?:er|re)|kilogram|joule|newton|watt|volt|ampere|coulomb|ohm|hour)s?\Z")
_PARTIAL_DERIVATIVE = re.compile(r"[fuvw]_(?:xx|yy|tt|xy|xt)")


def require_plain_arithmetic(statement: Statement, right: Node, expansion: Expansion) -> None:
    """Raises CannotMakeCard."""
    quantities, whole = expansion.quantities.values(), ungrouped(right)
    if len(expansion.body.walk()) > _MOST_NODES:
        raise CannotMakeCard("it is too long to work by hand")
    if is_marked(statement.left) and not any(
        is_marked(each.name) and isinstance(each.written, Symbol) for each in quantities
    ):
        raise CannotMakeCard(UNKNOWN_SHAPES)
    if any(isinstance(node, Matrix) for node in right.walk()) or isinstance(whole, Row):
        raise CannotMakeCard("its right side is a vector or a matrix that is written out")
    left = key_of(statement.left)
    if any(_PARTIAL_DERIVATIVE.match(each.key) for each in quantities):
        raise CannotMakeCard("it relates functions, not numbers")
    if left in (r"\Sigma", r"\Lambda") and not any(isinstance(node, Transpose) for node in right.walk()):
        raise CannotMakeCard(UNKNOWN_SHAPES)
    names = [left, *(each.key for each in quantities)]
    if any(map(_A_UNIT.match, names)) or (
        left in ("W", "J", "N", "Pa", "V", "A") and set(names[1:]) <= {*"JCNsm"} and "s" in names
    ):
        raise CannotMakeCard("it relates units, not numbers")
    lists = [each for each in quantities if each.index]
    if lists and any(is_call(each.written, Function.ABS) and not each.index for each in quantities):
        raise CannotMakeCard("it holds the size of a set, which its lists would contradict")
    if lists and any(each.key in ("x", "y", r"\haty") and not each.index for each in quantities):
        raise CannotMakeCard("it does not say what its sum runs over")
    if not expansion.first_index and any(each.key == "x" for each in lists):
        raise CannotMakeCard("its sum starts at 0, so its first input may have to be 1")
    if re.fullmatch(r"[A-Z](?:_\w+)?\([sz]\)", left):
        raise CannotMakeCard("it is a transform, whose argument is complex")
    if any("=" in node.relations for node in right.walk() if isinstance(node, Comparison)):
        raise CannotMakeCard("its cases are a table to look up")
    is_measured = any(isinstance(node, Number) and len(node.text) > 1 and node.text != "0.5" for node in right.walk())
    if is_measured and all(each.key in _UNIT_LETTERS for each in quantities):
        raise CannotMakeCard("it gives a value with its unit")
    is_a_mean = any(isinstance(node, Quotient) and tex_of(node.parts()[1]) in ("N", "n", "m") for node in right.walk())
    if is_a_mean and not lists and any(re.search(r"_\{?i\b", each.key) for each in quantities):
        raise CannotMakeCard("it may have lost its sum sign")
    factorials = [node.parts()[0] for node in right.walk() if is_call(node, Function.FACTORIAL)]
    for power in (node for node in right.walk() if isinstance(node, Power) and isinstance(node.base, Symbol)):
        if _may_be_an_index(power, left) and power.exponent not in factorials:
            raise CannotMakeCard(f"the exponent in {tex_of(power)} may be an index")


def _may_be_an_index(power: Power, left: str) -> bool:
    base, exponent = tex_of(power.base).partition("_")[0], tex_of(power.exponent)
    if re.fullmatch(r"\([a-z](?: [-+] 1)?\)", exponent) and (base == "e" or "^" in left):
        return True
    if base == "e" or not re.search("[A-Za-z]", re.sub(r"\\frac", "", exponent)):
        return base != "e" and exponent in ("0", "1")
    if exponent.startswith(r"\pi"):  # a policy
        return True
    is_a_step = base in ("x", r"\theta", "t", "V", r"\mu") and re.fullmatch(r"\(?[ijtlk](?: [-+] 1)?\)?", exponent)
    return base not in _MAY_BE_RAISED or bool(is_a_step) or bool(re.search(r"\^(?!2)", left))
