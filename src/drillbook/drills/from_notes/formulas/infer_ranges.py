"""Decides which numbers each quantity of a formula may take: by its place, by the note, and then by convention."""

import re
from collections.abc import Mapping
from fractions import Fraction

from drillbook.drills import ranges
from drillbook.drills.from_notes import meanings
from drillbook.drills.from_notes.constants import CONSTANTS, NaturalConstant
from drillbook.drills.from_notes.formulas import places
from drillbook.drills.from_notes.formulas.quantities import Quantity
from drillbook.drills.from_notes.formulas.reading import FormulaReading
from drillbook.drills.from_notes.spelling import around
from drillbook.drills.ranges import Range
from drillbook.drills.words import QuantityWords, says
from drillbook.maths.syntax.tree import Cases, Function, Product, Symbol, is_call
from drillbook.model.card import CannotMakeCard

Constants = Mapping[Quantity, NaturalConstant]
_NUMBER = r"(-?[0-9]{1,4}(?:\.[0-9]{1,3})?)"
_STATES_A_RANGE = re.compile(r"\\in[\[(\\]|<|\\le")
_BELOW = r"(?:<|\\leq?)"
_PREDICTIONS = (r"\haty", "p", r"\hatp", "q", "a", "h", r"\sigma")
_TARGETS = ("y", "t")


def constants_in(reading: FormulaReading) -> Constants:
    """The quantities that are constants of nature."""
    return {each: constant for each in reading.quantities if (constant := _constant(each, reading))}


def infer_ranges(reading: FormulaReading, constants: Constants) -> dict[Quantity, Range]:
    """The numbers for each quantity, in reading order. Raises CannotMakeCard."""
    inferred = {each: _inferred(each, reading, constants) for each in reading.quantities}
    told = {each: its for each, its in inferred.items() if its and not (each in constants or each.index or each.shape)}
    return {each: its or _like_its_partner(each, told) for each, its in inferred.items()}


def _inferred(quantity: Quantity, reading: FormulaReading, constants: Constants) -> Range | None:
    if quantity in constants:
        return Range((Fraction(constants[quantity].value),))
    extreme_first = sorted(constants.values(), key=lambda constant: not constant.is_extreme)
    for constant in extreme_first:
        if found := constant.partners.get(quantity.key) or constant.partners.get(quantity.letter):
            return found
    if extreme_first and extreme_first[0].is_extreme and not places.is_an_angle(quantity):
        raise CannotMakeCard(f"It does not say how large {quantity.name} may be.")
    return next(filter(None, (rule(quantity, reading) for rule in RANGE_RULES)), None)


def _like_its_partner(quantity: Quantity, told: Mapping[Quantity, Range]) -> Range:
    """A letter of which nothing is known is of the size of what it is subtracted from, as T is in T − T_r."""
    own = places.differences_around(quantity)
    for partner, its in told.items():
        if any(one is other for one in own for other in places.differences_around(partner)):
            return its if its.options[1:] else ranges.like(Fraction(f"{float(its.options[0]):.2g}"))
    return meanings.POSITIVE


def _constant(quantity: Quantity, reading: FormulaReading) -> NaturalConstant | None:
    named = [each for each in CONSTANTS if quantity.key in (each.name, *each.other_names)]
    if not named or places.is_added_to_a_number(quantity):  # as a quantity with a unit never is
        return None
    for legend in _legend(quantity, reading)[:1]:
        if says(QuantityWords.NO_CONSTANT, legend) or not says(QuantityWords.CONSTANT, legend):
            return None
    return next((each for each in named if _is_meant(each, reading)), None)


def _is_meant(constant: NaturalConstant, reading: FormulaReading) -> bool:
    is_in_its_place = constant.usual_place and re.search(constant.usual_place, reading.key)
    if is_in_its_place and not reading.note.mentions(QuantityWords.ON_LEARNING):
        return True
    # A long note names many constants, so a common letter must also stand with those that go with it.
    has_company = any(each.key in constant.partners or each.letter in constant.partners for each in reading.quantities)
    if constant.usual_place and constant.partners and not has_company:
        return False
    return constant.words is None or reading.note.mentions(constant.words)


def _legend(quantity: Quantity, reading: FormulaReading) -> list[str]:
    return reading.legend(quantity.name) or reading.legend(f"{quantity.name}_{quantity.index}")


def _is_a_prediction(quantity: Quantity) -> bool:
    return quantity.letter in _PREDICTIONS and places.is_logged(quantity)


def _is_an_exponent(quantity: Quantity) -> bool:
    return any(base != Symbol("e") for base in places.bases_under(quantity))


