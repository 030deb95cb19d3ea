"""A finding attaches to the cards that show its formula, and to no others."""

import pytest

WRONG = r"3 \cdot 4 = 21"


def doubted(cards):
    return [bool(card.findings) for card in cards]


def test_a_step_is_doubted_where_a_macro_hides_the_text_of_the_wrong_side(vault):
    text = r"""$\newcommand{\sq}[1]{#1^2}$
## Difference of squares
$$\begin{align}
p &= \sq{(x+1)} - \sq{(x-1)} \\
&= \sq{x}+2x+1 - \sq{(x-1)} && \text{expand the first} \\
&= \sq{x}+2x+1 - \sq{x}+2x-1 && \text{expand the second} \\
&= 4x && \text{collect}
\end{align}$$"""
    assert len(vault.offers(text, "step")) == 3
    [offered] = vault.offers(text.replace("+2x-1", "+2x+1"), "step")
    assert "expand the first" in offered.back


def test_the_same_formula_is_not_doubted_where_the_note_calls_it_wrong(vault):
    assert doubted(vault.cards(f"Product :: ${WRONG}$\n\nA slip :: It is wrong that ${WRONG}$", "basic")) == [
        True,
        False,
    ]


@pytest.mark.parametrize(
    ("embed", "is_doubted"),
    [
        ("![[Sums#Bad]]", True),
        ("![[Sums#Good]]", False),
        ("![[Sums]]", True),
        ("![[Sums#Nested]]", True),
        ("![](Sums.md#Bad)", True),
        ("`![[Sums#Bad]]`", False),
    ],
)
def test_a_card_is_doubted_for_the_part_of_another_note_that_it_embeds(vault, embed, is_doubted):
    vault.write("Sums.md", f"# Good\n$3 + 4 = 7$\n# Bad\n${WRONG}$\n# Nested\n![[#Bad]]")
    assert doubted(vault.cards(f"Product :: {embed}", "basic")) == [is_doubted]
