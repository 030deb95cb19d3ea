"""All the checks that read a note's mathematics."""

from collections.abc import Iterable

from drillbook.checks.contradictions import contradicting_flashcards
from drillbook.checks.copied_slips import copied_slips, slip_of
from drillbook.checks.false_solutions import false_solutions
from drillbook.checks.fault import Fault
from drillbook.checks.judging import judge_links
from drillbook.checks.shapes import clashing_shapes
from drillbook.checks.verdicts import CONFIRMED
from drillbook.maths.syntax.tree import Node
from drillbook.model.problems import Tally
from drillbook.notes.analysis.chains import Side
from drillbook.notes.analysis.note_maths import NoteMaths


def check_mathematics(
    maths: NoteMaths, corrected_slips: Iterable[tuple[Node, Node]] = ()
) -> tuple[list[tuple[Side, Fault]], Tally]:
    """The faults of a note, at most one for each side, and how many of its links are confirmed or doubted.

    `corrected_slips` are those that the learner has corrected in one place, and that may stand in others.
    """
    links = list(judge_links(maths))
    accusations = [link.accusation for link in links if link.accusation]
    accusations += contradicting_flashcards(links, maths)
    found = [(each.side, each.fault._replace(slip=slip_of(each))) for each in accusations]
    slips = dict([*corrected_slips, *(fault.slip for _, fault in found if fault.slip)])
    doubted = sum(fault.code != "too-large" for _, fault in found)
    for further in (copied_slips(slips, maths), clashing_shapes(maths), false_solutions(maths)):
        blamed = {side for side, _ in found}
        found += ((side, fault) for side, fault in further if side not in blamed)
    confirmed = sum(link.verdict in CONFIRMED for link in links)
    return found, Tally(confirmed, doubted, len(links) - confirmed - doubted)