def _is_in_a_steep_function(quantity: Quantity) -> bool:
    return bool(places.bases_under(quantity)) or places.is_under(
        quantity, Function.EXP, Function.TANH, *places.OF_ANGLES
    )


def array_entry(quantity: Quantity, reading: FormulaReading) -> Range | None:
    """Vectors and matrices have small whole entries."""
    return meanings.ENTRY if quantity.shape else None


def number_of_rows(quantity: Quantity, reading: FormulaReading) -> Range | None:
    """The m of a mean over the rows of X and y."""
    rows = [each.shape[0] for each in reading.quantities if each.shape and each.letter.endswith(("y", "X"))]
    return Range((Fraction(rows[0]),)) if rows and quantity.key in ("n", "N", "m") else None


def angle(quantity: Quantity, reading: FormulaReading) -> Range | None:
    """It is given in degrees."""
    return meanings.DEGREES if places.is_an_angle(quantity) else None


def probability(quantity: Quantity, reading: FormulaReading) -> Range | None:
    """As P(A), the f_X(x) that a sum runs over, or the Q(x) of a KL divergence."""
    is_a_distribution = (quantity.index and quantity.key.startswith("f_X(")) or (
        quantity.letter == "Q" and "KL" in reading.key
    )
    is_one = is_a_distribution or is_call(quantity.written, Function.PROBABILITY)
    return meanings.PROBABILITY if is_one else None


def variance(quantity: Quantity, reading: FormulaReading) -> Range | None:
    """As Var(X)."""
    return meanings.POSITIVE if is_call(quantity.written, Function.VARIANCE) else None


def under_a_factorial(quantity: Quantity, reading: FormulaReading) -> Range | None:
    """The n and k of "n choose k"."""
    if not places.is_under(quantity, Function.FACTORIAL, Function.BINOMIAL):
        return None
    return meanings.TRIALS if quantity.letter in ("n", "N") else meanings.FEW


def size_of_a_set(quantity: Quantity, reading: FormulaReading) -> Range | None:
    """As |S|."""
    return meanings.COUNT if is_call(quantity.written, Function.ABS) else None


def binary_label(quantity: Quantity, reading: FormulaReading) -> Range | None:
    """The y of y log p + (1 − y) log(1 − p) is 0 or 1. In a mixture, as ya + (1 − y)b, it is a share."""
    is_a_target = quantity.letter in _TARGETS or (quantity.letter in ("x", "k") and _is_an_exponent(quantity))
    if not is_a_target or places.is_logged(quantity):
        return None
    if any(map(_is_a_prediction, reading.quantities)):
        return meanings.LABEL
    if places.is_complemented(quantity):
        return meanings.LABEL if re.search(r"\^|\\log|\\ln", reading.key) else meanings.PROBABILITY
    return None


def signed_label(quantity: Quantity, reading: FormulaReading) -> Range | None:
    """A classifier with a margin has the labels ±1, and predicts any number."""
    if quantity.letter in (*_TARGETS, r"\haty") and says(
        QuantityWords.ON_MARGINS, f"{reading.note.name} {reading.title}"
    ):
        return meanings.REAL if quantity.letter == r"\haty" else meanings.SIGNED_LABEL
    return None


def predicted_probability(quantity: Quantity, reading: FormulaReading) -> Range | None:
    """The p under the logarithm of a loss or an entropy."""
    is_one = _is_a_prediction(quantity) and (quantity.index or reading.has_letter(*_TARGETS))
    return meanings.PROBABILITY if is_one else None


def exponent(quantity: Quantity, reading: FormulaReading) -> Range | None:
    """It is small and whole, and n is at least k."""
    if not _is_an_exponent(quantity) or quantity.letter == r"\gamma":
        return None
    return meanings.TRIALS if quantity.letter in ("n", "N") and reading.has_letter("k") else meanings.FEW


def stated_range(quantity: Quantity, reading: FormulaReading) -> Range | None:
    """The note writes x ∈ [0, 5], 0 < x < 5, x ∈ {1, 2}, |x| < 1 or x ∈ ℕ nearby."""
    near = (key for key in reading.formulas_nearby if quantity.key in key and _STATES_A_RANGE.search(key))
    for before, rest in (place for key in near for place in around(quantity.key, key)):
        if re.match(r"[A-Za-z\\_^]", before[-1:]):  # it is a part of another name
            continue
        after = re.sub(r"\A_[ijk]", "", rest)
        low, high = re.search(rf"{_NUMBER}<\Z", before), re.match(rf"{_BELOW}{_NUMBER}", after)
        interval = re.match(rf"\\in[\[(]{_NUMBER},{_NUMBER}[\])]", after)
        if ends := interval.groups() if interval else (low[1], high[1]) if low and high else ():
            return ranges.between(*map(Fraction, ends)) if Fraction(ends[0]) < Fraction(ends[1]) else None
        if listed := re.match(r"\\in\\((?:[-+]?[0-9]{1,3},){1,9}[-+]?[0-9]{1,3})\\", after):
            return ranges.range_of(listed[1].replace(",", " "))
        if before.endswith("|") and after.startswith("|<1"):
            return meanings.CORRELATION
        if re.match(r"\\in\\mathbb[NZ](?!\^)", after):
            return meanings.COUNT
    return None


