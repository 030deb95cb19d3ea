"""The shared table, and the rules that it rests on."""

import pytest

from drillbook.drills.marking.marker import MARKING_STEPS, mark, overall
from drillbook.drills.marking.notation import habits
from drillbook.drills.marking.numerals import NUMERALS
from tests.marking.cases import CASES, HABITS, SINGULAR, in_the_terminal, key, one, part, statuses
from tests.support.rules import assert_is_needed, name_of

FIXTURES = {
    **HABITS,
    "left_empty": one("2", blank=""),
    "not_understood": one("2", unreadable="2+"),
    "exactly_right": one("2205", "441/200", right="2,205"),
    "exactly_a_known_mistake": one("101/8", "63/5", known="12.6"),
    "could_be_either": one("37/77", "25/52", unreadable="0.481"),
    "cut_off_late": one("2/3", right="0.666"),
    "rounded_as_asked": one("8/57", "1/7", right="0.14"),
    "a_known_mistake_rounded": one("1/33", "1/34", known="0.03"),
    "rounded_too_coarsely": one("4/3", close="1.3"),
    "hangs_on_what_is_unchecked": one("24", unreadable="2 dozen"),
    "mixed_number": one("3/2", right="1 1/2"),
    "decimal": one("3/2", right="1,5"),
    "recurring_decimal": one("1/6", right="0.1(6)"),
    "places_in_threes": one("1/16", right="0.062 5"),
    "grouped_in_thousands": one("2205", right="2 205"),
    "whole_number": one("7", right="7"),
    "raised_decimal_point": one("69/500", right="0·138"),
}


@pytest.mark.parametrize(("key", "typed", "expected"), CASES, ids=[str(case[1])[:40] for case in CASES])
def test_in_the_terminal(key, typed, expected):
    assert statuses(in_the_terminal(key, typed)["marks"]) == expected


def test_the_card_gives_the_same_marks_readings_and_remarks(on_the_card):
    cases = [case[:2] for case in CASES]
    for case, marked in zip(cases, on_the_card(cases), strict=True):
        assert marked == in_the_terminal(*case), case


@pytest.mark.parametrize(
    ("table", "rule"),
    [pytest.param(table, rule, id=name_of(rule)) for table in (MARKING_STEPS, NUMERALS, habits()) for rule in table],
)
def test_each_rule_is_needed(table, rule):
    [(key, typed, expected)] = FIXTURES[name_of(rule)]
    assert_is_needed(table, rule, lambda: statuses(in_the_terminal(key, typed)["marks"]), expected)


@pytest.mark.parametrize(
    ("text", "remark"),
    [
        ("2205", ""),
        ("2,205", "This can be read in more than one way. It was read as shown."),
        ("2205 J", "“J” was not checked."),
        ("2 + * 3", "A number is missing after “2 +”."),
        ("2 sqroot(3)", "“sqroot” is not known here."),
        ("2 3", "A sign such as + or * is missing after “2”."),
        ("2(3", "The closing ) is missing after “2(3”."),
    ],
)
def test_a_remark_says_how_it_was_read_or_what_is_unclear(text, remark):
    assert mark(key(part("2205")), {"x": [text]})[0].remark == remark


def test_each_box_has_its_own_mark():
    assert mark(key(part("1 2/3 3")), {"x": ["1", "0.67", "4"]})[0].boxes == ("right", "close", "wrong")
    assert mark(key(part("-1 3", "set")), {"x": ["3", "7"]})[0].boxes == ("right", "wrong")


@pytest.mark.parametrize(
    ("verdict", "determinant", "expected"),
    [
        ("no", "4", "right"),
        ("no", "4+", "unreadable"),
        ("", "4+", "unreadable"),
        ("yes", "4+", "wrong"),
        ("no", "", "wrong"),
        ("", "", "blank"),
    ],
)
def test_the_mark_of_a_whole_answer(verdict, determinant, expected):
    assert overall(SINGULAR, mark(SINGULAR, {"x": [verdict], "det": [determinant]})) == expected
