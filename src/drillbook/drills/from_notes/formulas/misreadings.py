"""The formulas that would say something else than the note means, if each letter were given a number.

Each rule gives its reason, or nothing. They run before the shapes of the quantities are known.
"""

import re

from drillbook.drills.from_notes.formulas.arrays import UNKNOWN_SHAPES, is_marked
from drillbook.drills.from_notes.formulas.quantities import UNKNOWN_TERMS
from drillbook.drills.from_notes.formulas.reading import FormulaReading
from drillbook.drills.words import DrillWords
from drillbook.maths.syntax import tree
from drillbook.maths.syntax.printer import tex_of
from drillbook.maths.syntax.tree import Function, Power, Symbol, is_call
from drillbook.notes.language import any_language

_UNIT_LETTERS = frozenset("mskgNJWVACKFHolPaezhc")
_MAY_BE_RAISED = frozenset(r"p q r V \lambda \gamma \beta \rho \phi \mu \theta x t".split())
_PARTIAL_DERIVATIVE = re.compile(r"[fuvw]_(?:xx|yy|tt|xy|xt)")


def vector_from_numbers(reading: FormulaReading) -> str:
    """The left side is marked as a vector, and no letter on the right is."""
    has_a_vector = any(is_marked(each.name) for each in reading.letters)
    return UNKNOWN_SHAPES if is_marked(reading.equality.left) and not has_a_vector else ""


def written_out_array(reading: FormulaReading) -> str:
    """Its entries would each need a question of their own."""
    is_written_out = reading.right.holds(tree.Matrix) or isinstance(reading.whole, tree.Row)
    return "Its right side is a vector or a matrix that is written out." if is_written_out else ""


def partial_derivatives(reading: FormulaReading) -> str:
    """u_t = k u_xx is a differential equation."""
    has_one = any(_PARTIAL_DERIVATIVE.match(each.key) for each in reading.quantities)
    return "It relates functions, not numbers." if has_one else ""


def relates_units(reading: FormulaReading) -> str:
    """As "1 joule = 1 newton · 1 metre", or W = J/s."""
    keys = {each.key for each in reading.quantities}
    is_in_symbols = reading.left in ("W", "J", "N", "Pa", "V", "A") and "s" in keys and keys <= {*"JCNsm"}
    a_unit = any_language().pattern(DrillWords.UNIT_NAMES, r"[0-9]|{}\Z")
    return "It relates units, not numbers." if is_in_symbols or any(map(a_unit.match, (reading.left, *keys))) else ""


def size_of_a_set(reading: FormulaReading) -> str:
    """In a mean over S, |S| is the length of the list."""
    has_a_size = any(is_call(each.written, Function.ABS) and not each.index for each in reading.quantities)
    return "It holds the size of a set, which its lists would contradict." if reading.lists and has_a_size else ""


def data_without_an_index(reading: FormulaReading) -> str:
    """The x of Σ (x − u_i)² may be a list too."""
    has_bare_data = any(each.key in ("x", "y", r"\haty") and not each.index for each in reading.quantities)
    return UNKNOWN_TERMS if reading.lists and has_bare_data else ""


def transform(reading: FormulaReading) -> str:
    """As H(s) or X(z)."""
    is_one = re.fullmatch(r"[A-Z](?:_\w+)?\([sz]\)", reading.left)
    return "It is a transform, whose argument is complex." if is_one else ""


def cases_by_equality(reading: FormulaReading) -> str:
    """Drawn numbers would hardly ever meet a case such as i = j."""
    has_one = any("=" in each.relations for each in reading.nodes(tree.Comparison))
    return "Its cases are a table to look up." if has_one else ""


def value_with_a_unit(reading: FormulaReading) -> str:
    """The letters of g = 9.81 m/s² are no quantities."""
    is_measured = any(len(number.text) > 1 and number.text != "0.5" for number in reading.nodes(tree.Number))
    has_only_units = all(each.key in _UNIT_LETTERS for each in reading.quantities)
    return "It gives a value with its unit." if is_measured and has_only_units else ""


def mean_without_its_sum(reading: FormulaReading) -> str:
    """As 1/N · L(y_i, u_i)."""
    is_a_mean = any(tex_of(each.bottom) in ("N", "n", "m") for each in reading.nodes(tree.Quotient))
    has_an_index = any(re.search(r"_\{?i\b", each.key) for each in reading.quantities)
    return "It may have lost its sum sign." if is_a_mean and has_an_index and not reading.lists else ""


def exponent_as_an_index(reading: FormulaReading) -> str:
    """The t of θ^t counts steps. An exponent that is also under a factorial, as in μ^k/k!, is a true one."""
    factorials = [node.parts()[0] for node in reading.right.walk() if is_call(node, Function.FACTORIAL)]
    powers = (each for each in reading.nodes(Power) if isinstance(each.base, Symbol))
    for power in powers:
        if _may_be_an_index(power, reading.left) and power.exponent not in factorials:
            return f"The exponent in {tex_of(power)} may be an index."
    return ""


def _may_be_an_index(power: Power, left: str) -> bool:
    base, exponent = tex_of(power.base).partition("_")[0], tex_of(power.exponent)
    if re.fullmatch(r"\([a-z](?: [-+] 1)?\)", exponent) and (base == "e" or "^" in left):
        return True
    if base == "e" or not re.search("[A-Za-z]", exponent.replace(r"\frac", "")):
        return base != "e" and exponent in ("0", "1")
    is_a_policy = exponent.startswith(r"\pi")
    is_a_step = base in ("x", r"\theta", "t", "V", r"\mu") and re.fullmatch(r"\(?[ijtlk](?: [-+] 1)?\)?", exponent)
    return bool(base not in _MAY_BE_RAISED or is_a_policy or is_a_step or re.search(r"\^(?!2)", left))


MISREADINGS = [
    vector_from_numbers,
    written_out_array,
    partial_derivatives,
    relates_units,
    size_of_a_set,
    data_without_an_index,
    transform,
    cases_by_equality,
    value_with_a_unit,
    mean_without_its_sum,
    exponent_as_an_index,
]
