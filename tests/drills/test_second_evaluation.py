"""The first evaluation is broken in several ways. The second must keep every wrong answer off the cards."""

import math
import re
from fractions import Fraction

import numpy as np
import pytest

from drillbook.drills import substitution, values
from drillbook.drills.from_notes.drill import NOT_CONFIRMED
from drillbook.drills.from_notes.examples import drill as example_drill
from drillbook.drills.from_notes.examples import template
from drillbook.drills.from_notes.formulas import drill as formula_drill
from drillbook.drills.second_evaluation import agree, entries, evaluated
from drillbook.maths.evaluation.evaluate import Evaluator
from drillbook.maths.syntax.parser import parse_text
from drillbook.maths.syntax.tree import Number, Power, Product, Quotient, Sign, Sum, Symbol
from tests.drills.found import example, note, numbers_in, search

# Each has a difference, a square and a quotient: u = (a - b)² / c.
NOTES = {
    "formula": note("Spread", r"u = \frac{(a - b)^2}{c}", r"$$u = \frac{(9 - 3)^2}{4} = 9$$"),
    "example": example(
        "Take $a = 85$, $b = 70$ and $c = 25$. Find $u$.", "$$d = 85 - 70 = 15$$", r"$$u = \frac{15^2}{25} = 9$$"
    ),
}


def misreading(kind, misread):
    """Makes the first evaluator take one kind of node for another."""

    def breaks(patch):
        value = Evaluator.value
        patch.setattr(Evaluator, "value", lambda self, node: value(self, misread(node) if type(node) is kind else node))

    return breaks


def miscounting(wrong):
    """Makes each result of the first evaluation wrong."""

    def breaks(patch):
        computed = values.computed
        patch.setattr(values, "computed", lambda *given: (list(map(wrong, computed(*given)[0])), 0))

    return breaks


BREAKS = {
    "a sum is one too many": misreading(Sum, lambda node: Sum((*node.terms, Number("1")))),
    "a square is a tenfold": misreading(Power, lambda node: Product((Number("10"), node.base), (Sign.DOT,))),
    "a quotient is doubled": misreading(Quotient, lambda node: Quotient(Sum((node.top, node.top)), node.bottom)),
    "a large result is one too many": miscounting(lambda value: value + 1 if value > 8 and value % 5 else value),
    "a result is cut to a whole number": miscounting(lambda value: Fraction(math.ceil(value))),
}


def variants_of(text):
    """The drill is held, so it is made even though the checks, which share the first evaluator, doubt the note."""
    return [variant for drill in search(text, is_held=True)[0] for variant in drill.pool()]


def wrong_ones(text):
    def is_right(variant):
        a, b, c = (numbers_in(variant.given[name])[0] for name in "abc")
        return numbers_in(variant.answer["u"]) == [(a - b) ** 2 / c]

    return [variant for variant in variants_of(text) if not is_right(variant)]


def always_confirm(patch):
    for drill in (formula_drill.FormulaDrill, example_drill.ExampleDrill):
        patch.setattr(drill, "is_confirmed", lambda *_: True)


@pytest.mark.parametrize("text", NOTES.values(), ids=NOTES)
def test_with_nothing_broken_the_pool_is_full_and_right(text):
    assert len(variants_of(text)) == 20 and wrong_ones(text) == []


@pytest.mark.parametrize("breaks", BREAKS.values(), ids=BREAKS)
@pytest.mark.parametrize("text", NOTES.values(), ids=NOTES)
def test_a_broken_first_evaluation_writes_no_wrong_answer(monkeypatch, text, breaks):
    breaks(monkeypatch)
    assert wrong_ones(text) == []
    always_confirm(monkeypatch)
    assert wrong_ones(text), "nothing but the second evaluation should have stopped it"


def test_a_number_that_is_put_in_wrongly_is_caught(monkeypatch):
    monkeypatch.setattr(substitution, "_written", lambda top, bottom, in_decimals: Number(str(top + 1)))
    assert wrong_ones(NOTES["formula"]) == []
    always_confirm(monkeypatch)
    assert wrong_ones(NOTES["formula"])


def test_a_step_that_is_printed_wrongly_is_caught(monkeypatch):
    written_like = template.written_like

    def misprinted(numeral, value, *rest):
        return written_like(numeral, value + 1 if numeral.value == 15 else value, *rest)

    def false_steps():
        steps = (re.search(r"(\d+) - (\d+) = (\d+)", " ".join(each.steps)) for each in variants_of(NOTES["example"]))
        return [step for step in steps if int(step[1]) - int(step[2]) != int(step[3])]

    monkeypatch.setattr(template, "written_like", misprinted)
    assert false_steps() == []
    always_confirm(monkeypatch)
    assert false_steps()


@pytest.mark.parametrize("text", NOTES.values(), ids=NOTES)
def test_the_user_is_told_when_the_two_never_agree(monkeypatch, text):
    miscounting(lambda value: 2 * value)(monkeypatch)
    drills, reasons = search(text)
    assert drills == [] and NOT_CONFIRMED in reasons


@pytest.mark.parametrize("second", [2.0001, -2.0, math.nan, math.inf, [2.0, 2.0]])
def test_nothing_agrees_but_the_same_value(second):
    assert agree(Fraction(2), 2.0000001) and not agree(Fraction(2), second)


@pytest.mark.parametrize("tex", ["2^I", "I + 2", r"\frac{3}{I}"])
def test_an_identity_among_numbers_has_no_value(tex):
    assert math.isnan(evaluated(parse_text(tex), {}))


@pytest.mark.parametrize(
    ("tex", "value"),
    [("A + 2I", [3, 2, 3, 6]), ("I - A", [0, -2, -3, -3]), (r"\frac{I + I}{4} A", [0.5, 1, 1.5, 2])],
)
def test_an_identity_takes_the_size_of_the_matrix_that_it_meets(tex, value):
    assert entries(evaluated(parse_text(tex), {Symbol("A"): np.array([[1.0, 2], [3, 4]])})) == value
