"""Finds the formulas that we could compute rightly, but that nobody would want to practise with numbers."""

import re
from collections.abc import Collection

from drillbook.drills.from_notes.formulas.quantities import Expansion, Quantity, is_a_quantity
from drillbook.drills.from_notes.formulas.spelling import key_of
from drillbook.drills.from_notes.formulas.statement import Statement
from drillbook.maths.syntax.tree import (
    Application,
    Binder,
    Call,
    Cases,
    Negative,
    Node,
    Number,
    Product,
    Quotient,
    Sum,
    Symbol,
    ungrouped,
)

_MOST_QUANTITIES = 7
_ANY_FUNCTION = re.compile(r"(?:\\frac(?:\\partial|d))?(?:[fgFLz]|[FM]_X)['’]*(?:\(|\\partial|d[xt])")


def why_not_worth_a_drill(statement: Statement, right: Node, expansion: Expansion) -> str:
    """Empty if it is worth one."""
    quantities, whole, left = expansion.quantities.values(), ungrouped(right), key_of(statement.left)
    terms = [
        term.inner if isinstance(term, Negative) else term
        for term in (whole.terms if isinstance(whole, Sum) else [whole])
    ]
    if statement.ends_in_a_number:
        return "it belongs to an example"
    if all(is_a_quantity(term) or isinstance(term, Number) for term in terms):
        return "it is one addition" if terms[1:] else "it has nothing to compute"
    scaled = whole.top if isinstance(whole, Quotient) else whole.parts()[-1]
    is_a_multiple = isinstance(whole, Product | Quotient) and is_a_quantity(scaled)
    if is_a_multiple and [type(part) for part in whole.parts()].count(Number) == len(whole.parts()) - 1:
        return "it is one multiplication by a number"
    if isinstance(whole, Binder) and all(map(is_a_quantity, ungrouped(expansion.body).parts())):
        return "it only adds or multiplies a list"
    if len(quantities) > _MOST_QUANTITIES:
        return "it is too long to work by hand"
    if _relates_functions(left, whole, quantities):
        return "it relates functions, not numbers"
    if left == "g" and {"T", "L", "l"} & {each.key for each in quantities}:
        return "it measures a constant, which made-up numbers would miss"
    if isinstance(whole, Cases) and all(isinstance(value, Number | Negative) for value in whole.values):
        return "its cases are a table to look up"
    if _is_one_particular_function(left, right, quantities):
        return "it is one particular function, and no general rule"
    return ""


def _is_one_particular_function(left: str, right: Node, quantities: Collection[Quantity]) -> bool:
    """A nameless function of its own variables alone, unless it is such as an activation or a density."""
    has_only_variables = all(each.letter in ("x", "y", "z", "t", r"\lambda", "f") for each in quantities)
    is_well_known = any(isinstance(node, Call | Cases) or node == Symbol("e") for node in right.walk())
    is_plain = re.fullmatch(r"[fg]\([^']*\)", left) and is_well_known
    has_coefficients = sum(isinstance(node, Number) and node.text != "1" for node in right.walk()) > 1
    is_of_one_letter = re.fullmatch(r"[fgy](?:\([xt]\))?", left) and [each.key for each in quantities] in (["x"], ["t"])
    return bool(
        (_ANY_FUNCTION.match(left) and has_only_variables and not is_plain) or (is_of_one_letter and has_coefficients)
    )


def _relates_functions(left: str, whole: Node, quantities: Collection[Quantity]) -> bool:
    """As h(x) = f(x) g(x) does: with a number for each function, nothing of it is left to practise."""
    applied = {each.letter for each in quantities if isinstance(each.written, Application)}
    applied |= {"P" for each in quantities if re.fullmatch(r"P\([a-z]\)", each.key) and not left.startswith("P")}
    is_one_step = all(is_a_quantity(ungrouped(part)) for part in whole.parts())
    is_of_one_function = len(applied) == 1 and len({each.letter for each in quantities}) == 1
    return bool(applied) and is_one_step and not is_of_one_function
