"""Notes with one formula to be typed, and the way to its key."""

from benchmarks.typed_formulas import boxed_cards

RIDGE = r"""# Ridge

The data are $A \in \mathbb{R}^{m \times n}$ and $b \in \mathbb{R}^m$.

> [!formula] Ridge estimator
> $$w^* = (A^TA + \lambda I)^{-1} A^T b$$
"""


def note_with(tex, before=""):
    return f"{before}\n\n> [!formula] Spring Stiffness\n> $${tex}$$\n"


def key_of(vault, note):
    """That of the note's last card with a box, or None."""
    vault.plan(note)
    return next((key for _, key in reversed(list(boxed_cards(vault.root, 1)))), None)
