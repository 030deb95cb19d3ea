"""The values of a drill from a note, which may be irrational: how they are computed, shown and handed on."""

import math
from collections.abc import Callable, Mapping, Sequence
from decimal import ROUND_HALF_UP, Decimal, getcontext
from fractions import Fraction
from functools import lru_cache
from typing import TypeGuard

from drillbook.drills.variant import Json
from drillbook.maths.evaluation.approximate import PRECISE, Context, NoValue, converted
from drillbook.maths.evaluation.evaluate import Evaluator, values_of
from drillbook.maths.evaluation.exact import Array, array, cells, is_matrix
from drillbook.maths.evaluation.surds import Inexact, Surd
from drillbook.maths.evaluation.values import Identity, Value, is_exact, precise
from drillbook.maths.printing import latex
from drillbook.maths.syntax.tree import Derivative, Integral, Node
from drillbook.model import limits

Known = Mapping[Node, Value]
SIGNIFICANT = 3  # figures that an answer needs, where no precision is stated
HOW_TO_TYPE = "Give three significant figures, or type it exactly, as in 2/3, sqrt(2), e^2 or ln 2."
_DIGITS = 15
_SIMPLE_DENOMINATOR, _SHORT_DENOMINATOR = 10**4, 200
_SMALLEST_PLAIN, _SMALLEST_ROUNDED = Fraction(1, 10**4), Fraction(1, 10**5)  # written with no power of ten
_SHORT_SURD = 12  # characters


def computed(nodes: Sequence[Node], known: Known) -> tuple[list[Value], int]:
    """The first evaluation: the values, and the steps that it took. Raises one of evaluate.FAILURES."""

    def evaluator(context: Context | None) -> Evaluator:
        needed = (known[part] for node in nodes for part in node.walk() if part in known)
        if context is None and known and any(map(_is_inexact, needed)):
            raise Inexact
        return Evaluator(known, context=context, has_entries=True, most_work=limits.DRILL_WORK)

    values, used = values_of(list(nodes), evaluator)
    if used.context is None:
        return values, used.work
    is_numerical = any(node.holds(Integral, Derivative) for node in nodes)
    return [_settled(value, 1e-12 if is_numerical else 1e-20) for value in values], used.work


def _is_inexact(value: Value) -> bool:
    return not isinstance(value, Identity) and not all(map(is_exact, cells(value)))


def _settled(value: Value, noise: float) -> Value:
    """What is a simple fraction to so many digits, as sin(π/6) is, is that fraction."""
    if is_matrix(value):
        return array([[_settled(cell, noise) for cell in row] for row in value])
    if isinstance(value, Identity) or is_exact(value):
        return value
    if abs(value.imag) > noise:
        raise NoValue
    near = Fraction(Decimal(PRECISE.nstr(value.real, 40))).limit_denominator(_SIMPLE_DENOMINATOR)
    is_simple = abs(value.real - converted(near, PRECISE)) < (noise if near else noise**2 if noise > 1e-15 else 1e-45)
    return near if is_simple else value.real


def is_rational(value: Value) -> bool:
    """Whether a number, or each entry of a matrix, is a fraction."""
    return all(map(is_rational, cells(value))) if is_matrix(value) else is_fraction(value)


def is_fraction(value: Value) -> TypeGuard[Fraction | int]:
    """Whether it is one rational number."""
    return type(value) is Fraction or isinstance(value, int)


def as_fraction(number: Value) -> Fraction:
    """A number as a fraction, to 15 digits if it is irrational."""
    if type(number) is Fraction:
        return number
    return Fraction(number if isinstance(number, int) else Decimal(_digits(precise(number))))


@lru_cache(maxsize=1024)
def _digits(number: complex) -> str:
    return str(PRECISE.nstr(number, _DIGITS, strip_zeros=False, min_fixed=-300, max_fixed=300))


def to_json(value: Value | str | list[Value]) -> Json:
    """A number is a string: a fraction, or 15 digits. A vector is a list, and a matrix a list of rows."""
    if type(value) is int or type(value) is Fraction:
        return str(value)
    if isinstance(value, bool | str):
        return value
    if isinstance(value, list) or is_matrix(value):
        return list(map(to_json, value if isinstance(value, list) else value.tolist()))
    return _digits(precise(value))


def places_for(number: Value, significant: int = SIGNIFICANT) -> int:
    """Decimal places that give so many significant figures; negative for a large number."""
    top, bottom = as_fraction(number).as_integer_ratio()
    return significant - 1 - math.floor(math.log10(abs(top)) - math.log10(bottom) + 1e-12) if top else 0


@lru_cache(maxsize=64)
def half_unit(places: int) -> Fraction:
    """By how much rounding to so many decimal places may miss."""
    return Fraction(1, 2) / Fraction(10) ** places


