"""Which side of a false step in letters is the wrong one. Without evidence for one side, both are doubted."""

from enum import Enum

from drillbook.checks.algebra import FalseStep
from drillbook.checks.mending import Mend
from drillbook.maths.syntax.edits import Slip
from drillbook.maths.syntax.tree import Binder, Derivative, Integral, Node, Number, Product, ungrouped


class WrongSide(Enum):
    """The side of a link that is to be corrected. Its value is the side's index."""

    LEFT, RIGHT, EITHER = range(3)


def side_by_its_mends(found: FalseStep, is_left_given: bool, is_right_worked_on: bool) -> WrongSide:
    """The wrong side, where no neighbour settles it. One mend is too little, as we try only some of the possible slips.

    `is_left_given`: the working starts there. `is_right_worked_on`: the next step follows rightly from the right side.
    """
    on_left, on_right = found.mend_of(0), found.mend_of(1)
    left, right = found.equation.written
    if right == Number("0"):  # which is mostly the point of the line
        return WrongSide.EITHER
    if on_left and not on_right and (is_right_worked_on or on_left.edit.slip is Slip.TRANSPOSE):
        return WrongSide.LEFT
    if on_right is None:
        return WrongSide.EITHER
    if on_left is None and on_right.edit.slip is Slip.TRANSPOSE:
        return WrongSide.RIGHT
    if not is_left_given or is_right_worked_on or has_bounds(left):
        return WrongSide.EITHER
    is_a_task = isinstance(ungrouped(left), Derivative | Integral)
    return WrongSide.RIGHT if on_left is None or is_a_task or _is_far_fetched(on_left) else WrongSide.EITHER


def has_bounds(side: Node) -> bool:
    """A sum or a definite integral is dear to compute, so the search for a slip in it is far from complete."""
    return any(isinstance(part, Binder) and part.limits for part in side.walk())


def _is_far_fetched(mend: Mend) -> bool:
    """It merely mirrors the mend of the result: it changes all of what was given, or makes two of its letters one."""
    edit = mend.edit
    if edit.slip is Slip.LETTER:
        return edit.new in edit.path[0].walk() and edit.old not in mend.mended.walk()
    is_a_rearrangement = edit.slip is Slip.ORDER and isinstance(edit.old, Product)
    return is_a_rearrangement or (len(edit.path) == 1 and edit.slip in (Slip.SIGN, Slip.FACTOR))
