"""Which side of a false step in letters is the wrong one. Without evidence for one side, both are doubted."""

from enum import Enum

from drillbook.checks.algebra import Doubt
from drillbook.checks.suspects import size
from drillbook.maths.edits import Slip
from drillbook.maths.mending import Mend
from drillbook.maths.tree import Binder, Derivative, Integral, Number, Product, ungrouped
from drillbook.note_maths.mentions import Mentions

_TELLING_PART = 3  # its size


class Wrong(Enum):
    LEFT, RIGHT, EITHER = range(3)


def side_by_its_mends(doubt: Doubt, is_left_given: bool, is_right_worked_on: bool, mentions: Mentions) -> Wrong:
    """Where no neighbour settles it.

    `is_left_given`: the working starts there. `is_right_worked_on`: the next step follows rightly from the right side.
    """
    on_left, on_right = doubt.mend_of(0), doubt.mend_of(1)
    known = [mend for mend in doubt.mends if _stands_elsewhere(mend, doubt, mentions)]
    if len({mend.side for mend in known}) == 1:
        return Wrong.RIGHT if known[0].side else Wrong.LEFT
    left, right = doubt.equation.written
    # The search for mends stops early in what is dear to compute. And a 0 is mostly the point of the line.
    if (is_right_worked_on and on_right and left.holds(Binder)) or right == Number("0"):
        return Wrong.EITHER
    is_a_task = isinstance(ungrouped(left), Derivative | Integral) or 2 * size(left) <= size(right)
    left_stands = on_left is None or (
        is_left_given and not is_right_worked_on and (is_a_task or _is_far_fetched(on_left))
    )
    if on_right and left_stands:
        return Wrong.RIGHT
    # Some number on the left can nearly always be fitted to a wrong result.
    if on_left and not on_right and (is_right_worked_on or not isinstance(on_left.edit.old, Number)):
        return Wrong.LEFT
    return Wrong.EITHER


def _is_far_fetched(mend: Mend) -> bool:
    """It merely mirrors the mend of the result: it changes all of what was given, or makes two of its letters one."""
    edit = mend.edit
    if edit.slip is Slip.LETTER:
        return edit.new in edit.path[0].walk() and edit.old not in mend.mended.walk()
    is_a_rearrangement = edit.slip is Slip.ORDER and isinstance(edit.old, Product)
    return is_a_rearrangement or (len(edit.path) == 1 and edit.slip in (Slip.SIGN, Slip.FACTOR))


def _stands_elsewhere(mend: Mend, doubt: Doubt, mentions: Mentions) -> bool:
    """Whether the note has the mended part outside this step, and does not have the part as it was written."""
    in_this_step = [part for side in doubt.equation.written for part in side.walk()]
    path = mend.edit.path
    at = next((at for at in reversed(range(len(path))) if size(path[at]) >= _TELLING_PART), 0)
    written, mended = path[at], mend.edit._replace(path=path[at:]).applied()
    is_known = mentions.times(mended) > in_this_step.count(mended) and size(mended) >= _TELLING_PART
    return is_known and mentions.times(written) <= in_this_step.count(written)
