"""The formulas that we could compute rightly, but that nobody would want to practise with numbers.

Each rule gives its reason, or nothing. A drill that the deck holds stays in spite of them.
"""

import re

from drillbook.drills.from_notes.formulas.quantities import is_a_quantity
from drillbook.drills.from_notes.formulas.reading import FormulaReading
from drillbook.drills.from_notes.reasons import IN_AN_EXAMPLE
from drillbook.maths.syntax import tree
from drillbook.maths.syntax.tree import Negative, Number, Quotient, ungrouped

_MOST_QUANTITIES, _MOST_NODES = 7, 130
_ANY_FUNCTION = re.compile(r"(?:\\frac(?:\\partial|d))?(?:[fgFLz]|[FM]_X)['’]*(?:\(|\\partial|d[xt])")


def ends_in_a_number(reading: FormulaReading) -> str:
    """ρ = a/b = 0.25 works one case."""
    return IN_AN_EXAMPLE if reading.equality.ends_in_a_number else ""


def one_addition(reading: FormulaReading) -> str:
    """As T = A + B, or y = x."""
    terms = reading.whole.terms if isinstance(reading.whole, tree.Sum) else [reading.whole]
    unsigned = (term.inner if isinstance(term, Negative) else term for term in terms)
    if not all(is_a_quantity(term) or isinstance(term, Number) for term in unsigned):
        return ""
    return "It is one addition." if terms[1:] else "It has nothing to compute."


def one_multiplication(reading: FormulaReading) -> str:
    """As d = 2r, or r = d/2."""
    whole, parts = reading.whole, reading.whole.parts()
    if not isinstance(whole, tree.Product | Quotient):
        return ""
    has_one_letter = sum(not isinstance(part, Number) for part in parts) == 1
    is_a_multiple = has_one_letter and is_a_quantity(whole.top if isinstance(whole, Quotient) else parts[-1])
    return "It is one multiplication by a number." if is_a_multiple else ""


def total_of_a_list(reading: FormulaReading) -> str:
    """As S = Σ a_i."""
    terms = ungrouped(reading.expansion.body).parts()
    is_a_total = isinstance(reading.whole, tree.Binder) and all(map(is_a_quantity, terms))
    return "It only adds or multiplies a list." if is_a_total else ""


def too_long(reading: FormulaReading) -> str:
    """A review should take a minute or two."""
    is_long = len(reading.quantities) > _MOST_QUANTITIES or len(reading.expansion.body.walk()) > _MOST_NODES
    return "It is too long to work by hand." if is_long else ""


def relates_functions(reading: FormulaReading) -> str:
    """With a number for each function of h(x) = f(x) g(x), nothing of it is left to practise."""
    applied = {each.letter for each in reading.quantities if isinstance(each.written, tree.Application)}
    if not reading.left.startswith("P") and any(re.fullmatch(r"P\([a-z]\)", each.key) for each in reading.quantities):
        applied.add("P")
    is_one_step = all(is_a_quantity(ungrouped(part)) for part in reading.whole.parts())
    is_of_one_function = len(applied) == 1 and len({each.letter for each in reading.quantities}) == 1
    return "It relates functions, not numbers." if applied and is_one_step and not is_of_one_function else ""


def table_of_cases(reading: FormulaReading) -> str:
    """Each case has a plain number as its value."""
    whole = reading.whole
    is_a_table = isinstance(whole, tree.Cases) and all(isinstance(each, Number | Negative) for each in whole.values)
    return "Its cases are a table to look up." if is_a_table else ""


def particular_function(reading: FormulaReading) -> str:
    """A nameless function of its own variables alone, unless it is such as an activation or a density."""
    left, keys = reading.left, [each.key for each in reading.quantities]
    has_only_variables = all(each.letter in ("x", "y", "z", "t", r"\lambda", "f") for each in reading.quantities)
    is_well_known = reading.right.holds(tree.Call, tree.Cases) or tree.Symbol("e") in reading.right.walk()
    is_nameless = _ANY_FUNCTION.match(left) and not (is_well_known and re.fullmatch(r"[fg]\([^']*\)", left))
    has_coefficients = sum(number.text != "1" for number in reading.nodes(Number)) > 1
    is_a_curve = re.fullmatch(r"[fgy](?:\([xt]\))?", left) and keys in (["x"], ["t"]) and has_coefficients
    is_particular = (is_nameless and has_only_variables) or is_a_curve
    return "It is one particular function, and no general rule." if is_particular else ""


NOT_WORTH_PRACTISING = [
    ends_in_a_number,
    one_addition,
    one_multiplication,
    total_of_a_list,
    too_long,
    relates_functions,
    table_of_cases,
    particular_function,
]
