"""What is still a guess once an example's own results are reproduced. Its drill is then only suggested."""

import re
from collections import Counter
from fractions import Fraction

from drillbook.drills.from_notes.examples.task import SMALL
from drillbook.drills.from_notes.examples.template import ExampleTemplate
from drillbook.drills.from_notes.examples.trace import TracedNumerals
from drillbook.drills.words import DrillWords, says

_MATRIX = re.compile(r"\\begin\{.?matrix\}(?:(?!\\end).)*?&.*?\\end", re.DOTALL)
_PART_OF_ANY_FORMULA = frozenset(map(Fraction, "0 1 2 100 1/2 10 60 180 360 1000".split()))


def changing_matrix(template: ExampleTemplate) -> str:
    """It may have to be symmetric, or to have whole eigenvalues."""
    matrices = [range(*found.span()) for found in _MATRIX.finditer(template.task.text)]
    has_one = any(numeral.start in matrix for numeral, _ in template.slots for matrix in matrices)
    return "Its matrix may need a property that new numbers would lose." if has_one else ""


def looks_elsewhere(template: ExampleTemplate) -> str:
    """As "the cart above" does."""
    return "Its task may lean on another part of the note." if says(DrillWords.ELSEWHERE, template.task.text) else ""


def number_from_nowhere(template: ExampleTemplate) -> str:
    """The reader would have to know it by heart."""
    known = _PART_OF_ANY_FORMULA | {each.value for each in template.task.givens}
    for numeral, term in _traced_by_value(template):
        if (numeral.value.denominator > 1 or numeral.value > SMALL) and not term.givens and numeral.value not in known:
            return f"Its working uses {numeral.written}, which its task does not give."
    return ""


def given_or_coefficient(template: ExampleTemplate) -> str:
    """With a = 4, only one 4 of b² − 4·4·c may change."""
    stated = Counter(each.value for each in template.task.givens)
    givens = template.trace.givens.keys() - template.data
    uses = Counter(each.value for each, term in _traced_by_value(template) if term.varies and each.value in givens)
    for value, times in uses.items():
        if value.denominator == 1 and value <= SMALL and times > stated[value]:
            return f"One {value} in its working may be part of the formula, and not the {value} of its task."
    return ""


def _traced_by_value(template: ExampleTemplate) -> TracedNumerals:
    return [(numeral, term) for numeral, term in template.trace.by_value_alone if numeral.start < template.asked.end]


GUESSES = [changing_matrix, looks_elsewhere, number_from_nowhere, given_or_coefficient]


def guess_in(template: ExampleTemplate) -> str:
    """The first, as a reason for the user, or nothing."""
    return next(filter(None, (rule(template) for rule in GUESSES)), "")
