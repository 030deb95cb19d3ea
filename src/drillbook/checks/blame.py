"""Which side of a false step in letters is the wrong one. Without evidence for one side, both are doubted."""

from enum import Enum

from drillbook.checks.algebra import Doubt
from drillbook.checks.suspects import size
from drillbook.maths.edits import Slip
from drillbook.maths.mending import Mend
from drillbook.maths.tree import Derivative, Integral, Number, Product, ungrouped
from drillbook.note_maths.mentions import Mentions

_TELLING_PART = 3  # its size


class Wrong(Enum):
    LEFT, RIGHT, EITHER = range(3)


def side_by_its_mends(doubt: Doubt, is_right_worked_on: bool, mentions: Mentions) -> Wrong:
    """Where no neighbour settles it. `is_right_worked_on`: the next step follows rightly from the right side."""
    on_left, on_right = doubt.mend_of(0), doubt.mend_of(1)
    known = [mend for mend in doubt.mends if _stands_elsewhere(mend, doubt, mentions)]
    if len({mend.side for mend in known}) == 1:
        return Wrong.RIGHT if known[0].side else Wrong.LEFT
    is_a_task = isinstance(ungrouped(doubt.equation.written[0]), Derivative | Integral)
    if is_a_task and not is_right_worked_on and (on_right or not on_left):
        return Wrong.RIGHT
    if on_right and (not on_left or (_is_far_fetched(on_left) and not is_right_worked_on)):
        return Wrong.RIGHT
    # Some number on the left can nearly always be fitted to a wrong result.
    if on_left and not on_right and (is_right_worked_on or not isinstance(on_left.edit.old, Number)):
        return Wrong.LEFT
    return Wrong.EITHER


def _is_far_fetched(mend: Mend) -> bool:
    """It changes all of what was given, which merely mirrors the mend of the result."""
    is_a_rearrangement = mend.edit.slip is Slip.ORDER and isinstance(mend.edit.old, Product)
    return is_a_rearrangement or (len(mend.edit.path) == 1 and mend.edit.slip in (Slip.SIGN, Slip.FACTOR))


def _stands_elsewhere(mend: Mend, doubt: Doubt, mentions: Mentions) -> bool:
    """Whether the note has the mended part outside this step, and does not have the part as it was written."""
    in_this_step = [part for side in doubt.equation.written for part in side.walk()]
    path = mend.edit.path
    at = next((at for at in reversed(range(len(path))) if size(path[at]) >= _TELLING_PART), 0)
    written, mended = path[at], mend.edit._replace(path=path[at:]).applied()
    is_known = mentions.times(mended) > in_this_step.count(mended) and size(mended) >= _TELLING_PART
    return is_known and mentions.times(written) <= in_this_step.count(written)
