"""The ranges and conditions that a learner types for a formula's drill, and formulas in flashcards."""

import re
from fractions import Fraction
from functools import cache

import pytest

from drillbook.drills.from_notes.formulas.typed_ranges import CannotUse, range_in_words, read_range
from drillbook.drills.ranges import range_of
from drillbook.model.card import Tier
from drillbook.model.schema import Tuning, TypedRange
from tests.drills.found import drills_in, note, numbers_in, search

GUESSED = range_of("0.5 1.5 2 3")
ENERGY = note("Kinetic energy", r"E = \frac{1}{2} m v^2", "Here $m$ is the mass and $v$ is the speed.")
SCORE = note("Standard score", r"z = \frac{\bar{x} - \mu_0}{\sigma}")
BAYES = note("Chance of a cause", r"P(A \mid B) = \frac{P(B \mid A) P(A)}{P(B)}")
SLOPE = note("Pull on a slope", r"F = w \sin\theta")
ENTROPY = note("Entropy", r"H = -\sum_i p_i \log_2 p_i")


@cache
def drill(text):
    (only,) = drills_in(text)
    return only


def tuned(text, conditions="", **ranges):
    """The ranges go by the place of their symbols, as in `_0="1 to 5"`."""
    symbols = drill(text).tune(Tuning()).symbols
    typed = tuple(TypedRange(symbols[int(place[1:])].symbol, numbers) for place, numbers in ranges.items())
    return drill(text).tune(Tuning(typed, conditions))


def draws(pool):
    """The givens of each variant, and then its answer."""
    assert len(pool.variants) > 1, pool.first_fault
    return [numbers_in([*each.given.values(), *each.answer.values()]) for each in pool.variants]


@pytest.mark.parametrize(
    ("typed", "understood"),
    [
        *((typed, "1 to 10") for typed in ("1..10", "1 to 10", "1-10", "From 1 to 10", "between 1 and 10", "[1, 10]")),
        *((typed, "0 to 1 in steps of 0.1") for typed in ("0–1", "0 … 1", "0,0..1,0")),
        *((typed, "0.1, 0.5, 2") for typed in ("0.1, 0.5, 2", "0,1; 0,5; 2", "0,1 0,5 2", "0,1, 0,5, 2", "{.1,1/2,2}")),
        ("1,2,3", "1, 2, 3"),
        ("9,81 ;", "9.81"),
        ("−5 – −1", "-5 to -1"),
        ("-2--1", "-2 to -1 in steps of 0.1"),
        ("0,5 to 3 step 0,5", "0.5 to 3 in steps of 0.5"),
        ("1% to 5%", "0.01 to 0.05 in steps of 0.01"),
        ("1000 to 2000", "1000 to 2000 in steps of 10"),
        ("2×10^24 to 9e24", "2e24 to 9e24 in steps of 1e24"),
        ("10° to 80° by 10", "10 to 80 in steps of 10"),
        ("0.5 to 3.5, whole numbers", "1, 2, 3"),
        ("whole numbers", "2, 3"),
        ("", "0.5, 1.5, 2, 3"),
    ],
)
def test_a_range_is_read_as_a_student_types_it(typed, understood):
    options = read_range(typed, False, GUESSED).options
    assert range_in_words(options) == understood
    assert read_range(understood, False, GUESSED).options == options


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("big", "cannot be read"),
        ("1 to", "cannot be read"),
        ("<b>1</b>", "cannot be read"),
        ("10 to 1", "from the smaller"),
        ("1 to 5 step 0", "above 0"),
        ("1,000 to 2,000", "Write 1000 or 1.000"),
        ("2,5", "Write 2.5 or 2; 5"),
        ("0.1 to 0.9 whole", "no whole number"),
        ("1 to 999999 step 1", "steps at most"),
        ("1e99", "as large as"),
    ],
)
def test_a_range_that_will_not_do_says_why(typed, message):
    with pytest.raises(CannotUse, match=message):
        read_range(typed, False, GUESSED)


def test_with_nothing_set_it_shows_the_meanings_and_the_usual_pool():
    pool = tuned(ENERGY)
    assert [(each.name, each.meaning) for each in pool.symbols] == [("m", "the mass"), ("v", "the speed")]
    assert pool.variants == drill(ENERGY).pool()
    for symbol, used in zip(pool.symbols, zip(*draws(pool), strict=True), strict=False):
        assert set(used) <= set(read_range(symbol.guessed, False, GUESSED).options)


def test_the_variants_keep_to_the_ranges_and_have_the_formulas_answer():
    drawn = draws(tuned(ENERGY, _0="50000 to 90000", _1="20, 30, 45"))  # far larger than we would set
    assert len(drawn) == 20
    assert all(50000 <= m <= 90000 and v in (20, 30, 45) and energy == m * v**2 / 2 for m, v, energy in drawn)


@pytest.mark.parametrize(
    "typed", ["x bar < mu_0", "xbar<mu0", r"\bar{x} < \mu_{0}", "μ₀ > x bar", "sigma != 0, x_bar - µ_0 < 0", "z < 0"]
)
def test_a_symbol_is_known_however_it_is_typed(typed):
    assert all(mean < expected for mean, expected, *_ in draws(tuned(SCORE, typed, _0="1..20", _1="1..20")))


