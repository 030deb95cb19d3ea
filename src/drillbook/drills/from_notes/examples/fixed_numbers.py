"""The numbers of a worked example that must stay as they are. Each rule names some."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from fractions import Fraction

from drillbook.drills.from_notes.constants import OF_THE_WORLD
from drillbook.drills.from_notes.examples.numerals import numbers_in_words
from drillbook.drills.from_notes.examples.task import Task
from drillbook.drills.words import DrillWords, either

_BEFORE_A_PLAIN_VALUE = re.compile(r"(?:[=($,&\[}]|\\\\|\\approx)\s*-?\s*\Z")
_AFTER_A_PLAIN_VALUE = re.compile(
    r"\s*(?:[$,)&\].;]|\\(?:\\|end|text|mathrm|%|q?quad|right|[ ,;])|\^\{?\\circ|\\times 10)"
)


def parts_of_a_formula(task: Task) -> Iterator[Fraction]:
    """The 3 of y = 3x is no given, as that of x = 3 is."""
    text = task.example.text
    for each in (each for each in task.givens if each.is_in_maths):
        follows_a_sign = _BEFORE_A_PLAIN_VALUE.search(text, max(0, each.start - 12), each.start)
        if not (follows_a_sign and _AFTER_A_PLAIN_VALUE.match(text, each.end)):
            yield each.value


def facts_of_the_world(task: Task) -> Iterator[Fraction]:
    """As in "6-sided", "3rd", "2:1" and "52 cards"."""
    text, follows = task.example.text, re.compile(rf"[- ]?{either(DrillWords.OF_THE_WORLD)}\b|[/:×x^][0-9]")
    for each in task.givens:
        is_a_second_part = re.search(r"[0-9][/:×x^]\Z", text[max(0, each.start - 2) : each.start])
        if is_a_second_part or follows.match(text, each.end) or each.value in OF_THE_WORLD:
            yield each.value


def measured_values(task: Task) -> Iterable[Fraction]:
    """0, 1 and a number of three figures or more have no others like them."""
    return (each.value for each in task.givens if len(each.alike) < 2)


def equal_shares(task: Task) -> Iterator[Fraction]:
    """As 0.5 and 0.5, which make a whole."""
    shares = Counter(each.value / 100 if each.is_percent else each.value for each in task.givens)
    for share, times in shares.items():
        if 0 < share < 1 and share.numerator == 1 and share * times >= 1:
            yield from (share, 100 * share)


def said_in_words(task: Task) -> Iterable[Fraction]:
    """ "Four" would not change with the 4."""
    return numbers_in_words(f"{task.example.title} {task.example.text}")


def confidence_levels(task: Task) -> Iterable[Fraction]:
    """1.96 would not change with the 95%."""
    return task.confidence_levels


def in_the_title(task: Task) -> Iterable[Fraction]:
    """The title is shown as it is. Its first number only counts the examples."""
    return map(Fraction, re.findall(r"[0-9]+(?:\.[0-9]+)?", re.sub(r"^\D*[0-9.]+|[1-3]D", "", task.example.title)))


FIXED_NUMBERS = [
    parts_of_a_formula,
    facts_of_the_world,
    measured_values,
    equal_shares,
    said_in_words,
    confidence_levels,
    in_the_title,
]


def fixed_numbers(task: Task) -> set[Fraction]:
    """Those of all the rules."""
    return {value for rule in FIXED_NUMBERS for value in rule(task)}
