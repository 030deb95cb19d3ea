"""Answers that are expressions, from a block to their mark."""

import pytest

from drillbook.build.exercises import of_blocks
from drillbook.drills.marking.marker import mark


@pytest.mark.parametrize(
    ("lines", "right", "wrong", "message"),
    [
        ("answer g(x) = a|x|\ntrap ax -- Mind the sign.", "{a}|x|", "{a}x", "Mind the sign."),
        ("answer g(x) = a \\ln|x|", "{a} ln|x|", "{a} ln x", ""),
        ("answer g(x, y) = a|xy|", "{a}|x||y|", "{a}|x|y", ""),
        ("answer g(x) = a \\sqrt{x}", "{a}√x", "{a}x", ""),
        # A check or a need that fails for a negative x leaves such points out.
        ("answer g(x) = a/x\ncheck g(x) = \\frac{d}{dx} (a \\ln x)", "{a}/x", "{a}x", ""),
        ("answer g(x) = \\ln(a x^2)\nneed x > 0", "ln {a} + 2 ln x", "2 ln({a}x)", ""),
    ],
)
def test_an_expression_is_compared_at_points_of_both_signs(vault, lines, right, wrong, message):
    note = vault.write("Note.md", f"```drill\npick a = 2..4\n{lines}\nQ: With <<a>>?\n```")
    exercises, _ = of_blocks(note, 0, 3)
    assert len(exercises) == 3
    for variant in (exercise.variant for exercise in exercises):
        name = variant.key["parts"][0]["name"]
        [good], [bad] = (mark(variant.key, {name: [text.format(**variant.given)]}) for text in (right, wrong))
        assert (good.status, bad.status, bad.message) == ("right", "wrong", message)