def legend(quantity: Quantity, reading: FormulaReading) -> Range | None:
    """By its own name or the words that explain it. A change of temperature, or a softmax's, is not in kelvins."""
    found = next(filter(None, map(meanings.meaning_in, (quantity.key, *_legend(quantity, reading)[:2]))), None)
    if found is not meanings.TEMPERATURE:
        return found
    return None if quantity.key.startswith(r"\Delta") or reading.note.mentions(QuantityWords.ON_SOFTMAX) else found


def mass_or_height(quantity: Quantity, reading: FormulaReading) -> Range | None:
    """In kilograms or in metres, it gets a size that suits a person as well as a thing."""
    letter, words = quantity.key.lower(), " ".join(_legend(quantity, reading)[:2])
    if says(QuantityWords.IN_KILOGRAMS, words) and (letter == "m" or says(QuantityWords.MASS, words)):
        return meanings.BODY_MASS
    if says(QuantityWords.IN_METRES, words) and (letter == "h" or says(QuantityWords.HEIGHT, words)):
        return meanings.BODY_HEIGHT
    return None


def example_value(quantity: Quantity, reading: FormulaReading) -> Range | None:
    """Like the number that the note gives it nearby, as in m = 1200."""
    if quantity.index or places.bases_under(quantity) or places.is_under(quantity, Function.EXP):
        return None
    values = (
        key.removeprefix(f"{quantity.key}=") for key in reading.formulas_nearby if key.startswith(f"{quantity.key}=")
    )
    number = next(filter(None, (re.fullmatch(r"(-?[0-9]{1,6}(?:\.[0-9]{1,4})?)[.,]?", each) for each in values)), None)
    return ranges.like(value) if number and abs(value := Fraction(number[1])) not in (0, 1) else None


def share(quantity: Quantity, reading: FormulaReading) -> Range | None:
    """As p in 1 − p."""
    return meanings.PROBABILITY if places.is_complemented(quantity) else None


def usual_letter(quantity: Quantity, reading: FormulaReading) -> Range | None:
    """By the subject of the note. An n under a root is a square."""
    for name in (quantity.key, quantity.letter):
        subjects = (each for each in meanings.SUBJECTS if name in each.letters and reading.note.mentions(each.words))
        if found := next((each.letters[name] for each in subjects), meanings.IN_ANY_SUBJECT.get(name)):
            is_a_sample = found is meanings.COUNT and name in ("n", "N") and places.is_under(quantity, Function.ROOT)
            return meanings.SAMPLE_SIZE if is_a_sample else found
    return None


def rate(quantity: Quantity, reading: FormulaReading) -> Range | None:
    """The factors in e^(kt) or sin(ωt) are small, so that their product is."""
    is_a_factor = all(each and isinstance(each[0], Product) for each in places.parents(quantity))
    return meanings.SMALL if is_a_factor and reading.quantities[1:] and _is_in_a_steep_function(quantity) else None


def expected_count(quantity: Quantity, reading: FormulaReading) -> Range | None:
    """The E beside the observed counts O of a χ² test."""
    return meanings.COUNT if quantity.key == "E" and quantity.index and reading.has_letter("O") else None


def datum(quantity: Quantity, reading: FormulaReading) -> Range | None:
    """Every other list holds digits."""
    return meanings.DATA if quantity.index else None


def signed_input(quantity: Quantity, reading: FormulaReading) -> Range | None:
    """The x of a function with branches, or of an activation, is also tried below zero."""
    has_branches = reading.right.holds(Cases) or reading.right.calls(Function.MAX, Function.MIN, Function.ABS)
    is_an_activation = len(reading.quantities) == 1 and _is_in_a_steep_function(quantity)
    return meanings.REAL if quantity.key in ("x", "z") and (has_branches or is_an_activation) else None


# The first rule that knows something decides.
RANGE_RULES = [
    *(array_entry, number_of_rows, angle, probability, variance, under_a_factorial, size_of_a_set),  # by its place
    *(binary_label, signed_label, predicted_probability, exponent),
    *(stated_range, legend, mass_or_height, example_value),  # by the note
    *(share, usual_letter, rate, expected_count, datum, signed_input),  # by convention
]
