"""Types the right answer and each known mistake into every variant of every built-in kind."""

from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import partial

import pytest

from drillbook.drills.builtin.catalogue import catalogue
from drillbook.drills.builtin.pools import kind_variants
from tests.marking.cases import in_the_terminal

FULL_WIDTH = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}


def decimal(number, figures=8):
    rounded = Context(figures, ROUND_HALF_UP).divide(Decimal(number.numerator), number.denominator)
    return f"{rounded.normalize():f}"


def shortest_decimals(wrong, right):
    """With the fewest figures, from three on, that tell the wrong cells from the right ones."""
    spellings = (partial(decimal, figures=figures) for figures in range(3, 20))
    return next(spelt(wrong, each) for each in spellings if spelt(wrong, each) != spelt(right, each))


def mixed(number):
    whole, rest = divmod(abs(number), 1)
    return f"{'−' if number < 0 else ''}{whole} {rest}" if whole and rest else str(number)


SPELLINGS = [
    str,
    decimal,
    mixed,
    lambda number: decimal(number).replace(".", ","),
    lambda number: decimal(number).translate(FULL_WIDTH),
    lambda number: f"{Decimal(decimal(number)):,}",
    lambda number: f"{decimal(number * 100)} %",
    lambda number: f"{float(number):.7e}".replace("e", " × 10^"),
    lambda number: f"y = {2 * number.numerator} ÷ {2 * number.denominator}",
]


def spelt(cells, spelling):
    return [cell if cell in ("yes", "no") else spelling(Fraction(cell)) for cell in cells]


def answers_to(key):
    """Each with whether it is right. A wrong one has the name of its part."""
    right = {part["name"]: part["cells"] for part in key["parts"]}
    for spelling in SPELLINGS:
        yield {name: spelt(cells, spelling) for name, cells in right.items()}, None
    yield {name: [f"({', '.join(cells)})" if cells[1:] else "".join(cells)] for name, cells in right.items()}, None
    for mistake in key["mistakes"]:
        yield {**right, mistake["name"]: shortest_decimals(mistake["cells"], right[mistake["name"]])}, mistake["name"]


def is_fair(marked, wrong_part):
    if wrong_part is None:
        return marked["overall"] == "right"
    [mark] = [each for each in marked["marks"] if each["name"] == wrong_part]
    return mark["status"] == "wrong" and mark["message"]


@pytest.mark.parametrize("kind", catalogue())
def test_right_answers_are_right_and_known_mistakes_are_wrong(kind, on_the_card):
    """The card marks them all. Python, which is slower, marks every twenty-third as well."""
    keys = [each.key for level in catalogue()[kind].level_numbers for each in kind_variants(kind, level, 0)]
    answers = {(str(key), str(typed)): (key, typed, wrong) for key in keys for typed, wrong in answers_to(key)}
    cases = list(answers.values())
    marked = on_the_card([case[:2] for case in cases])
    assert [case for case, marks in zip(cases, marked, strict=True) if not is_fair(marks, case[2])] == []
    assert [in_the_terminal(*case[:2]) for case in cases[::23]] == marked[::23]
