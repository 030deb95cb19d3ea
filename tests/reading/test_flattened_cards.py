"""Every card of a note that lost its line breaks is found, whichever card it follows."""

from itertools import permutations

import pytest

from drillbook.notes.vault.repair.restore import restore_line_breaks

CARDS = [
    ("What is the derivative of $x^2$?", "$2x$"),
    ("For $n$ springs in series, what is the stiffness?", "It is $k / n$"),
    ("If $x > 0$, what is the sign of $-x$?", "Negative"),
    ("Why does it stop? Where does the energy go?", "Friction turns it into heat. The spring warms up"),
    ("In which unit is stiffness given?", "Newtons per metre (N/m)"),
    ("State the period of $m x'' = -k x$", r"$$T = 2\pi\sqrt{m/k}$$"),
    ("Let $k = 2$. How much energy does $x = 1$ store?", "One joule."),
    ("How is the Initial State written?", "When it rests, as `x = 0`"),
    ("¿Qué es un resorte?", "Una pieza elástica"),
]


@pytest.mark.parametrize("separator", [" :: ", "::", " ::: ", "\n?\n"])
def test_each_card_after_each_other(vault, separator):
    cards = [card for pair in permutations(CARDS, 2) for card in pair]
    text = "#flashcards\n\n" + "\n\n".join(front + separator + back for front, back in cards)
    assert vault.pairs(" ".join(text.split())) == vault.pairs(text) == cards


@pytest.mark.parametrize(
    "line",
    [
        "#flashcards What is the loopback address of IPv6, and of its older sibling? :: It is ::1, or 127.0.0.1",
        "What is the type of the function that adds two whole numbers? :: add :: Int -> Int -> Int",
        "#flashcards Which deck does this note go to, when it is sent? :: To Uni::Year::Term::Week",
        "Is it done? [done:: yes] Is it due? [due:: no] Was it late? [late:: no] and so the week went by",
        "Write `Why? :: So` for one card, or else `Why? ::: So` for two of them, as the manual says",
        "Vraiment ? Pourquoi pas ? Et qui donc le dit ? Personne ne le sait, et personne ne le saura.",
    ],
)
def test_one_card_or_none_on_a_long_line_is_left_alone(line):
    assert restore_line_breaks(line) is None
