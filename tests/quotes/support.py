"""A note of prose, and short ways to ask about it."""

from drillbook.build.questions import add_question, excerpts_of, quotable

NOTE = """# Soil

## Texture

Soil is a mixture of minerals, water, air and living things. Clay holds water well because its particles are very
small. However, sandy soil drains quickly and warms early in spring. %% check this %%

The three main particle sizes are:

1. sand, which is coarse
2. silt, which is smooth
   - it feels like flour
3. clay, which is sticky

## Water

The field capacity is the water that a soil holds after it has drained for two days.

The wilting point is the water that a soil holds when plants can no longer draw it.

| Soil | Drainage |
|---|---|
| Sand | fast |
| Clay | slow |

> [!note] Flow
> Water moves down at the rate $$q = -K \\frac{dh}{dz}$$ where $K$ is the conductivity.
"""
CLAY = "Clay holds water well because its particles are very small."
CAPACITY = "The field capacity is the water that a soil holds after it has drained for two days."


def add(vault, question, *quotes, source="Note.md", line=0):
    plan = vault.plan()
    note = quotable(plan, source)
    return add_question(plan, note, question, [each for quote in quotes for each in excerpts_of(note, quote, line)])


def answers(vault):
    """Builds, and returns the back of each quote card in the deck by its guid."""
    if "Filler.md" not in {path.name for path in vault.root.iterdir()}:
        vault.write("Filler.md", "Sky? :: Blue")
    return {note.entry.guid: note.card.back for note in vault.build().outcome.issued if note.card.kind == "quote"}
