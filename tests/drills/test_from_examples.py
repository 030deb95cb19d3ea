"""A worked example is redrawn with new numbers, or skipped where one of its numbers cannot be traced."""

import math
import re

import numpy as np
import pytest

from tests.drills.found import example
from tests.drills.test_from_formulas import drawn, numbers, reasons
from tests.support.needs import copy_shared
from tests.support.vault import TestVault

Z_SCORE = example(
    r"**Setup**: A score of $x = 85$, where $\mu = 70$ and $\sigma = 6$. Find $z$.",
    r"**Step 1**: $$d = 85 - 70 = 15$$",
    r"**Step 2**: $$z = \frac{15}{6} = 2.5$$",
)


def test_the_steps_are_the_users_own_with_new_numbers():
    for variant in drawn(Z_SCORE, "example"):
        x, mean, spread = (int(variant.given[name]) for name in ("x", r"\mu", r"\sigma"))
        assert math.isclose(numbers(variant.answer["z"]), (x - mean) / spread)
        assert f"A score of $x = {x}$" in variant.question and "Step" not in variant.question
        assert variant.steps[0] == f"$$d = {x} - {mean} = {x - mean}$$"


def test_shares_that_sum_to_one_still_do():
    text = example(
        "The model gives $p = (0.2, 0.7, 0.1)$. Find the impurity $G$.",
        "$$G = 1 - (0.2^2 + 0.7^2 + 0.1^2) = 1 - 0.54 = 0.46$$",
    )
    for variant in drawn(text, "example"):
        shares = numbers(variant.given["p"])
        assert math.isclose(shares.sum(), 1) and math.isclose(numbers(variant.answer["G"]), 1 - shares @ shares)


def test_a_total_that_is_not_worked_out_follows_its_parts():
    text = example(
        "Of the mails, 90 are caught, 35 missed and 75 rightly let through. Find the share $a$ that is right.",
        r"$$a = \frac{90 + 75}{200} = 0.825$$",
    )
    for variant in drawn(text, "example"):
        caught, missed, through = map(int, re.findall(r"\d+", variant.question))
        assert math.isclose(numbers(variant.answer["a"]), (caught + through) / (caught + missed + through))


def test_squared_deviations_follow_the_data():
    text = example(
        r"**Setup**: The data are $3, 7, 12, 18$. Find $v$.",
        r"**Step 1**: $$m = \frac{3 + 7 + 12 + 18}{4} = 10$$",
        r"**Step 2**: $$v = \frac{49 + 9 + 4 + 64}{4} = 31.5$$",
    )
    for variant in drawn(text, "example"):
        data = list(map(int, re.findall(r"\d+", variant.question)))
        assert math.isclose(numbers(variant.answer["v"]), np.var(data))


def test_a_remark_after_the_result_is_left_off():
    for variant in drawn(Z_SCORE + "> A score of 85 is unusually high.\n", "example"):
        assert "unusually" not in " ".join(variant.steps)


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("= 2.5", "= 3.5", "does not follow"),
        ("= 2.5$$", "= 2.5$$ That beats 99.4 percent.", "99.4 in the example's working cannot be traced"),
        ("Find $z$", "The class has 31 pupils. Find $z$", "31 in the example's task is not used"),
        ("**Step 2**:", "**Step 2**: It is above the mean.", '"above" may not hold'),
        ("Find $z$.", "Find $z$. ![[curve.png]]", "picture"),
    ],
)
def test_an_example_that_cannot_be_reproduced_is_skipped_with_its_reason(old, new, reason):
    [given] = reasons(Z_SCORE.replace(old, new))
    assert reason in given


def test_a_number_inside_an_expectation_does_not_cost_the_note_its_cards(vault):
    text = example(
        "A die shows 2 or 7. Find $v$.",
        r"$$E(X^2) = \frac{2^2 + 7^2}{2} = 26.5$$",
        r"$$v = 26.5 - 1 = E(X^2) - 1$$",
    )
    plan = vault.plan(text + "\nOne? :: 1\n", drills="example")
    assert "One?" in [issued.card.front for issued in plan.outcome.issued]


def redrawn(plan):
    return [issued for issued in plan.outcome.issued if "drillbook::drill::example" in issued.card.tags]


def test_it_keeps_its_history_when_the_example_is_edited(vault):
    vault.write("Note.md", Z_SCORE)
    [first] = redrawn(vault.build(drills="example"))
    for changes in ((("A score of", "Take a score of"),), (("85", "88"), ("15", "18"), ("= 2.5", "= 3.0"))):
        for old, new in changes:
            vault.edit("Note.md", old, new)
        assert [each.entry.guid for each in redrawn(vault.build(drills="example"))] == [first.entry.guid]


def test_the_first_example_of_the_least_squares_sample_is_redrawn(tmp_path):
    text = (copy_shared("samples", tmp_path / "samples") / "Ordinary least squares.txt").read_text("utf-8")
    for variant in drawn(text, "example"):
        x, y = np.array(re.findall(r"\((\d+), (\d+)\)", variant.question), dtype=float).T
        assert np.allclose(numbers(variant.answer[r"\theta^*"]), np.polyfit(x, y, 1)[::-1])
        assert len(variant.steps) == 5 and "Verification" not in variant.steps[-1]


def test_the_course_gets_drills_in_its_deck_only_once_its_examples_are_mended(tmp_path):
    course = TestVault(copy_shared("course", tmp_path / "course"))
    bayes, logistic = "Bayes Gaussians and MLE.md", "Logistic regression.md"

    def sources(origin):
        cards = (issued.card for issued in course.plan(drills=origin).outcome.issued)
        return {card.source for card in cards if f"drillbook::drill::{origin}" in card.tags}

    assert (sources("formula"), sources("example")) == (set(), set())
    course.edit(bayes, "0.76", "0.67")
    course.edit(logistic, r"-0.05 \\ -0.1", r"0.05 \\ 0.1")
    assert sources("example") == {bayes, logistic}