def test_a_condition_on_the_givens_is_stated_and_one_on_the_answer_is_not():
    pool = tuned(ENERGY, "2m <= v and E < 100", _0="1..9", _1="1..12")
    assert all(2 * m <= v and energy < 100 for m, v, energy in draws(pool))
    assert all(each.question.replace(" ", "").endswith(r"Here$2m\lev$.") for each in pool.variants)


def test_a_condition_is_met_exactly():
    drawn = draws(tuned(ENERGY, "m + v > 0,3", _0="0.1, 0.2", _1="0.1, 0.2, 0.3"))
    assert min(m + v for m, v, _ in drawn) == Fraction("0.4")


def test_a_condition_on_a_vector_holds_of_each_entry():
    work = note("Work", r"W = \vec{F} \cdot \vec{d}")
    assert all(min(each) > 0 for each in draws(tuned(work, "F > 0, d > 0")))


def test_a_name_may_hold_a_comma_or_be_a_phrase():
    share = note("Margin", r"M = \frac{\text{net profit}}{R_{1,2}}")
    assert all(2 * profit < sales for profit, sales, _ in draws(tuned(share, "net profit < 0,5 R_1,2")))


def test_words_before_a_symbol_are_only_quoted():
    pool = tuned(note("Momentum", "p = m v^2", "Take a body of mass $m$. $v$: speed (in $m/s$)"))
    assert [each.meaning for each in pool.symbols] == ["“… body of mass m”", "speed"]


def test_a_condition_takes_an_angle_in_degrees():
    angles = [angle for _, angle, _ in draws(tuned(SLOPE, "sin(theta) > 0.6, θ < 60°"))]
    assert all(0.64 < angle < 1.04 for angle in angles)


def test_numbers_that_must_fit_each_other_still_do():
    assert all(sum(each[:3]) == 1 and 10 * max(each[:3]) <= 6 for each in draws(tuned(ENTROPY, _0="0.05 to 0.6")))
    assert all(10 * each[1] <= 3 and each[3] < 1 for each in draws(tuned(BAYES, "P(B|A) > P(B)", _1="0.1 to 0.3")))
    assert "made to fit" in tuned(ENTROPY, _0="0.6 to 0.9").symbols[0].fault


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("m", "cannot be read"),
        ("m > 1 or v > 1", "cannot be read"),
        ("m <", "cannot be read"),
        (r"\sum_{i=1}^{999999} i > m", "cannot be read"),
        ("(" * 90 + "m" + ")" * 90 + " > q", "cannot be read|symbols of this formula"),
        ("q > 1", "symbols of this formula: E, answer, m, v"),
        ("1 < 2", "symbols of this formula"),
        ("m < v, m > v", 'meet "m > v"'),
        ("E < 0", 'meet "E < 0"'),
        ("m^(m^(m^(m^m))) < 0", "No numbers"),
        ("m = 2, v = 3", "too few"),
        ("m > 0, " * 40, "200 characters"),
    ],
)
def test_a_condition_that_will_not_do_says_why_and_gives_no_variants(typed, message):
    pool = tuned(ENERGY, typed)
    assert pool.variants == [] and re.search(message, pool.fault)


def test_a_result_that_is_too_small_to_compute_is_not_given_as_zero():
    decay = note("Decay", r"N = a e^{-x}")
    assert all(answer > 0 for *_, answer in draws(tuned(decay, _1="60 to 200")))


def test_a_huge_number_and_a_small_one_do_not_add_up_to_a_round_one():
    pool = tuned(note("Speed", "v = u + a t^2"), _1="1e30 to 9e30")
    assert pool.variants and all(r"\approx" in each.result for each in pool.variants)


def test_a_range_that_leaves_no_variants_has_the_reason_beside_it():
    pool = tuned(SCORE, _2="0")
    assert pool.variants == [] and [bool(each.fault) for each in pool.symbols] == [False, False, True]


@pytest.mark.parametrize(
    "card",
    [
        r"What is the kinetic energy of a body? :: $E = \frac{1}{2} m v^2$",
        "Kinetic energy\n?\n$$E = \\frac{1}{2} m v^2$$\nwith $m = 1$ for a unit mass",
    ],
)
def test_a_flashcards_formula_is_only_ever_suggested(card):
    worked = r"With $m = 4$ and $v = 3$: $E = \frac{1}{2} \cdot 4 \cdot 3^2 = 18$."
    assert drills_in(f"{ENERGY}\n{worked}")[0].tier is Tier.SURE
    (found,) = (each for each in drills_in(f"#flashcards\n\n{card}\n\n{worked}") if each.origin == "formula")
    assert found.tier is Tier.SUGGESTED and "inetic energy" in found.sample.question
    assert "v^2" not in found.sample.question and "…" not in found.sample.question


def test_a_flashcard_takes_no_drill_from_a_formula_and_most_give_none_in_silence():
    cards = "Energy of motion :: $E = \\frac{1}{2} m v^2$\n\nTotal :: $T = A + B$\n\nName $W = F d^2$ :: Work\n\n"
    drills, reasons = search(cards + ENERGY)
    assert [each.title for each in drills] == ["Kinetic energy"] and reasons == []
