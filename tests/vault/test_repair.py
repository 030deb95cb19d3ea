import pytest

from drillbook.notes.vault.repair.restore import restore_line_breaks
from tests.support.needs import ROOT

NOTE = """\
# Springs and Masses

A spring pulls back when it is stretched, and the pull is ==proportional== to the stretch.

## Stored energy

The energy is given by

$$E = k x^2 / 2$$

> [!definition] Stiffness
> The force for each unit of stretch, when x > 0.

> [!mistake] Adding stiffness in series
> **Wrong:** "Two springs in a row are stiffer."
> **Fix:** They are softer.

## Comparing Them

| Join | Stiffness |
|---|---|
| Parallel | $a + b$ |

```python
k = 3
```

#flashcards/physics

What is the unit of stiffness? :: Newtons per metre, e.g. 40 for a toy.
Why does it oscillate? ::: It overshoots. The pull then reverses.
Derive the period :: Solve $m x'' = -k x$.

## The End
"""


def cards(vault, text):
    return [
        (card.kind, " ".join(card.front.split()), " ".join(card.back.split()), card.placement.deck)
        for card in vault.cards(text)
    ]


@pytest.mark.parametrize("flatten", [lambda text: " ".join(text.split()), lambda text: text.replace("\n", " ")])
def test_a_flattened_note_gives_the_cards_of_the_whole_one(vault, flatten):
    whole = cards(vault, NOTE)
    assert len(whole) == 7
    assert cards(vault, flatten(NOTE)) == whole
    assert vault.codes() == ["flattened"] and {card.line for card in vault.cards()} == {1}


def test_a_lost_opening_does_not_turn_the_prose_into_maths(vault):
    damaged = " ".join(NOTE.split()).replace("$$E = k x^2 / 2$$", r"by this. 1 & 2 \end{bmatrix}$$")
    assert len(vault.cards(damaged, kind="basic")) == 3 and "delimiter" in vault.codes()


def test_halved_dollars_are_display_maths_again(vault):
    assert cards(vault, " ".join(NOTE.split()).replace("$$E = k x^2 / 2$$", "$ E = k x^2 / 2 $")) == cards(vault, NOTE)


@pytest.mark.parametrize(
    "text",
    [
        NOTE,
        "In Markdown, `## Title`, `### Other` and `> [!note]` open blocks, as this long sentence explains.",
        "Do it in order: 1. open the lid, 2. pour the water, and 3. wait - it takes a while - until it has boiled.",
        "```\nx ## A ## B > [!note] y > [!tip] z and so on for long enough to be looked at by the rules\n```",
        "| What is one? :: 1 | What is two? :: 2 | What is three? :: 3 | and a fourth cell to make it long |",
        *(path.read_text(encoding="utf-8") for path in sorted((ROOT / "notes").rglob("*.md"))),
    ],
    ids=lambda text: text[:20],
)
def test_a_well_formed_note_is_never_altered(text):
    assert restore_line_breaks(text) is None
