"""The ways in which people write one number. Where several fit, each gives a reading."""

import re
from collections.abc import Callable

from drillbook.drills.marking.conventions import Conventions
from drillbook.drills.marking.formula import TypedTerm, number

# The number that a text opens with, and how many characters it takes.
Numeral = tuple[TypedTerm, int]


def _fraction(top: int, bottom: int) -> TypedTerm:
    return TypedTerm("/", (number(str(top)), number(str(bottom))))


def mixed_number(text: str) -> Numeral | None:
    """1 1/2"""
    found = re.match(r"([0-9]+) ([1-9][0-9]*)/([0-9]+)(?![0-9^]|\.[0-9])", text)
    if not found or int(found[2]) >= int(found[3]):
        return None
    return TypedTerm(
        "()", (TypedTerm("mixed", (number(found[1]), _fraction(int(found[2]), int(found[3])))),)
    ), found.end()


def recurring_decimal(text: str) -> Numeral | None:
    """0.1(6), 0.1666... or 0.16̅"""
    found = re.match(r"([0-9]+)[.,]([0-9]*?)(?:\(([0-9]+)\)|([0-9]+?)\4+\.\.+|((?:[0-9][\u0304\u0305\u0307])+))", text)
    if not found:
        return None
    start, period = found[1] + found[2], re.sub("[^0-9]", "", found[3] or found[4] or found[5])
    bottom = int("9" * len(period) + "0" * len(found[2]))
    return TypedTerm("()", (_fraction(int(start + period) - int(start), bottom),)), found.end()


def decimal(text: str) -> Numeral | None:
    """2.205, 2,205, 2'205, .5 or 1.414..."""
    found = re.match(r"([0-9]*)(?:\.|(?<=[0-9])[,'])([0-9]+)(?![0-9]|\.[0-9])(?:\.\.+)?", text)
    return (number(f"{found[1] or 0}.{found[2]}"), found.end()) if found else None


def places_in_threes(text: str) -> Numeral | None:
    """0.138 462"""
    found = re.match(r"([0-9]+)[.,]((?:[0-9]{3} )+[0-9]{1,3})(?![0-9]|\.[0-9])", text)
    return (number(f"{found[1]}.{found[2].replace(' ', '')}"), found.end()) if found else None


def grouped_in_thousands(text: str) -> Numeral | None:
    """2,205.5, 2.205,5, 2 205, 2'205 or, as in India, 1,02,205"""
    found = re.match(
        r"([1-9][0-9]{0,2}(?=([,.' _]))(?:\2[0-9]{2})*(?:\2[0-9]{3})+)(?![0-9])(?:(?!\2)[.,]([0-9]+))?", text
    )
    if not found:
        return None
    return number(found[1].replace(found[2], "") + (f".{found[3]}" if found[3] else "")), found.end()


def whole_number(text: str) -> Numeral | None:
    """2205, also before a comma that parts a list, or before a dot that multiplies"""
    found = re.match(r"(?!0·)[0-9]+(?![0-9]|\.[0-9])", text)
    return (number(found[0]), found.end()) if found else None


def raised_decimal_point(text: str) -> Numeral | None:
    """0·138"""
    found = re.match(r"([0-9]+)·(?!10\^)([0-9]+)(?![0-9]|\.[0-9])", text)
    return (number(f"{found[1]}.{found[2]}"), found.end()) if found else None


NUMERALS: list[Callable[[str], Numeral | None]] = [
    mixed_number,
    decimal,
    recurring_decimal,
    places_in_threes,
    grouped_in_thousands,
    whole_number,
    raised_decimal_point,
]


def read_numeral(text: str, conventions: Conventions) -> Numeral | None:
    """The number that the text opens with, with its power of ten if that is written as in 6.63e-19."""
    fitting = {form.__name__: numeral for form in NUMERALS if (numeral := form(text))}
    if not fitting:
        return None
    separator = text.lstrip("0123456789")[:1]
    term, length = conventions.choose(f"{separator} in {' or '.join(fitting)}", list(fitting.values()))
    power = re.match(r" ?[eE] ?([+-]?[0-9]{1,3})(?![0-9])", text[length:])
    if term.kind != "number" or not power:
        return term, length
    if re.match("(?!1e)[0-9]+ ?e ?[+-]", text) and conventions.allow("2e+1 is a sum"):
        return term, length
    return number(f"{term.text}e{int(power[1])}"), length + power.end()