def rounded(number: Value, places: int | None = None) -> str:
    """A number rounded, as TeX; by default with one figure more than an answer needs."""
    size = as_fraction(number)
    if places is None and size and not _SMALLEST_ROUNDED < abs(size) < 10**9:
        power = SIGNIFICANT - 1 - places_for(size)
        return rf"{rounded(size / Fraction(10) ** power)} \times 10^{{{power}}}"
    places = max(0, places_for(size, SIGNIFICANT + 1)) if places is None else places
    whole = int((Decimal(size.numerator * 10**places) / size.denominator).to_integral_value(ROUND_HALF_UP))
    return f"{Decimal(whole).scaleb(-places):f}"


def ends(number: Value) -> TypeGuard[Fraction | int]:
    """Whether it is a short decimal."""
    return is_fraction(number) and 10**6 % number.denominator == 0 and -(10**12) < number < 10**12


def shown(value: Value, in_decimals: bool = False, places: int | None = None) -> str:
    """A value as TeX: exactly where that can be done."""
    if isinstance(value, Identity):
        return f"{shown(value.scale, in_decimals)} I"
    if is_matrix(value):
        is_plain = is_rational(value) and not in_decimals
        return latex.latex(value if is_plain else _entrywise(value, lambda cell: shown(cell, in_decimals, places)))
    if in_decimals and ends(value):
        return latex.decimal(value)
    return latex.latex(value) if is_exact(value) else rounded(value, places)


def _entrywise(value: Array, write: Callable[[Value], str]) -> Array:
    return array([write(cell) for cell in cells(value)]).reshape(value.shape)


def equals(value: Value, in_decimals: bool = False, places: int | None = None) -> str:
    """What follows a name to give its value: `= 2/3 ≈ 0.6667`. A fraction gets its decimal among decimals."""
    if isinstance(value, Identity):
        return f"= {shown(value)}"
    numbers = cells(value)
    is_long = any(is_rational(each) and each.denominator > 1000 and not ends(each) for each in numbers)
    wants_decimals = in_decimals or places is not None or any(isinstance(each, Surd) for each in numbers)
    exactly = f"= {shown(value, in_decimals or places is not None)}"
    if not (_is_inexact(value) or wants_decimals) or all(map(ends, numbers)):
        return exactly

    def roughly(number: Value) -> str:
        return latex.decimal(number) if ends(number) else rounded(number, places)

    about = r"\approx " + (latex.latex(_entrywise(value, roughly)) if is_matrix(value) else roughly(value))
    return about if _is_inexact(value) or is_long else f"{exactly} {about}"


def also_as_decimal(number: Value) -> str:
    """What follows an exact value in a sentence."""
    if not is_fraction(number) or 10**4 % number.denominator:
        return f" (about ${rounded(number, places_for(number))}$)"
    return f" (or ${latex.decimal(number)}$)" if number.denominator > 1 else ""


def significant_digits(number: Fraction | int) -> int:
    """The digits of a decimal that ends; more than any such for one that does not."""
    decimal = Decimal(number.numerator) / number.denominator  # which rounds 10^40 + 1 to a short number
    is_all = decimal.as_integer_ratio() == number.as_integer_ratio()
    return len(decimal.normalize().as_tuple().digits) if is_all else getcontext().prec


def scientific(size: Fraction | int) -> tuple[Fraction, int] | None:
    """The digits and the power of ten of a positive number that is short only when it is written so."""
    if not size or _SMALLEST_PLAIN <= size < 10**6 or significant_digits(size) > SIGNIFICANT + 1:
        return None
    power = SIGNIFICANT - 1 - places_for(size)
    return size / Fraction(10) ** power, power


def tolerance(number: Value) -> Fraction:
    """By how much a typed decimal may miss the answer of a formula or an example. A short one is wanted exactly."""
    if not is_fraction(number):
        return half_unit(places_for(number))
    if significant_digits(number) <= SIGNIFICANT:
        return Fraction(0)
    is_a_share = abs(number.numerator) < number.denominator <= 10 * abs(number.numerator)  # as 0.51 for 99/194
    return half_unit(places_for(number) - 1 if is_a_share else places_for(number))


def is_short_fraction(value: Value) -> bool:
    """Whether it is worth showing as a fraction among decimals."""
    return is_fraction(value) and value.denominator <= _SHORT_DENOMINATOR and abs(value.numerator) < 1000


def result(value: Value) -> str:
    """As `equals`, for a value that was computed from decimals, and may be of any size."""
    if is_matrix(value) or is_short_fraction(value):
        return equals(value, in_decimals=True)
    if is_fraction(value) and (parts := scientific(abs(Fraction(value)))):
        return rf"= {'-' if value < 0 else ''}{latex.decimal(parts[0])} \times 10^{{{parts[1]}}}"
    if ends(value) and significant_digits(value) <= 2 * SIGNIFICANT:
        return f"= {latex.decimal(value)}"
    is_short = isinstance(value, Surd) and len(shown(value)) <= _SHORT_SURD
    return equals(value) if is_short else rf"\approx {rounded(value)}"
