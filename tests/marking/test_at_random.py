"""Seeded random answers, on which the card and the terminal must agree."""

import random
from collections import Counter
from fractions import Fraction

from tests.marking.cases import CASES, in_the_terminal, key, part

PIECES = (
    "0 1 2 3 10 205 0.5 1,5 .25 1/2 , . ; ' + - − * × · / : ^ ² ⁻¹ ½ ( ) [ ] | % ± ° ! = ≈ ... _ e E x X θ π pi"
    r" sqrt √ ln log log2 lg sin cos tan^-1 exp \frac{ } J m/s bits yes ٣ ５ 😀 <b>"
).split() + [" "] * 4


def test_the_two_agree_on_slips_of_the_hand_and_on_nonsense(on_the_card):
    dice = random.Random(1)

    def changed(text):
        if dice.random() < 0.3:
            return "".join(dice.choices(PIECES, k=dice.randint(1, 6)))
        at = dice.randint(0, len(text))
        return text[:at] + dice.choice(["", *PIECES]) + text[at + dice.randint(0, 1) :]

    cases = [
        (
            key,
            {name: [changed(text) if dice.random() < 0.8 else text for text in texts] for name, texts in typed.items()},
        )
        for key, typed, _ in dice.choices(CASES, k=3000)
    ]
    marked = on_the_card(cases)
    for case, on_card in zip(cases, marked, strict=True):
        assert on_card == in_the_terminal(*case), case
    counts = Counter(each["overall"] for each in marked)
    assert min(counts[status] for status in ("right", "wrong", "unreadable")) > 300


def calculation(dice, depth):
    """A text and its exact value, made without the marker."""
    if not depth:
        whole, tenths = dice.randint(1, 99), dice.randint(1, 9)
        forms = [(f"{whole}", whole), (f"{whole} {tenths}/10", whole + Fraction(tenths, 10))]
        return dice.choice([*forms, (f"{whole}.{tenths}", whole + Fraction(tenths, 10))])
    (left, a), (right, b) = calculation(dice, depth - 1), calculation(dice, dice.randrange(depth))
    forms = [
        (f"{left} + {right}", a + b),
        (f"{left}{dice.choice('-−–')}({right})", a - b),
        (f"({left}){dice.choice(['*', ' × ', '·', ''])}[{right}]", a * b),
        (f"({left}){dice.choice(['^2', '²', '**2'])}", a * a),
        (f"abs({left})", abs(a)),
    ]
    return dice.choice([*forms, (f"({left}){dice.choice('/÷:')}({right})", Fraction(a) / b)] if b else forms)


def test_a_calculation_is_right_for_its_value_and_wrong_for_another(on_the_card):
    dice, cases = random.Random(2), []
    for _ in range(300):
        text, value = calculation(dice, dice.randint(0, 3))
        cases += [(key(part(str(answer))), {"x": [text]}) for answer in (value, value * Fraction(11, 10) + (not value))]
    expected = ["right", "wrong"] * 300
    assert [each["overall"] for each in on_the_card(cases)] == expected
    assert [in_the_terminal(*case)["overall"] for case in cases] == expected
